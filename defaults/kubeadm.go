package defaults

import (
	"path"
	"strings"
)

// kubeadmTarget is kubeadm init and kubeadm join.
type kubeadmTarget struct{}

// Traits are the same for every profile.
func (kubeadmTarget) Traits(*Profile) Traits { return kubeadmTraits }

var kubeadmTraits = Traits{
	Title: "kubeadm", Name: "my-cluster", Plugin: Calico,
	Paths: Paths{
		Certs: "/etc/kubernetes/pki",
		Kubeconfig: func(name ComponentName) string {
			return "/etc/kubernetes/" + strings.TrimPrefix(string(name), "kube-") + ".conf"
		},
		Companion: etcCompanion,
	},
	Ranges:   Ranges{MinHostBits: 4, MaxServiceBits: 20, LimitsMaskGap: true, FixedDNS: true},
	Provides: []Service{svcProxyAddon},
	Refuses: map[Ask]Refusal{
		askBootstrapTokenChoice: {Why: "kubeadm always joins nodes with bootstrap tokens", Fix: "remove this field"},
		askEtcdManager:          {Why: "kubeadm does not run etcd-manager", Fix: "list its URLs in etcd.servers"},
		askEtcdWithoutTLS:       {Why: "kubeadm's own etcd always uses TLS", Fix: "list your own in etcd.servers"},
		askOwnCommandLine:       {Why: "kubeadm builds each command line itself"},
	},
	Sections:        []string{SectionAdvertiseAddress, SectionEtcdServers, SectionHosted, SectionKubeadmPassthrough},
	AnonymousProbes: true,
}

// Derive has nothing to add to the engine's defaults, which are kubeadm's.
func (kubeadmTarget) Derive(*facts) {}

// Validate checks the passthrough.
func (kubeadmTarget) Validate(f *facts) { checkKubeadmPassthrough(f) }

// Rules applies all of kubewiz's defaults.
func (kubeadmTarget) Rules(f *facts, c *component) { applyRules(f, c) }

// Enforce overwrites nothing: an extra argument always wins.
func (kubeadmTarget) Enforce(f *facts, c *component) { enforceNodeLimits(f, c) }

// Mounts adds those that kubeadm would not.
func (kubeadmTarget) Mounts(f *facts, c *component) []Mount { return mounts(c, kubeadmMounts(f, c)) }

// The minors at which kubeadm changed what it can be told.
const (
	firstKubeletPatches = 25
	firstRepeatedArgs   = 31
)

// Install sets what kubeadm passes by itself, given the cluster's name, ranges and etcd.
func (kubeadmTarget) Install(f *facts, c *component) {
	switch c.Name {
	case APIServer:
		installAPIServer(f, c)
	case ControllerManager:
		installControllerManager(f, c)
	case Scheduler:
		installClient(f, c)
		for i := range c.Settings {
			c.Settings[i].Via = ViaFlag
		}
	case Kubelet:
		kubeadmKubelet(f, c)
	case Proxy:
		kubeadmProxy(f, c)
	}
}

func kubeadmKubelet(f *facts, c *component) {
	installKubelet(f, c)
	installKubeletConfig(c)
	c.setPath("bootstrap-kubeconfig", "/etc/kubernetes/bootstrap-kubelet.conf", reasonBootstrap)
	if dns := c.Setting("cluster-dns"); dns != nil && len(f.addresses.Services) > 0 {
		dns.Value = tenthAddress(f.addresses.Services[0]).String()
	}

	socket := "unix:///var/run/containerd/containerd.sock"
	if c.pool.OS == Windows {
		socket = windowsRuntimePipe
	}
	c.setPath("container-runtime-endpoint", socket, "kubeadm looks for the runtime's socket on the node; this is containerd's")
	if f.version.Minor < 34 {
		c.Setting("container-runtime-endpoint").Via = ViaFlag
	}
	if f.version.Minor < 27 {
		c.set("container-runtime", "remote", "the runtime is reached through its socket", fieldVersion)
	}
	if f.version.Minor < 35 {
		c.set("pod-infra-container-image", f.Registry+"/pause:"+kubeadmPauseTag(f.version), "keeps the pause image from being collected as unused", fieldVersion)
	}
}

func kubeadmPauseTag(version Version) string {
	switch {
	case version.Minor >= 34:
		return "3.10.1"
	case version.Minor >= 31:
		return "3.10"
	case version.Minor >= 26:
		return "3.9"
	case version.Minor == 25:
		return "3.8"
	}
	return "3.7"
}

func kubeadmProxy(f *facts, c *component) {
	c.setPath(flagConfig, "/var/lib/kube-proxy/config.conf", reasonConfigFile)
	c.setPath("kubeconfig", "/var/lib/kube-proxy/kubeconfig.conf", reasonKubeconfig)
	c.set("hostname-override", "$(NODE_NAME)", "each pod of the DaemonSet is told its node's name", "").Via = ViaFlag
	installProxy(f, c, f.hasPodRanges())
	if f.version.Minor >= 37 {
		c.set("proxy-mode", "iptables", "kubeadm names the mode, as kube-proxy's own default is due to change", fieldVersion)
	}
}

// kubeadmMounts are those that kubeadm gives a static pod on every host. A pod cannot have two at one path.
func kubeadmMounts(f *facts, c *component) []Mount {
	mounts := []Mount{{Path: f.Traits.Paths.Kubeconfig(c.Name)}}
	if c.Name == Scheduler || c.Name == Kubelet {
		return mounts
	}
	mounts = append(mounts, Mount{Path: f.Traits.Paths.Certs, Folder: true}, Mount{Path: "/etc/ssl/certs", Folder: true})
	if c.Name == ControllerManager && f.version.Minor < 36 {
		return append(mounts, Mount{Path: path.Clean(c.Effective("flex-volume-plugin-dir")), Folder: true, Writable: true})
	}
	for _, flag := range []string{"etcd-cafile", "etcd-certfile", "etcd-keyfile"} {
		if file := c.Effective(flag); file != "" && len(f.Etcd.Servers) > 0 {
			mounts = append(mounts, Mount{Path: path.Dir(file), Folder: true})
		}
	}
	return mounts
}
