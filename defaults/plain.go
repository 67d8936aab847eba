package defaults

import "github.com/kubewiz/kubewiz/defaults/catalog"

var plainLayout = layout{
	certs:      "/etc/kubernetes/certs",
	kubeconfig: func(name ComponentName) string { return "/var/lib/" + string(name) + "/kubeconfig" },
}

// plainInstaller starts from kubeadm's flags for the version, with paths of its own.
func plainInstaller(f *facts, c *component) {
	switch c.Name {
	case APIServer:
		installAPIServer(f, c, plainLayout)
		if f.ipv6First() {
			c.set("bind-address", "::", "the address to advertise is then looked for among the node's IPv6 ones", fieldIPFamily)
		}
	case ControllerManager:
		installControllerManager(f, c, plainLayout)
	case Scheduler:
		installClient(f, c, plainLayout)
	case Kubelet:
		plainKubelet(f, c)
	case Proxy:
		c.setPath(flagConfig, "/var/lib/kube-proxy/config.yaml", reasonConfigFile)
		c.setPath("kubeconfig", plainLayout.kubeconfig(Proxy), reasonKubeconfig)
		plugin := f.Networking.Plugin
		installProxy(f, c, f.hasPodRanges() && plugin != AWSVPC && plugin != CiliumENI)
	}
}

func plainKubelet(f *facts, c *component) {
	installKubelet(f, c, plainLayout)
	minor := c.Version.Minor
	if minor < 24 {
		networkPlugin(f, c)
	}
	if minor < catalog.Oldest {
		return
	}
	installKubeletConfig(c)
	if f.shared.BootstrapTokens {
		c.setPath("bootstrap-kubeconfig", "/var/lib/kubelet/bootstrap-kubeconfig", reasonBootstrap)
	}
	if 24 <= minor && minor < 27 {
		c.setPath("container-runtime-endpoint", "unix:///run/containerd/containerd.sock", "this version has no default runtime; this is containerd's socket")
	}
	if c.Pool == ControlPlanePool {
		role := "control-plane"
		if minor < 24 {
			role = "master"
		}
		c.set(flagTaints, "node-role.kubernetes.io/"+role+":NoSchedule", "keeps ordinary pods off the control plane", "")
	}
}

// networkPlugin tells a kubelet that still has dockershim how to wire pods.
func networkPlugin(f *facts, c *component) {
	if f.Networking.Plugin == Kubenet && f.Networking.Policy != CalicoPolicy {
		c.set("network-plugin", "kubenet", "the kubelet's built-in bridge wires the pods", fieldPlugin)
		return
	}
	c.set("network-plugin", "cni", "a CNI plugin wires the pods", fieldPlugin)
}
