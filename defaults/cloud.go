package defaults

import (
	"fmt"
	"slices"
	"strings"
)

const (
	// codePluginMisfit: The network plugin does not work on this cloud or target.
	codePluginMisfit Code = "plugin-misfit"
	// codePolicyMisfit: The policy engine does not go with this plugin or target.
	codePolicyMisfit Code = "policy-misfit"
	// codeFamilyMisfit: The cloud, plugin, target or version lacks this IP family.
	codeFamilyMisfit Code = "family-misfit"
	// codeTopologyMisfit: The network plugin does not work with this topology.
	codeTopologyMisfit Code = "topology-misfit"
	// codeControllerMisfit: The cloud, target or version lacks this kind of cloud controller.
	codeControllerMisfit Code = "cloud-controller-misfit"
)

// cloudTraits is what sets one cloud apart.
type cloudTraits struct {
	title string
	// lastInTree is the last minor with the cloud's controller built in, or 0 if none had it.
	lastInTree int
	// regional is true where a subnet spans all the zones of its region.
	regional bool
	// carved is true where a network is cut into subnets that have ranges of their own.
	carved bool
	// keptAddresses is how many of a subnet's addresses no machine can have.
	keptAddresses int
	// smallestSubnet is the longest IPv4 prefix that a subnet may have.
	smallestSubnet int
}

var clouds = map[Provider]cloudTraits{
	Metal:        {title: "bare metal", keptAddresses: 2, smallestSubnet: 30},
	AWS:          {title: "AWS", lastInTree: 26, carved: true, keptAddresses: 5, smallestSubnet: 28},
	GCE:          {title: "GCE", lastInTree: 30, regional: true, carved: true, keptAddresses: 4, smallestSubnet: 29},
	Azure:        {title: "Azure", lastInTree: 29, regional: true, carved: true, keptAddresses: 5, smallestSubnet: 29},
	OpenStack:    {title: "OpenStack", lastInTree: 25, carved: true, keptAddresses: 3, smallestSubnet: 30},
	Hetzner:      {title: "Hetzner", keptAddresses: 3, smallestSubnet: 30},
	DigitalOcean: {title: "DigitalOcean", keptAddresses: 3, smallestSubnet: 28},
}

func (p Provider) traits() cloudTraits { return clouds[p] }

func (p Provider) usualController() CloudController {
	if p == Metal {
		return NoController
	}
	return ExternalController
}

// pluginTraits is what a network plugin needs. The zero value needs nothing.
type pluginTraits struct {
	// cloud is the only one that it runs on, if there is one.
	cloud Provider
	// lacks lists the families that it does not serve.
	lacks []IPFamily
	// kopsIPv6 is true if kOps runs it in an IPv6 cluster.
	kopsIPv6 bool
	pods     podSource
}

// podSource is where a plugin takes pod addresses from.
type podSource int

const (
	// ownAllocator also stands for a plugin of which kubewiz knows nothing.
	ownAllocator podSource = iota
	nodeRange
	machineSubnets
)

var networkPlugins = map[Plugin]pluginTraits{
	Calico:     {kopsIPv6: true},
	Cilium:     {kopsIPv6: true},
	OwnCNI:     {kopsIPv6: true},
	Kindnet:    {kopsIPv6: true, pods: nodeRange},
	Flannel:    {pods: nodeRange},
	KubeRouter: {pods: nodeRange},
	Kubenet:    {pods: nodeRange},
	Kopeio:     {lacks: []IPFamily{IPv6, DualStack}, pods: nodeRange},
	GCEAlias:   {cloud: GCE, lacks: []IPFamily{IPv6}, pods: nodeRange},
	CiliumENI:  {cloud: AWS, lacks: []IPFamily{IPv6, DualStack}, pods: machineSubnets},
	AWSVPC:     {cloud: AWS, lacks: []IPFamily{DualStack}, pods: machineSubnets},
	AzureCNI:   {cloud: Azure, lacks: []IPFamily{IPv6}, pods: machineSubnets},
}

func (p Plugin) traits() pluginTraits { return networkPlugins[p] }

// deriveCloud checks that the choices about the cloud and network fit together, and fills in region and zones.
// Of two that do not, the error is on the one that the wizard asks for later.
func deriveCloud(f *facts) {
	// Subnets that say what they are decide the topology, unless that is given too.
	typed := slices.DeleteFunc(slices.Clone(f.CIDRs.Subnets), func(s Subnet) bool { return s.Type == "" })
	if len(typed) > 0 && f.given.Networking.Topology == "" {
		f.Networking.Topology = PublicTopology
		if slices.ContainsFunc(typed, func(s Subnet) bool { return !strings.EqualFold(string(s.Type), string(PublicSubnet)) }) {
			f.Networking.Topology = PrivateTopology
		}
	}
	checkCloudController(f)
	checkPlugin(f)
	checkPolicy(f)
	checkFamily(f)
	deriveZones(f)
}

