package defaults

// plainTarget is no installer at all: the written files are what a node runs.
type plainTarget struct{}

// Traits are the same for every profile.
func (plainTarget) Traits(*Profile) Traits { return plainTraits }

var plainTraits = Traits{
	Title: "plain", Name: "my-cluster", Plugin: Calico,
	Paths: Paths{Certs: "/etc/kubernetes/certs", Kubeconfig: varLibKubeconfig, Companion: etcCompanion},
	Refuses: map[Ask]Refusal{
		askNodeAddress: {Why: "plain gives every control-plane node the same files, so they cannot hold one node's address"},
	},
	Sections:  []string{SectionAdvertiseAddress, SectionEtcdServers, SectionHosted},
	Unmanaged: true,
}

// Derive has nothing to add to the engine's defaults.
func (plainTarget) Derive(*facts) {}

// Validate says what is left to the user.
func (plainTarget) Validate(f *facts) {
	checkKubeadmPassthrough(f)
	if !f.ControlPlane.Hosted {
		f.note(codeLeftToYou, fieldTarget, "plain writes no etcd, no certificates and no kubeconfigs", "the steps printed after writing say where each belongs")
	}
}

// Rules applies all of kubewiz's defaults, and moves a Windows node's files to their folder.
func (plainTarget) Rules(f *facts, c *component) {
	applyRules(f, c)
	if c.Name != Kubelet || c.pool.OS != Windows || c.Version.FlagsOnly() {
		return
	}
	c.setPath(flagConfig, windowsFolder+"kubelet-config.yaml", reasonConfigFile)
	if f.bootstrapTokens {
		c.setPath("bootstrap-kubeconfig", windowsFolder+"bootstrap-config", reasonBootstrap)
	}
	if !c.Version.HasDockershim() {
		c.setPath("container-runtime-endpoint", windowsRuntimePipe, "containerd's pipe on Windows")
	}
	c.remove("cgroup-driver")
}

// Enforce holds the settings that Azure and Windows nodes depend on.
func (plainTarget) Enforce(f *facts, c *component) {
	if c.Name == Kubelet && (f.Cloud.Provider == Azure || c.pool.OS == Windows) {
		for _, s := range fixedKubeletSettings(f, c) {
			c.enforce(s.Flag, s.Value, s.Reason, s.Input).Plumbing = s.Plumbing
		}
	}
	enforceNodeLimits(f, c)
}

// Place leaves each setting where the engine put it.
func (plainTarget) Place(*facts, *component) {}

// Check finds nothing, since the files can say anything.
func (plainTarget) Check(*facts, *component) {}

// Mounts lists all that the pod needs.
func (plainTarget) Mounts(_ *facts, c *component) []Mount { return mounts(c, nil) }

// Install starts from kubeadm's flags for the version, with paths of its own.
func (plainTarget) Install(f *facts, c *component) {
	switch c.Name {
	case APIServer:
		installAPIServer(f, c)
		if f.ipv6First() {
			c.set("bind-address", "::", "the address to advertise is then looked for among the node's IPv6 ones", fieldIPFamily)
		}
	case ControllerManager:
		installControllerManager(f, c)
	case Scheduler:
		installClient(f, c)
	case Kubelet:
		plainKubelet(f, c)
	case Proxy:
		c.setPath(flagConfig, "/var/lib/kube-proxy/config.yaml", reasonConfigFile)
		c.setPath("kubeconfig", f.Traits.Paths.Kubeconfig(Proxy), reasonKubeconfig)
		plugin := f.Networking.Plugin
		installProxy(f, c, f.hasPodRanges() && plugin != AWSVPC && plugin != CiliumENI)
	}
}

func plainKubelet(f *facts, c *component) {
	installKubelet(f, c)
	minor := c.Version.Minor
	if c.Version.HasDockershim() {
		networkPlugin(f, c)
	}
	if c.Version.FlagsOnly() {
		return
	}
	installKubeletConfig(c)
	if f.bootstrapTokens {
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
