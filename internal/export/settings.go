package export

import "github.com/kubewiz/kubewiz/defaults"

// A filter picks the settings that a file has to state.
type filter func(*defaults.Setting) bool

func everySetting(*defaults.Setting) bool { return true }

// configDocument is a component's config file.
func configDocument(c *defaults.Component, wanted filter) document {
	body := tree{}
	for i := range c.Settings {
		if s := &c.Settings[i]; s.Via == defaults.ViaFile && wanted(s) {
			put(body, s.Field, s.Data())
		}
	}
	return document{c.ConfigAPIVersion, c.Name.ConfigKind(), body}
}

// argument is a flag and one value.
type argument struct{ name, value string }

// arguments lists a component's flags in order, a repeated one once for each value.
func arguments(c *defaults.Component, wanted filter) []argument {
	var list []argument
	for i := range c.Settings {
		s := &c.Settings[i]
		if s.Via != defaults.ViaFlag || !wanted(s) {
			continue
		}
		if len(s.Repeats) == 0 {
			list = append(list, argument{s.Flag, s.Value})
		}
		for _, value := range s.Repeats {
			list = append(list, argument{s.Flag, value})
		}
	}
	return list
}

// commandLine spells all of a component's flags as its program takes them.
func commandLine(c *defaults.Component) []string {
	var line []string
	for _, arg := range arguments(c, everySetting) {
		line = append(line, "--"+arg.name+"="+arg.value)
	}
	return line
}
