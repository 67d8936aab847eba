package engine

import (
	"reflect"

	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// WarnUnusedSections finds the parts of a profile that belong to another installer.
func WarnUnusedSections(f *Facts) {
	f.noteIfUnwritten(SectionCloudAccount, f.Cloud.Azure != model.AzureAccount{})
	f.noteIfUnwritten(SectionCloudProject, f.Cloud.Project != "")
	f.noteIfUnwritten(SectionExternalNetwork, f.Cloud.ExternalNetwork != "")
	if f.Cloud.LegacyLoadBalancerName {
		f.Note(model.CodeUnusedSetting, "cloud.legacyLoadBalancerName", "no file holds the load balancer's name, so this changes only the name that is shown", "")
	}
	f.warnIfUnwritten(SectionKops, f.Kops != model.Kops{})
	f.warnIfUnwritten(SectionTalos, f.Talos != model.Talos{})
	if !reflect.ValueOf(f.Access).IsZero() && !f.writes(SectionAccess) {
		f.Warn(model.CodeUnusedSetting, SectionAccess, f.onlyWrittenBy(SectionAccess)+"; here it only names a load balancer or bastion in the preview",
			"build them with your own tools, or change the target")
	}
}

func (f *Facts) noteIfUnwritten(section string, given bool) {
	if given && !f.writes(section) {
		f.Note(model.CodeUnusedSetting, section, f.onlyWrittenBy(section), "give it to the cloud's controller yourself")
	}
}

func (f *Facts) warnIfUnwritten(section string, given bool) {
	if given && !f.writes(section) {
		f.Warn(model.CodeUnusedSetting, section, f.onlyWrittenBy(section), "remove it, or change the target")
	}
}

// Advise says what is left to the user, where the installer does not do it.
func Advise(f *Facts) {
	network := f.Networking
	if !*network.KubeProxy && !network.Plugin.Traits().CanReplaceProxy {
		f.Warn(model.CodeNoServiceProxy, "networking.kubeProxy", string(network.Plugin)+" does not replace kube-proxy, so Services will not work",
			"turn kube-proxy on, or choose cilium, calico or kube-router")
	}
	f.warnIfUnwritten(SectionKubeadmPassthrough, len(f.Passthrough.Kubeadm) > 0)
	f.warnIfUnwritten(SectionKopsPassthrough, len(f.Passthrough.Kops) > 0)
	f.warnIfUnwritten(SectionK3sPassthrough, len(f.Passthrough.K3s) > 0)
	f.warnIfUnwritten(SectionRKE2Passthrough, len(f.Passthrough.RKE2) > 0)
	f.warnIfUnwritten(SectionKindPassthrough, len(f.Passthrough.Kind) > 0)
	checkAdvertiseAddress(f)

	if f.Cloud.Controller == model.ExternalController && !f.ControlPlane.Hosted && !f.Provides(CloudController) && !f.Kit.On() {
		f.Warn(model.CodeCloudControllerNeeded, model.FieldController,
			"nodes stay tainted"+phrase.When(f.IPAliases(), ", and get no pod range,")+" until the "+string(f.Cloud.Provider)+" cloud controller is installed",
			"install it right after the network plugin")
	}
	if network.IPFamily == model.DualStack && !f.Provides(NodeAddresses) && (!f.Kit.On() || f.Provides(ContainerRuntime)) {
		f.Warn(model.CodeNodeIP, model.FieldIPFamily, "in dual stack each node needs its own two addresses in the kubelet's node-ip",
			"add --node-ip=FIRST,SECOND on each node, in the order of the Service ranges")
	}
	if network.Plugin == model.Kubenet && !f.Version.HasDockershim() && !f.Provides(NetworkPlugin) {
		f.Warn(model.CodeKubenet, model.FieldPlugin, "from 1.24 the kubelet has no kubenet, so the container runtime must provide it",
			"give containerd a CNI template with the bridge or ptp plugin, or choose another plugin")
	}
}
