// Package plain is the target without an installer: static pods, config files and flags.
package plain

import (
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/installer/baseline"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/rules"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Installer is no installer at all: the written files are what a node runs.
type Installer struct{}

// Traits are the same for every profile.
func (Installer) Traits(*model.Profile) engine.Traits { return traits }

var traits = engine.Traits{
	Title: "plain", Name: "my-cluster", Plugin: model.Calico,
	Paths: engine.Paths{Certs: "/etc/kubernetes/certs", Kubeconfig: baseline.VarLibKubeconfig, Companion: baseline.EtcCompanion, Admin: "/etc/kubernetes/admin.conf"},
	Refuses: map[engine.Ask]engine.Refusal{
		engine.AskNodeAddress: {Why: "plain gives every control-plane node the same files, so they cannot hold one node's address"},
	},
	Sections:  []string{engine.SectionAdvertiseAddress, engine.SectionEtcdServers, engine.SectionHosted},
	Unmanaged: true,
}

// Derive has nothing to add to the engine's defaults.
func (Installer) Derive(*engine.Facts) {}

// Validate says what is left to the user.
func (Installer) Validate(f *engine.Facts) {
	if count := *f.ControlPlane.Count; count > 1 && !f.ControlPlane.Hosted {
		f.Note(model.CodeLeftToYou, model.FieldCount, "plain writes one set of files for all "+phrase.Counted(count, "control-plane node"), "copy it to each")
	}
	if !f.ControlPlane.Hosted && !f.Kit.On() {
		f.Note(model.CodeLeftToYou, model.FieldTarget, "plain writes no etcd, no certificates and no kubeconfigs", "the steps printed after writing say where each belongs")
	}
}

// Rules applies all of kubewiz's defaults, and moves a Windows node's files to their folder.
func (Installer) Rules(f *engine.Facts, c *engine.Component) {
	rules.Apply(f, c)
	if c.Name != model.Kubelet || c.NodePool.OS != model.Windows || c.Version.FlagsOnly() {
		return
	}
	c.SetPath(flags.Config, rules.WindowsFolder+"kubelet-config.yaml", rules.ReasonConfigFile)
	if f.BootstrapTokens {
		c.SetPath("bootstrap-kubeconfig", rules.WindowsFolder+"bootstrap-config", rules.ReasonBootstrap)
	}
	if !c.Version.HasDockershim() {
		c.SetPath("container-runtime-endpoint", rules.WindowsRuntimePipe, "containerd's pipe on Windows")
	}
	c.Remove("cgroup-driver")
}

// Enforce holds the settings that Azure and Windows nodes depend on.
func (Installer) Enforce(f *engine.Facts, c *engine.Component) {
	if c.Name == model.Kubelet && (f.Cloud.Provider == model.Azure || c.NodePool.OS == model.Windows) {
		for _, s := range rules.FixedKubeletSettings(f, c) {
			c.Enforce(s.Flag, s.Value, s.Reason, s.Input).Plumbing = s.Plumbing
		}
	}
	rules.EnforceNodeLimits(f, c)
}

// Place leaves each setting where the engine put it.
func (Installer) Place(*engine.Facts, *engine.Component) {}

// Check has only etcd to report, since the files can say anything.
func (Installer) Check(f *engine.Facts, c *engine.Component) {
	if c.Name == model.EtcdComponent && (!f.Kit.On() || len(f.Etcd.Servers) > 0) {
		c.Note(model.CodeLeftToYou, model.ComponentPath(c.Name), "plain starts no etcd, so these flags are checked as etcd "+c.Spec.Release()+" takes them, and go into no file",
			"give them to your etcd; the steps printed after writing list them")
	}
}

// Mounts lists all that the pod needs.
func (Installer) Mounts(_ *engine.Facts, c *engine.Component) []model.Mount {
	return engine.Mounts(c, nil)
}

// Install starts from kubeadm's flags for the version, with paths of its own.
func (Installer) Install(f *engine.Facts, c *engine.Component) {
	switch c.Name {
	case model.APIServer:
		baseline.APIServer(f, c)
		if f.IPv6First() {
			c.Set("bind-address", "::", "the address to advertise is then looked for among the node's IPv6 ones", model.FieldIPFamily)
		}
	case model.ControllerManager:
		baseline.ControllerManager(f, c)
	case model.Scheduler:
		baseline.Client(f, c)
	case model.Kubelet:
		installKubelet(f, c)
	case model.Proxy:
		c.SetPath(flags.Config, "/var/lib/kube-proxy/config.yaml", rules.ReasonConfigFile)
		c.SetPath("kubeconfig", f.Traits.Paths.Kubeconfig(model.Proxy), rules.ReasonKubeconfig)
		plugin := f.Networking.Plugin
		baseline.Proxy(f, c, f.HasPodRanges() && plugin != model.AWSVPC && plugin != model.CiliumENI)
	}
}

func installKubelet(f *engine.Facts, c *engine.Component) {
	baseline.Kubelet(f, c)
	minor := c.Version.Minor
	if c.Version.HasDockershim() {
		rules.NetworkPlugin(f, c)
	}
	if c.Version.FlagsOnly() {
		return
	}
	baseline.KubeletConfig(c)
	if f.BootstrapTokens {
		c.SetPath("bootstrap-kubeconfig", "/var/lib/kubelet/bootstrap-kubeconfig", rules.ReasonBootstrap)
	}
	if 24 <= minor && minor < 27 {
		c.SetPath("container-runtime-endpoint", "unix:///run/containerd/containerd.sock", "this version has no default runtime; this is containerd's socket")
	}
	if c.Pool == model.ControlPlanePool && !f.ControlPlane.TakesPods() {
		role := "control-plane"
		if minor < 24 {
			role = "master"
		}
		c.Set(flags.Taints, "node-role.kubernetes.io/"+role+":NoSchedule", "keeps ordinary pods off the control plane", "")
	}
}
