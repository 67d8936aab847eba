package talos

import (
	"fmt"
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/check"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Place moves each setting to where Talos hands it on.
func (Installer) Place(_ *engine.Facts, c *engine.Component) {
	for i := range c.Settings {
		switch s := &c.Settings[i]; {
		case c.Name == model.Scheduler && s.Flag == "profiling" && s.Source != model.FromInstaller:
			s.Via, s.Implied = model.ViaFile, false
		case c.Name != model.Kubelet || s.Implied || s.Flag == "":
		case s.Flag == flags.Labels:
			s.Reason += "; Talos puts them on the Node itself"
		case isProtected(s.Field), s.Flag == "manifest-url", s.Value == "" && c.InstalledSetting(s.Flag) != nil:
			s.Via = model.ViaFlag // Talos refuses or overwrites the field, and fills in an empty one.
		}
	}
}

// Check reports what Talos cannot deliver.
func (Installer) Check(f *engine.Facts, c *engine.Component) {
	if c.Name == model.CloudControllerManager {
		return
	}
	for i := range c.Settings {
		switch s := &c.Settings[i]; {
		case s.Implied:
		case len(s.Repeats) > 1 && !f.Talos.RepeatsFlags():
			c.Fail(model.CodeCannotExpress, s.Input, "before 1.13 Talos cannot pass "+s.Flag+" more than once", "give one value, or use Talos 1.13")
		case s.Flag == flags.Labels && c.Pool != model.ControlPlanePool:
			checkWorkerLabels(c, s)
		case s.Source == model.FromUser && flags.TakesPath(s.Flag) && path.IsAbs(s.Value):
			checkFile(f, c, s)
		}
	}
}

// checkWorkerLabels follows a worker, which labels itself with its kubelet's rights. The control plane has an administrator's.
func checkWorkerLabels(c *engine.Component, s *model.Setting) {
	for _, label := range catalog.Items(s.Value) {
		if key, _, _ := strings.Cut(label, "="); check.IsRestrictedLabel(key) {
			c.Fail(model.CodeRestrictedLabel, c.InputOf(flags.Labels, key), "a Talos worker may not give itself the label "+key,
				"use a key under node.kubernetes.io or a domain of your own, or add it with kubectl label once the node has joined")
		}
	}
}

func checkFile(f *engine.Facts, c *engine.Component, s *model.Setting) {
	alone := &engine.Component{Component: model.Component{Name: c.Name, Image: c.Image, Settings: []model.Setting{*s}}}
	switch {
	case c.Name == model.Kubelet && !strings.HasPrefix(s.Value, "/var/lib/kubelet/"), c.Name == model.Proxy, c.Name == model.EtcdComponent:
		c.Warn(model.CodeTalosFile, s.Input, fmt.Sprintf("on Talos %s runs in a container, which may not have %s", c.Name, s.Value), "remove it, or mount it in a patch of your own")
	case engine.Mounts(alone, ownMounts(c.Name)) == nil:
	case hasDocuments(f):
		c.Fail(model.CodeTalosFile, s.Input, fmt.Sprintf("the documents of Talos 1.14 cannot mount %s into the pod of %s", s.Value, c.Name),
			"remove it, or set "+model.FieldTalosLayout+" to v1alpha1")
	default:
		c.Warn(model.CodeTalosFile, s.Input, fmt.Sprintf("%s needs %s, which it gets from %s on each control-plane node", c.Name, s.Value, model.TalosHostPath(s.Value)),
			"create that file with machine.files, in a patch of your own")
	}
}

// Mounts adds those that Talos would not. Only the v1alpha1 layout has extra volumes, and only for static pods.
func (Installer) Mounts(f *engine.Facts, c *engine.Component) []model.Mount {
	if hasDocuments(f) || c.Name == model.Proxy {
		return nil
	}
	return engine.Mounts(c, ownMounts(c.Name))
}

// ownMounts include the public authorities, which each image has.
func ownMounts(name model.ComponentName) []model.Mount {
	return []model.Mount{
		{Path: secretsFolder + string(name), Folder: true}, {Path: configFolder + string(name), Folder: true},
		{Path: "/etc/ssl/certs", Folder: true}, {Path: auditFolder, Folder: true, Writable: name == model.APIServer},
	}
}
