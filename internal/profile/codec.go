package profile

import (
	"reflect"
	"strings"

	"github.com/go-viper/mapstructure/v2"
	"github.com/spf13/viper"

	"github.com/kubewiz/kubewiz/defaults"
)

// codec is viper's reader and writer for one document. It hands viper each top-level field as a typed
// value, because viper lower-cases and splits the keys of every map[string]any that it can see.
type codec struct{ document *Document }

func newViper(d *Document) *viper.Viper {
	v := viper.NewWithOptions(viper.WithCodecRegistry(codec{d}))
	v.SetConfigType("yaml")
	return v
}

func (c codec) Decoder(string) (viper.Decoder, error) { return c, nil }
func (c codec) Encoder(string) (viper.Encoder, error) { return c, nil }

func (c codec) Decode(text []byte, settings map[string]any) error {
	p, err := c.document.read(text)
	for key, value := range sections(&p) {
		settings[key] = value.Interface()
	}
	return err
}

func (c codec) Encode(settings map[string]any) ([]byte, error) {
	var p defaults.Profile
	for key, value := range sections(&p) {
		value.Set(reflect.ValueOf(settings[key]))
	}
	return c.document.write(p)
}

// sections gives a profile's top-level fields by viper's keys for them.
func sections(p *defaults.Profile) map[string]reflect.Value {
	fields := make(map[string]reflect.Value, profileType.NumField())
	for i, key := range keysOf(profileType) {
		fields[strings.ToLower(key)] = reflect.ValueOf(p).Elem().Field(i)
	}
	return fields
}

func unmarshal(v *viper.Viper) (defaults.Profile, error) {
	var p defaults.Profile
	err := v.UnmarshalExact(&p, func(config *mapstructure.DecoderConfig) {
		config.TagName, config.WeaklyTypedInput, config.DecodeHook = "yaml", false, nil
	})
	return p, err
}
