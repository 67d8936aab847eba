package defaults

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// placeSettings decides what carries each setting, and completes it from the catalog.
func placeSettings(c *component) {
	if c.spec == nil || c.Setting(flagConfig) == nil {
		c.ConfigAPIVersion = ""
	} else {
		c.ConfigAPIVersion = cmp.Or(c.ConfigAPIVersion, firstOr(c.spec.ConfigAPIVersions))
	}
	for i := range c.Settings {
		s := &c.Settings[i]
		if flag := c.spec.Flag(s.Flag); flag != nil {
			s.Field = flag.Field
		}
		field := c.spec.Field(s.Field)
		if field != nil {
			s.shape = field.Type
		}
		if s.Via == "" {
			s.Via = carrier(c, s, field)
		}
		if installed := c.installedSetting(s.Name()); installed != nil {
			s.Implied = installed.Value == s.Value
		}
		if usual := c.upstreamDefault(c.spec, s.Name()); s.Replaced == "" && usual != s.Value {
			s.Replaced = usual
		}
	}
	if c.Name == Scheduler {
		repeatSchedulerKubeconfig(c)
	}
}

// carrier prefers the config file, where the version has a field that can hold the value.
func carrier(c *component, s *Setting, field *catalog.Field) Via {
	switch {
	case s.Flag == "" && c.ConfigAPIVersion == "":
		c.fail(codeNoConfigFile, s.Input, fmt.Sprintf("%s has no flag, and %s is given no config file", s.Field, c.Name), "remove config from unset")
		return ViaFile
	case field == nil && s.Flag == "":
		return ViaFile
	case field == nil || c.ConfigAPIVersion == "":
		return ViaFlag
	case s.Flag != "" && s.Flag != flagTaints && (field.Type == catalog.Objects || field.Type == catalog.Free):
		return ViaFlag
	}

	lost := field.ZeroIsUnset && isZero(field.Type, s.Value) && !isZero(field.Type, field.Default)
	// Only the kubelet lets a flag override its file.
	if c.Name == Kubelet && s.Flag != "" {
		if lost {
			return ViaFlag
		}
	} else if lost {
		c.warn(codeZeroIsUnset, s.Input, fmt.Sprintf("%s reads %q in %s as unset, and uses %s", c.Name, s.Value, field.Path, field.Default),
			"give the smallest value that you can accept, or remove it")
	}
	return ViaFile
}

// isZero reports whether the text is the zero value of a type.
func isZero(shape catalog.FieldType, text string) bool {
	switch shape {
	case catalog.Bool:
		value, _ := strconv.ParseBool(text)
		return !value
	case catalog.Int, catalog.Float:
		value, err := strconv.ParseFloat(text, 64)
		return text == "" || err == nil && value == 0
	case catalog.Duration:
		value, err := time.ParseDuration(text)
		return text == "" || err == nil && value == 0
	}
	return text == ""
}

// repeatSchedulerKubeconfig copies an installer's --kubeconfig into the file, beside which the flag is ignored.
func repeatSchedulerKubeconfig(c *component) {
	flag := c.Setting("kubeconfig")
	if c.ConfigAPIVersion == "" || flag == nil || flag.Via != ViaFlag {
		return
	}
	field := *flag
	field.Flag, field.Field, field.Via, field.Implied = "", "clientConnection.kubeconfig", ViaFile, false
	field.Reason = "repeats --kubeconfig, which the scheduler ignores beside --config"
	if field.Source == FromInstaller {
		field.Source = FromRule
	}
	c.Settings = append(c.Settings, field)
}
