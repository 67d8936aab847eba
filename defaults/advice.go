package defaults

const (
	// codeNodeIP: In dual stack each kubelet must be told its two addresses.
	codeNodeIP Code = "node-ip"
	// codeCloudControllerNeeded: Nodes are of no use until the cloud controller is installed.
	codeCloudControllerNeeded Code = "cloud-controller-needed"
	// codeKubenet: From 1.24 the container runtime has to provide what kubenet did.
	codeKubenet Code = "kubenet-removed"
	// codeNoServiceProxy: kube-proxy is off, and the plugin may not replace it.
	codeNoServiceProxy Code = "no-service-proxy"
)

// adviseOnTarget says what is left to the user where kOps would have seen to it.
func adviseOnTarget(f *facts) {
	network := f.Networking
	if !*network.KubeProxy {
		switch network.Plugin {
		case Cilium, CiliumENI, Calico, KubeRouter, OwnCNI, ExternalNetwork:
		default:
			f.warn(codeNoServiceProxy, "networking.kubeProxy", string(network.Plugin)+" does not replace kube-proxy, so Services will not work",
				"turn kube-proxy on, or choose cilium, calico or kube-router")
		}
	}
	if f.Target != Kubeadm && len(f.Passthrough.Kubeadm) > 0 {
		f.warn(codeUnusedSetting, "passthrough.kubeadm", "only the kubeadm target writes this", "remove it, or change the target")
	}
	if f.Target == KopsTarget {
		return
	}
	if len(f.Passthrough.Kops) > 0 {
		f.warn(codeUnusedSetting, "passthrough.kops", "only the kops target writes this", "remove it, or change the target")
	}
	checkAdvertiseAddress(f)
	checkKubeadmPassthrough(f)

	if f.Cloud.Controller == ExternalController && !f.ControlPlane.Hosted {
		f.warn(codeCloudControllerNeeded, fieldController,
			"nodes stay tainted"+when(f.ipAliases(), ", and get no pod range,")+" until the "+string(f.Cloud.Provider)+" cloud controller is installed",
			"install it right after the network plugin")
	}
	if network.IPFamily == DualStack {
		f.warn(codeNodeIP, fieldIPFamily, "in dual stack each node needs its own two addresses in the kubelet's node-ip",
			"add --node-ip=FIRST,SECOND on each node, in the order of the Service ranges")
	}
	if network.Plugin == Kubenet && f.version.Minor >= 24 {
		f.warn(codeKubenet, fieldPlugin, "from 1.24 the kubelet has no kubenet, so the container runtime must provide it",
			"give containerd a CNI template with the bridge or ptp plugin, or choose another plugin")
	}
	if f.Target == Plain && !f.ControlPlane.Hosted {
		f.note(codeLeftToYou, fieldTarget, "plain writes no etcd, no certificates and no kubeconfigs", "the steps printed after writing say where each belongs")
	}
}
