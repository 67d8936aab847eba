package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
)

func usualController(provider model.Provider) model.CloudController {
	if provider.Traits().ControllerName == "" {
		return model.NoController
	}
	return model.ExternalController
}

// DeriveCloud checks that the choices about the cloud and network fit together, and fills in region and zones.
// Of two that do not, the error is on the one that the wizard asks for later.
func DeriveCloud(f *Facts) {
	f.Networking.Topology = cmp.Or(f.Networking.Topology, usualTopology(f))
	checkCloudController(f)
	checkPlugin(f)
	checkPolicy(f)
	checkFamily(f)
	deriveZones(f)
}

// usualTopology follows the subnets, if they say what they are.
func usualTopology(f *Facts) model.Topology {
	private := f.Provides(PodRanges)
	typed := slices.DeleteFunc(slices.Clone(f.CIDRs.Subnets), func(s model.Subnet) bool { return s.Type == "" })
	if len(typed) > 0 && f.Given.Networking.Topology == "" {
		private = slices.ContainsFunc(typed, func(s model.Subnet) bool { return !strings.EqualFold(string(s.Type), string(model.PublicSubnet)) })
	}
	if private {
		return model.PrivateTopology
	}
	return model.PublicTopology
}

func checkCloudController(f *Facts) {
	usual, cloud := usualController(f.Cloud.Provider), f.Cloud.Provider.Traits()
	refuse := func(message string) {
		f.Add(model.Diagnostic{Severity: model.Error, Code: model.CodeControllerMisfit, Field: model.FieldController, Message: message,
			Fix: "use " + string(usual), Suggestion: string(usual)})
	}
	switch {
	case f.Cloud.Controller == usual:
	case f.Cloud.Provider == model.Metal:
		refuse("bare metal has no cloud controller")
	case f.Refuses(AskOtherController):
		refuse(f.Traits.Refuses[AskOtherController].Why + "; " + theTargets(f.targetsGranting(AskOtherController)) + " need not")
	case f.Cloud.Controller != model.InTreeController:
	case cloud.LastInTree == 0:
		refuse("Kubernetes never had a controller for " + cloud.Title + " built in")
	case f.Version.Minor > cloud.LastInTree:
		refuse(fmt.Sprintf("the in-tree controller for %s was removed in 1.%d", cloud.Title, cloud.LastInTree+1))
	case f.Version.Minor >= 29 && !inTreeEnabled(f.Components.ControllerManager, f.Components.Kubelet):
		refuse("from 1.29 in-tree controllers are off, unless the controller manager and the kubelets get the gate DisableCloudProviders=false")
	}
}

func inTreeEnabled(components ...model.Overrides) bool {
	return !slices.ContainsFunc(components, func(o model.Overrides) bool { return ChosenGate(o, "DisableCloudProviders", true) })
}

func checkPlugin(f *Facts) {
	plugin := f.Networking.Plugin
	switch only := model.Provider(plugin.Traits().Cloud); {
	case only != "" && only != f.Cloud.Provider:
		f.Fail(model.CodePluginMisfit, model.FieldPlugin, fmt.Sprintf("%s runs on %s only", plugin, only.Traits().Title), "choose a plugin that runs anywhere, such as cilium or calico")
	case f.Refuses(AskPlugin):
		f.ReportRefusal(model.CodePluginMisfit, model.FieldPlugin, AskPlugin)
	case plugin == model.GCEAlias && f.Cloud.Controller == model.NoController:
		f.Fail(model.CodePluginMisfit, model.FieldPlugin, "gce-alias needs a cloud controller to give each node its range", "set cloud.controller to external")
	case f.Networking.Topology == model.PrivateTopology:
		f.ReportRefusal(model.CodeTopologyMisfit, "networking.topology", AskPrivateTopology)
	}
}

func checkPolicy(f *Facts) {
	refuse := func(message string) {
		f.Add(model.Diagnostic{Severity: model.Error, Code: model.CodePolicyMisfit, Field: "networking.policy", Message: message,
			Fix: "use none, or change the plugin", Suggestion: string(model.NoPolicy)})
	}
	switch policy, plugin := f.Networking.Policy, f.Networking.Plugin; {
	case policy == model.NoPolicy:
	case f.Refuses(AskPolicyEngine):
		refuse(f.Traits.Refuses[AskPolicyEngine].Why + "; " + theTargets(f.targetsGranting(AskPolicyEngine)) + " allow one")
	case policy == model.AzurePolicy && plugin != model.AzureCNI:
		refuse("Azure's policy engine goes only with azure-cni")
	case policy == model.CalicoPolicy && !plugin.Traits().TakesPolicyEngine:
		refuse("a separate policy engine goes only with kubenet or azure-cni")
	}
}

func checkFamily(f *Facts) {
	family, plugin, provider := f.Networking.IPFamily, f.Networking.Plugin, f.Cloud.Provider
	refuse := func(message, fix string) { f.Fail(model.CodeFamilyMisfit, model.FieldIPFamily, message, fix) }
	switch {
	case family == model.IPv4:
	case family == model.IPv6 && plugin.Traits().NoIPv6Only, family == model.DualStack && plugin.Traits().NoDualStack:
		refuse(fmt.Sprintf("%s does not serve %s clusters", plugin, family.Title()), "use ipv4, or another plugin")
	case f.Refuses(AskIPFamily):
		f.ReportRefusal(model.CodeFamilyMisfit, model.FieldIPFamily, AskIPFamily)
	case family == model.DualStack && f.Version.Minor < 21:
		refuse("dual stack is on only from Kubernetes 1.21", "use one family, or a newer version")
	case f.Version.Minor < 9:
		refuse("IPv6 came with Kubernetes 1.9", "use ipv4, or a newer version")
	case family == model.IPv6 && provider.Traits().NeedsIPv4:
		refuse(provider.Traits().Title+"'s private networks have no IPv6", "use dual or ipv4")
	case provider == model.Azure && plugin != model.Kubenet && plugin != model.AzureCNI:
		f.Warn(model.CodeFamilyMisfit, model.FieldIPFamily, "on Azure, IPv6 is known to work only with kubenet and azure-cni",
			fmt.Sprintf("check that %s can carry IPv6 across Azure's network", plugin))
	}
}
