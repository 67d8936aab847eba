package defaults

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

func usualController(provider Provider) CloudController {
	if provider.Traits().ControllerName == "" {
		return NoController
	}
	return ExternalController
}

// deriveCloud checks that the choices about the cloud and network fit together, and fills in region and zones.
// Of two that do not, the error is on the one that the wizard asks for later.
func deriveCloud(f *facts) {
	f.Networking.Topology = cmp.Or(f.Networking.Topology, usualTopology(f))
	checkCloudController(f)
	checkPlugin(f)
	checkPolicy(f)
	checkFamily(f)
	deriveZones(f)
}

// usualTopology follows the subnets, if they say what they are.
func usualTopology(f *facts) Topology {
	private := f.provides(svcPodRanges)
	typed := slices.DeleteFunc(slices.Clone(f.CIDRs.Subnets), func(s Subnet) bool { return s.Type == "" })
	if len(typed) > 0 && f.given.Networking.Topology == "" {
		private = slices.ContainsFunc(typed, func(s Subnet) bool { return !strings.EqualFold(string(s.Type), string(PublicSubnet)) })
	}
	if private {
		return PrivateTopology
	}
	return PublicTopology
}

func checkCloudController(f *facts) {
	usual, cloud := usualController(f.Cloud.Provider), f.Cloud.Provider.Traits()
	refuse := func(message string) {
		f.add(Diagnostic{Severity: Error, Code: codeControllerMisfit, Field: fieldController, Message: message,
			Fix: "use " + string(usual), Suggestion: string(usual)})
	}
	switch {
	case f.Cloud.Controller == usual:
	case f.Cloud.Provider == Metal:
		refuse("bare metal has no cloud controller")
	case f.refuses(askOtherController):
		refuse(f.Traits.Refuses[askOtherController].Why + "; " + theTargets(f.targetsGranting(askOtherController)) + " need not")
	case f.Cloud.Controller != InTreeController:
	case cloud.LastInTree == 0:
		refuse("Kubernetes never had a controller for " + cloud.Title + " built in")
	case f.version.Minor > cloud.LastInTree:
		refuse(fmt.Sprintf("the in-tree controller for %s was removed in 1.%d", cloud.Title, cloud.LastInTree+1))
	case f.version.Minor >= 29 && !inTreeEnabled(f.Components.ControllerManager, f.Components.Kubelet):
		refuse("from 1.29 in-tree controllers are off, unless the controller manager and the kubelets get the gate DisableCloudProviders=false")
	}
}

func inTreeEnabled(components ...Overrides) bool {
	return !slices.ContainsFunc(components, func(o Overrides) bool { return chosenGate(o, "DisableCloudProviders", true) })
}

func checkPlugin(f *facts) {
	plugin := f.Networking.Plugin
	switch only := Provider(plugin.Traits().Cloud); {
	case only != "" && only != f.Cloud.Provider:
		f.fail(codePluginMisfit, fieldPlugin, fmt.Sprintf("%s runs on %s only", plugin, only.Traits().Title), "choose a plugin that runs anywhere, such as cilium or calico")
	case f.refuses(askPlugin):
		f.reportRefusal(codePluginMisfit, fieldPlugin, askPlugin)
	case plugin == GCEAlias && f.Cloud.Controller == NoController:
		f.fail(codePluginMisfit, fieldPlugin, "gce-alias needs a cloud controller to give each node its range", "set cloud.controller to external")
	case f.Networking.Topology == PrivateTopology:
		f.reportRefusal(codeTopologyMisfit, "networking.topology", askPrivateTopology)
	}
}

func checkPolicy(f *facts) {
	refuse := func(message string) {
		f.add(Diagnostic{Severity: Error, Code: codePolicyMisfit, Field: "networking.policy", Message: message,
			Fix: "use none, or change the plugin", Suggestion: string(NoPolicy)})
	}
	switch policy, plugin := f.Networking.Policy, f.Networking.Plugin; {
	case policy == NoPolicy:
	case f.refuses(askPolicyEngine):
		refuse(f.Traits.Refuses[askPolicyEngine].Why + "; " + theTargets(f.targetsGranting(askPolicyEngine)) + " allow one")
	case policy == AzurePolicy && plugin != AzureCNI:
		refuse("Azure's policy engine goes only with azure-cni")
	case policy == CalicoPolicy && !plugin.Traits().TakesPolicyEngine:
		refuse("a separate policy engine goes only with kubenet or azure-cni")
	}
}

func checkFamily(f *facts) {
	family, plugin, provider := f.Networking.IPFamily, f.Networking.Plugin, f.Cloud.Provider
	refuse := func(message, fix string) { f.fail(codeFamilyMisfit, fieldIPFamily, message, fix) }
	switch {
	case family == IPv4:
	case f.refuses(askIPFamily):
		f.reportRefusal(codeFamilyMisfit, fieldIPFamily, askIPFamily)
	case family == IPv6 && plugin.Traits().NoIPv6Only, family == DualStack && plugin.Traits().NoDualStack:
		refuse(fmt.Sprintf("%s does not serve %s clusters", plugin, family.title()), "use ipv4, or another plugin")
	case family == DualStack && f.version.Minor < 21:
		refuse("dual stack is on only from Kubernetes 1.21", "use one family, or a newer version")
	case f.version.Minor < 9:
		refuse("IPv6 came with Kubernetes 1.9", "use ipv4, or a newer version")
	case family == IPv6 && provider.Traits().NeedsIPv4:
		refuse(provider.Traits().Title+"'s private networks have no IPv6", "use dual or ipv4")
	case provider == Azure && plugin != Kubenet && plugin != AzureCNI:
		f.warn(codeFamilyMisfit, fieldIPFamily, "on Azure, IPv6 is known to work only with kubenet and azure-cni",
			fmt.Sprintf("check that %s can carry IPv6 across Azure's network", plugin))
	}
}
