package defaults

import "reflect"

// warnUnusedSections finds the parts of a profile that belong to another installer.
func warnUnusedSections(f *facts) {
	f.warnIfUnwritten(SectionKops, f.Kops != Kops{})
	if !reflect.ValueOf(f.Access).IsZero() && !f.writes(SectionAccess) {
		f.warn(codeUnusedSetting, SectionAccess, f.onlyWrittenBy(SectionAccess)+"; here it only names a load balancer or bastion in the preview",
			"build them with your own tools, or change the target")
	}
}

func (f *facts) warnIfUnwritten(section string, given bool) {
	if given && !f.writes(section) {
		f.warn(codeUnusedSetting, section, f.onlyWrittenBy(section), "remove it, or change the target")
	}
}

// advise says what is left to the user, where the installer does not do it.
func advise(f *facts) {
	network := f.Networking
	if !*network.KubeProxy && !network.Plugin.Traits().CanReplaceProxy {
		f.warn(codeNoServiceProxy, "networking.kubeProxy", string(network.Plugin)+" does not replace kube-proxy, so Services will not work",
			"turn kube-proxy on, or choose cilium, calico or kube-router")
	}
	f.warnIfUnwritten(SectionKubeadmPassthrough, len(f.Passthrough.Kubeadm) > 0)
	f.warnIfUnwritten(SectionKopsPassthrough, len(f.Passthrough.Kops) > 0)
	checkAdvertiseAddress(f)

	if f.Cloud.Controller == ExternalController && !f.ControlPlane.Hosted && !f.provides(svcCloudController) {
		f.warn(codeCloudControllerNeeded, fieldController,
			"nodes stay tainted"+when(f.ipAliases(), ", and get no pod range,")+" until the "+string(f.Cloud.Provider)+" cloud controller is installed",
			"install it right after the network plugin")
	}
	if network.IPFamily == DualStack && !f.provides(svcNodeAddresses) {
		f.warn(codeNodeIP, fieldIPFamily, "in dual stack each node needs its own two addresses in the kubelet's node-ip",
			"add --node-ip=FIRST,SECOND on each node, in the order of the Service ranges")
	}
	if network.Plugin == Kubenet && !f.version.HasDockershim() && !f.provides(svcNetworkPlugin) {
		f.warn(codeKubenet, fieldPlugin, "from 1.24 the kubelet has no kubenet, so the container runtime must provide it",
			"give containerd a CNI template with the bridge or ptp plugin, or choose another plugin")
	}
}
