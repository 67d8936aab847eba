package defaults

import "github.com/kubewiz/kubewiz/defaults/catalog"

// Place passes as flags the kubelet's settings that its file cannot carry.
func (kubeadmTarget) Place(f *facts, c *component) {
	if c.Name != Kubelet {
		return
	}
	for i := range c.Settings {
		if s := &c.Settings[i]; s.Via == ViaFile && s.Flag != "" && kubeadmNeedsFlag(f, c, s) {
			s.Via = ViaFlag
		}
	}
	if lacksPatches(f, c) {
		undoSharedSettings(f, c)
	}
}

// lacksPatches reports whether this is a pool's kubelet, which kubeadm can give only the shared config file.
func lacksPatches(f *facts, c *component) bool {
	return c.Pool != "" && f.version.Minor < firstKubeletPatches
}

// undoSharedSettings takes back, by flags, what the shared file has and the pool does not.
func undoSharedSettings(f *facts, c *component) {
	for _, shared := range f.sharedKubelet.Settings {
		if shared.Via == ViaFile && shared.Flag != "" && c.Setting(shared.Flag) == nil {
			c.Settings = append(c.Settings, Setting{
				Flag: shared.Flag, Field: shared.Field, Via: ViaFlag, Value: c.upstreamDefault(c.spec, shared.Flag), Replaced: shared.Value,
				Source: FromRule, Reason: "takes the shared file's value back to the kubelet's default for this pool", Input: c.pool.field,
			})
		}
	}
}

// kubeadmNeedsFlag reports whether a kubelet's setting would not survive in the file that kubeadm rewrites.
func kubeadmNeedsFlag(f *facts, c *component, s *Setting) bool {
	switch {
	case s.Flag == flagTaints:
		return true
	case s.Flag == "rotate-certificates" && isZero(catalog.Bool, s.Value):
		return true
	case s.Value == "" && (s.shape != catalog.String || c.installedSetting(s.Flag) != nil):
		// kubeadm drops empty lists, and fills empty strings with its own defaults.
		return true
	}
	if !lacksPatches(f, c) {
		return false
	}
	shared := f.sharedKubelet.Setting(s.Flag)
	return shared == nil || shared.Value != s.Value || shared.Via == ViaFlag || f.ControlPlane.Hosted && shared.Source != FromInstaller
}