func checkCloudController(f *facts) {
	usual, cloud := f.Cloud.Provider.usualController(), f.Cloud.Provider.traits()
	refuse := func(message string) {
		f.add(Diagnostic{Severity: Error, Code: codeControllerMisfit, Field: fieldController, Message: message,
			Fix: "use " + string(usual), Suggestion: string(usual)})
	}
	switch {
	case f.Cloud.Controller == usual:
	case f.Cloud.Provider == Metal:
		refuse("bare metal has no cloud controller")
	case f.Target == KopsTarget:
		refuse("kOps always runs the external cloud controller; the kubeadm and plain targets need not")
	case f.Cloud.Controller != InTreeController:
	case cloud.lastInTree == 0:
		refuse("Kubernetes never had a controller for " + cloud.title + " built in")
	case f.version.Minor > cloud.lastInTree:
		refuse(fmt.Sprintf("the in-tree controller for %s was removed in 1.%d", cloud.title, cloud.lastInTree+1))
	case f.version.Minor >= 29 && !inTreeEnabled(f.Components.ControllerManager, f.Components.Kubelet):
		refuse("from 1.29 in-tree controllers are off, unless the controller manager and the kubelets get the gate DisableCloudProviders=false")
	}
}

func inTreeEnabled(components ...Overrides) bool {
	return !slices.ContainsFunc(components, func(o Overrides) bool { return chosenGate(o, "DisableCloudProviders", true) })
}

func checkPlugin(f *facts) {
	plugin, kops := f.Networking.Plugin, f.Target == KopsTarget
	refuse := func(message, fix string) { f.fail(codePluginMisfit, fieldPlugin, message, fix) }
	switch only := plugin.traits().cloud; {
	case only != "" && only != f.Cloud.Provider:
		refuse(fmt.Sprintf("%s runs on %s only", plugin, only.traits().title), "choose a plugin that runs anywhere, such as cilium or calico")
	case kops && (plugin == AzureCNI || plugin == ExternalNetwork):
		refuse(fmt.Sprintf("kOps has no %s networking", plugin), "choose cni to install a plugin yourself, or use the kubeadm target")
	case kops && plugin == Kopeio && f.version.Minor >= 37:
		refuse("kOps dropped kopeio in 1.37", "choose another plugin, or use the kubeadm target")
	case kops && plugin == Kopeio:
		f.warn(codePluginMisfit, fieldPlugin, "kOps dropped kopeio in 1.37", "apply this with kOps 1.36, or choose another plugin")
	case plugin == GCEAlias && f.Cloud.Controller == NoController:
		refuse("gce-alias needs a cloud controller to give each node its range", "set cloud.controller to external")
	case kops && plugin == Kubenet && f.Networking.Topology == PrivateTopology:
		f.fail(codeTopologyMisfit, "networking.topology", "on kOps, kubenet cannot route pods in a private topology", "use public, or another plugin")
	}
}

func checkPolicy(f *facts) {
	refuse := func(message string) {
		f.add(Diagnostic{Severity: Error, Code: codePolicyMisfit, Field: "networking.policy", Message: message,
			Fix: "use none, or change the plugin", Suggestion: string(NoPolicy)})
	}
	switch policy, plugin := f.Networking.Policy, f.Networking.Plugin; {
	case policy == NoPolicy:
	case f.Target == KopsTarget:
		refuse("kOps installs no policy engine beside a plugin; the kubeadm and plain targets allow one")
	case policy == AzurePolicy && plugin != AzureCNI:
		refuse("Azure's policy engine goes only with azure-cni")
	case policy == CalicoPolicy && plugin != AzureCNI && plugin != Kubenet:
		refuse("a separate policy engine goes only with kubenet or azure-cni")
	}
}

func checkFamily(f *facts) {
	family, plugin, provider, kops := f.Networking.IPFamily, f.Networking.Plugin, f.Cloud.Provider, f.Target == KopsTarget
	refuse := func(message, fix string) { f.fail(codeFamilyMisfit, fieldIPFamily, message, fix) }
	switch {
	case family == IPv4:
	case kops && family == DualStack:
		refuse("kOps has no dual stack", "use one family, or the kubeadm target")
	case kops && provider != AWS:
		refuse("kOps runs IPv6 clusters on AWS only", "use ipv4, or the kubeadm target")
	case kops && !plugin.traits().kopsIPv6:
		refuse(fmt.Sprintf("kOps does not run %s with IPv6", plugin), "use ipv4, or one of cilium, calico, kindnet and cni")
	case slices.Contains(plugin.traits().lacks, family):
		refuse(fmt.Sprintf("%s does not serve %s clusters", plugin, family.title()), "use ipv4, or another plugin")
	case family == DualStack && f.version.Minor < 21:
		refuse("dual stack is on only from Kubernetes 1.21", "use one family, or a newer version")
	case f.version.Minor < 9:
		refuse("IPv6 came with Kubernetes 1.9", "use ipv4, or a newer version")
	case family == IPv6 && provider == DigitalOcean:
		refuse("DigitalOcean's private networks have no IPv6", "use dual or ipv4")
	case provider == Azure && plugin != Kubenet && plugin != AzureCNI:
		f.warn(codeFamilyMisfit, fieldIPFamily, "on Azure, IPv6 is known to work only with kubenet and azure-cni",
			fmt.Sprintf("check that %s can carry IPv6 across Azure's network", plugin))
	}
}

func (f IPFamily) title() string {
	switch f {
	case IPv6:
		return "IPv6"
	case DualStack:
		return "dual-stack"
	default:
		return "IPv4"
	}
}
