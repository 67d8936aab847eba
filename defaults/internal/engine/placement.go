package engine

import (
	"cmp"
	"fmt"
	"strconv"
	"time"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// PlaceSettings decides what carries each setting, and completes it from the catalog.
func PlaceSettings(c *Component) {
	if c.Spec == nil || c.Setting(flags.Config) == nil && c.InstalledSetting(flags.ConfigFolder) == nil {
		c.ConfigAPIVersion = ""
	} else {
		c.ConfigAPIVersion = cmp.Or(c.ConfigAPIVersion, seq.First(c.Spec.ConfigAPIVersions))
	}
	for i := range c.Settings {
		s := &c.Settings[i]
		if flag := c.Spec.Flag(s.Flag); flag != nil {
			s.Field = flag.Field
		}
		field := c.Spec.Field(s.Field)
		if field != nil {
			s.Shape = field.Type
		}
		if s.Via == "" {
			s.Via = carrier(c, s, field)
		}
		if installed := c.InstalledSetting(s.Name()); installed != nil {
			s.Implied = installed.Value == s.Value
		}
		if usual := c.ProgramDefault(c.Spec, s.Name()); s.Replaced == "" && usual != s.Value {
			s.Replaced = usual
		}
	}
	if c.Name == model.Scheduler {
		repeatSchedulerKubeconfig(c)
	}
}

// carrier prefers the config file, where the version has a field that can hold the value.
func carrier(c *Component, s *model.Setting, field *catalog.Field) model.Via {
	switch {
	case s.Flag == "" && c.ConfigAPIVersion == "":
		c.Fail(model.CodeNoConfigFile, s.Input, fmt.Sprintf("%s has no flag, and %s is given no config file", s.Field, c.Name), "remove config from unset")
		return model.ViaFile
	case field == nil && s.Flag == "":
		return model.ViaFile
	case field == nil || c.ConfigAPIVersion == "":
		return model.ViaFlag
	case s.Flag != "" && s.Flag != flags.Taints && (field.Type == catalog.Objects || field.Type == catalog.Free):
		return model.ViaFlag
	}

	lost := field.ZeroIsUnset && IsZero(field.Type, s.Value) && !IsZero(field.Type, field.Default)
	// Only the kubelet lets a flag override its file.
	if c.Name == model.Kubelet && s.Flag != "" {
		if lost {
			return model.ViaFlag
		}
	} else if lost {
		c.Warn(model.CodeZeroIsUnset, s.Input, fmt.Sprintf("%s reads %q in %s as unset, and uses %s", c.Name, s.Value, field.Path, field.Default),
			"give the smallest value that you can accept, or remove it")
	}
	return model.ViaFile
}

// IsZero reports whether the text is the zero value of a type.
func IsZero(shape catalog.FieldType, text string) bool {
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
func repeatSchedulerKubeconfig(c *Component) {
	flag := c.Setting("kubeconfig")
	if c.ConfigAPIVersion == "" || flag == nil || flag.Via != model.ViaFlag {
		return
	}
	field := *flag
	field.Flag, field.Field, field.Via, field.Implied = "", "clientConnection.kubeconfig", model.ViaFile, false
	field.Reason = "repeats --kubeconfig, which the scheduler ignores beside --config"
	if field.Source == model.FromInstaller {
		field.Source = model.FromRule
	}
	c.Settings = append(c.Settings, field)
}
