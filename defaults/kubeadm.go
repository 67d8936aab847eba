package defaults

import (
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

var kubeadmLayout = layout{
	certs: "/etc/kubernetes/pki",
	kubeconfig: func(name ComponentName) string {
		return "/etc/kubernetes/" + strings.TrimPrefix(string(name), "kube-") + ".conf"
	},
}

// The minors at which kubeadm changed what it can be told.
const (
	firstKubeletPatches = 25
	firstRepeatedArgs   = 31
)

// kubeadmInstaller sets what kubeadm passes by itself, given the cluster's name, ranges and etcd.
func kubeadmInstaller(f *facts, c *component) {
	switch c.Name {
	case APIServer:
		installAPIServer(f, c, kubeadmLayout)
	case ControllerManager:
		installControllerManager(f, c, kubeadmLayout)
	case Scheduler:
		installClient(f, c, kubeadmLayout)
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
	installKubelet(f, c, kubeadmLayout)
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
	mounts := []Mount{{Path: kubeadmLayout.kubeconfig(c.Name)}}
	if c.Name == Scheduler {
		return mounts
	}
	mounts = append(mounts, Mount{Path: kubeadmLayout.certs, Folder: true}, Mount{Path: "/etc/ssl/certs", Folder: true})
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
	if c.Pool == "" || f.version.Minor >= firstKubeletPatches {
		return false
	}
	shared := f.sharedKubelet.Setting(s.Flag)
	return shared == nil || shared.Value != s.Value || shared.Via == ViaFlag || f.ControlPlane.Hosted && shared.Source != FromInstaller
}
