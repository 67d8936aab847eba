package kubeadm

import (
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Place passes as flags the kubelet's settings that its file cannot carry.
func (Installer) Place(f *engine.Facts, c *engine.Component) {
	if c.Name != model.Kubelet {
		return
	}
	for i := range c.Settings {
		if s := &c.Settings[i]; s.Via == model.ViaFile && s.Flag != "" && needsFlag(f, c, s) {
			s.Via = model.ViaFlag
		}
	}
	if lacksPatches(f, c) {
		undoSharedSettings(f, c)
	}
}

// lacksPatches reports whether this is a pool's kubelet, which kubeadm can give only the shared config file.
func lacksPatches(f *engine.Facts, c *engine.Component) bool {
	return c.Pool != "" && f.Version.Minor < firstKubeletPatches
}

// undoSharedSettings takes back, by flags, what the shared file has and the pool does not.
func undoSharedSettings(f *engine.Facts, c *engine.Component) {
	for _, shared := range f.SharedKubelet.Settings {
		if shared.Via == model.ViaFile && shared.Flag != "" && c.Setting(shared.Flag) == nil {
			c.Settings = append(c.Settings, model.Setting{
				Flag: shared.Flag, Field: shared.Field, Via: model.ViaFlag, Value: c.ProgramDefault(c.Spec, shared.Flag), Replaced: shared.Value,
				Source: model.FromRule, Reason: "takes the shared file's value back to the kubelet's default for this pool", Input: c.NodePool.Path,
			})
		}
	}
}

// needsFlag reports whether a kubelet's setting would not survive in the file that kubeadm rewrites.
func needsFlag(f *engine.Facts, c *engine.Component, s *model.Setting) bool {
	switch {
	case s.Flag == flags.Taints:
		return true
	case s.Flag == "rotate-certificates" && engine.IsZero(catalog.Bool, s.Value):
		return true
	case s.Value == "" && (s.Shape != catalog.String || c.InstalledSetting(s.Flag) != nil):
		// kubeadm drops empty lists, and fills empty strings with its own defaults.
		return true
	}
	if !lacksPatches(f, c) {
		return false
	}
	shared := f.SharedKubelet.Setting(s.Flag)
	return shared == nil || shared.Value != s.Value || shared.Via == model.ViaFlag || f.ControlPlane.Hosted && shared.Source != model.FromInstaller
}
