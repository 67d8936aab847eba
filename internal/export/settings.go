package export

import (
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// Filter picks the settings that a file has to state.
type Filter func(*defaults.Setting) bool

func everySetting(*defaults.Setting) bool { return true }

// ConfigDocument is a component's config file.
func ConfigDocument(c *defaults.Component, wanted Filter) Document {
	body := tree{}
	for i := range c.Settings {
		if s := &c.Settings[i]; s.Via == defaults.ViaFile && wanted(s) {
			Put(body, s.Field, s.Data())
		}
	}
	return Document{c.ConfigAPIVersion, c.Name.ConfigKind(), body}
}

// Argument is a flag and one value.
type Argument struct{ Name, Value string }

// Arguments lists a component's flags in order, a repeated one once for each value.
func Arguments(c *defaults.Component, wanted Filter) []Argument {
	var list []Argument
	for i := range c.Settings {
		s := &c.Settings[i]
		if s.Via != defaults.ViaFlag || !wanted(s) {
			continue
		}
		if len(s.Repeats) == 0 {
			list = append(list, Argument{s.Flag, s.Value})
		}
		for _, value := range s.Repeats {
			list = append(list, Argument{s.Flag, value})
		}
	}
	return list
}

// CommandLine spells all of a component's flags as its program takes them.
func CommandLine(c *defaults.Component) []string {
	var line []string
	for _, arg := range Arguments(c, everySetting) {
		line = append(line, "--"+arg.Name+"="+arg.Value)
	}
	return line
}

// Kubelets returns the plan's kubelets, one for each pool that has one.
func Kubelets(plan *defaults.Plan) []*defaults.Component {
	var found []*defaults.Component
	for i := range plan.Components {
		if c := &plan.Components[i]; c.Name == defaults.Kubelet {
			found = append(found, c)
		}
	}
	return found
}

// HostPathType has a missing path made only if the pod writes there: a missing input should stop the pod by name.
func HostPathType(mount defaults.Mount) string {
	kind := "File"
	if mount.Folder {
		kind = "Directory"
	}
	if mount.Writable {
		kind += "OrCreate"
	}
	return kind
}

// PortNumber spells a port in decimal, as flags also take octal and hex. Anything else is 0.
func PortNumber(text string) string {
	port, _ := strconv.ParseUint(strings.TrimSpace(text), 0, 16)
	return strconv.FormatUint(port, 10)
}
