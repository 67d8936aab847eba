package defaults

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// component is a Component under construction.
type component struct {
	Component
	*report
	// pool is set for kubelets only.
	pool *nodePool
	// spec is nil where the catalog knows nothing of the program.
	spec *catalog.Component
	// source is that of the running stage.
	source Source
	// installed is what the installer would set unasked. An unmanaged target has nothing to do so.
	installed []Setting
	// files are the companion files that its flags name.
	files []File
	// itemInputs holds the profile field of each item that the user gave to a merged list.
	itemInputs map[listItem]string
}

// usualSettings is about how many a kubelet has.
const usualSettings = 32

// newComponent starts one with no settings. Only a kubelet has a pool.
func newComponent(f *facts, name ComponentName, pool *nodePool) *component {
	c := &component{Component: Component{Name: name, Version: f.version, Settings: make([]Setting, 0, usualSettings)}, report: f.report, pool: pool}
	if pool != nil {
		c.Pool, c.Version = pool.Name, pool.version
	} else if name != CloudControllerManager {
		c.Image = f.Registry + "/" + string(name) + ":v" + imageTag(f.version)
	}
	c.spec = catalog.For(string(name), c.Version.Minor)
	return c
}

// put stores a setting in place of any of the same name, and returns where it now is.
// The pointer is good until the next put or remove.
func (c *component) put(s Setting) *Setting {
	s.Source = c.source
	old := c.Setting(s.Name())
	if old == nil {
		c.Settings = append(c.Settings, s)
		return &c.Settings[len(c.Settings)-1]
	}
	s.Via, s.Replaced = old.Via, old.Value
	if old.Value == s.Value {
		s.Replaced = old.Replaced
	}
	*old = s
	return old
}

// set gives a flag its value. The input is the profile field that decided it, or empty.
func (c *component) set(flag, value, reason, input string) *Setting {
	return c.put(Setting{Flag: flag, Value: value, Reason: reason, Input: input})
}

// setPath sets a flag to one of the installer's own files.
func (c *component) setPath(flag, path, reason string) {
	c.set(flag, path, reason, "").Plumbing = true
}

// enforce sets a value that the user cannot change, and warns if they tried.
func (c *component) enforce(flag, value, reason, input string) *Setting {
	c.warnOverruled(flag, value, reason, "remove your value")
	return c.set(flag, value, reason, input)
}

// warnOverruled tells the user if a setting is about to lose the value that they gave it.
func (c *component) warnOverruled(name, value, why, fix string) {
	if old := c.Setting(name); old != nil && old.Source == FromUser && old.Value != value {
		c.warn(codeEnforced, old.Input, fmt.Sprintf("%s stays %q, not %q: %s", name, value, old.Value, why), fix)
	}
}

// remove drops the setting with that flag or field, if there is one.
func (c *component) remove(name string) {
	c.Settings = slices.DeleteFunc(c.Settings, func(s Setting) bool { return s.Flag == name || s.Field == name })
}

// installedSetting returns what the installer would set that flag or field to, or nil.
func (c *component) installedSetting(name string) *Setting {
	return (&Component{Settings: c.installed}).Setting(name)
}

// imageTag spells a version as image tags do, which cannot hold a plus sign.
func imageTag(version Version) string { return strings.ReplaceAll(version.String(), "+", "_") }

// revalue changes the value of a setting, if there is one, and keeps its reason.
func (c *component) revalue(flag, value string) {
	if s := c.Setting(flag); s != nil {
		s.Value = value
	}
}

// addFile asks for a file beside the API server, named FEATURE/FILE, and returns its path on the node.
func (c *component) addFile(f *facts, name, content string) string {
	file := f.Traits.Paths.Companion(name)
	c.files = append(c.files, File{Path: file, Content: []byte(content)})
	return file
}
