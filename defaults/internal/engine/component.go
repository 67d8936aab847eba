package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Component is a Component under construction.
type Component struct {
	model.Component
	*Report
	// NodePool is set for kubelets only.
	NodePool *NodePool
	// Spec is nil where the catalog knows nothing of the program.
	Spec *catalog.Component
	// Source is that of the running stage.
	Source model.Source
	// Installed is what the installer would set unasked. An unmanaged target has nothing to do so.
	Installed []model.Setting
	// Files are the companion files that its flags name.
	Files []model.File
	// itemInputs holds the profile field of each item that the user gave to a merged list.
	itemInputs map[listItem]string
}

// NewComponent starts one with no settings. Only a kubelet has a pool.
func NewComponent(f *Facts, name model.ComponentName, pool *NodePool) *Component {
	c := &Component{Component: model.Component{Name: name, Version: f.Version}, Report: f.Report, NodePool: pool}
	if pool != nil {
		c.Pool, c.Version = pool.Name, pool.Version
	} else if name != model.CloudControllerManager && name != model.EtcdComponent {
		c.Image = f.Registry + "/" + string(name) + ":v" + imageTag(f.Version)
	}
	c.Spec = catalog.For(string(name), c.Version.Minor)
	return c
}

// Put stores a setting in place of any of the same name, and returns where it now is.
// The pointer is good until the next put or remove.
func (c *Component) Put(s model.Setting) *model.Setting {
	s.Source = c.Source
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

// Set gives a flag its value. The input is the profile field that decided it, or empty.
func (c *Component) Set(flag, value, reason, input string) *model.Setting {
	return c.Put(model.Setting{Flag: flag, Value: value, Reason: reason, Input: input})
}

// SetPath sets a flag to one of the installer's own files.
func (c *Component) SetPath(flag, path, reason string) {
	c.Set(flag, path, reason, "").Plumbing = true
}

// Enforce sets a value that the user cannot change, and warns if they tried.
func (c *Component) Enforce(flag, value, reason, input string) *model.Setting {
	c.WarnOverruled(flag, value, reason, "remove your value")
	return c.Set(flag, value, reason, input)
}

// WarnOverruled tells the user if a setting is about to lose the value that they gave it.
func (c *Component) WarnOverruled(name, value, why, fix string) {
	if old := c.Setting(name); old != nil && old.Source == model.FromUser && old.Value != value {
		c.Warn(model.CodeEnforced, old.Input, fmt.Sprintf("%s stays %q, not %q: %s", name, value, old.Value, why), fix)
	}
}

// Remove drops the setting with that flag or field, if there is one.
func (c *Component) Remove(name string) {
	c.Settings = slices.DeleteFunc(c.Settings, func(s model.Setting) bool { return s.Flag == name || s.Field == name })
}

// InstalledSetting returns what the installer would set that flag or field to, or nil.
func (c *Component) InstalledSetting(name string) *model.Setting {
	return (&model.Component{Settings: c.Installed}).Setting(name)
}

// imageTag spells a version as image tags do, which cannot hold a plus sign.
func imageTag(version model.Version) string { return strings.ReplaceAll(version.String(), "+", "_") }

// SetValue changes the value of a setting, if there is one, and keeps its reason.
func (c *Component) SetValue(flag, value string) {
	if s := c.Setting(flag); s != nil {
		s.Value = value
	}
}

// AddFile asks for a file beside the API server, named FEATURE/FILE, and returns its path on the node.
func (c *Component) AddFile(f *Facts, name, content string) string {
	file := f.Traits.Paths.Companion(name)
	c.Files = append(c.Files, model.File{Path: file, Content: []byte(content)})
	return file
}

// AddTemplate is AddFile for a file that the user completes on the node. The template lies beside it.
func (c *Component) AddTemplate(f *Facts, name, content string) string {
	file := f.Traits.Paths.Companion(name)
	c.Files = append(c.Files, model.File{Path: file + ".template", Content: []byte(content), Makes: file})
	return file
}
