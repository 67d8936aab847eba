package kops

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/installer/baseline"
	"github.com/kubewiz/kubewiz/defaults/internal/kopsfacts"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Traits depend on the cloud, the plugin and the IP family.
func (Installer) Traits(p *model.Profile) engine.Traits {
	traits := engine.Traits{
		Title: "kOps", Name: "my-cluster.example.com", Plugin: model.Calico,
		Paths: engine.Paths{
			Certs: "/srv/kubernetes", Kubeconfig: baseline.VarLibKubeconfig, Encryption: kopsfacts.EncryptionFile,
			Companion: func(name string) string { return kopsfacts.APIServerFolder + strings.ReplaceAll(name, "/", "-") },
		},
		Ranges: rangesOf(p),
		Provides: []engine.Service{
			engine.APIEndpoint, engine.APIServerNodes, engine.ClosedAPI, engine.CloudController, engine.ContainerRuntime, engine.EtcdManager, engine.KubeletCertificates,
			engine.LocalEtcd, engine.Machines, engine.NetworkPlugin, engine.NodeAddresses, engine.NodeCredentials, engine.NodeLabels, engine.Subnets,
		},
		Refuses: maps.Clone(refusals),
		Sections: []string{
			engine.SectionAccess, engine.SectionCloudAccount, engine.SectionCloudProject, engine.SectionExternalNetwork, engine.SectionGroups, engine.SectionKops, engine.SectionKopsPassthrough,
		},
		WholeLists: []string{flags.Controllers, flags.EvictionHard},
	}
	if p.Networking.IPFamily == model.IPv6 {
		traits.Provides = append(traits.Provides, engine.PodRanges)
	}
	refuseOnCloud(p, traits.Refuses)
	refusePlugin(p, traits.Refuses)
	refuseAPIServerNodes(p, traits.Refuses)
	refuseFamily(p, traits.Refuses)
	return traits
}

func rangesOf(p *model.Profile) engine.Ranges {
	ranges := engine.Ranges{
		PodsIPv4: "100.96.0.0/11", ServicesIPv4: "100.64.0.0/13", ServicesIPv6: "fd00:5e4f:ce::/108", PodsInUpperHalf: p.Networking.Plugin == model.AWSVPC,
		OneMaskFlag: true, RefusesOverlaps: true, KeepsPods: true,
	}
	if provider := p.Cloud.Provider; provider == model.Azure || provider == model.OpenStack || provider == model.Hetzner {
		ranges.Network = "10.0.0.0/16"
	}
	if engine.UsesIPAliases(p) {
		ranges.PodsIPv4, ranges.ServicesIPv4, ranges.ServicesIPv6 = "10.4.0.0/14", "10.1.0.0/16", "fd00:10:96::/112"
	}
	return ranges
}

// refusals hold for every profile.
var refusals = map[engine.Ask]engine.Refusal{
	engine.AskAnyFlag:              {Why: "kOps passes only the settings that it has a field for"},
	engine.AskAPIPort:              {Why: "kOps always publishes the API on port 443", Fix: "leave the port out"},
	engine.AskBootstrapTokenChoice: {Why: "kOps refuses bootstrap tokens: its nodes prove who they are through the cloud", Fix: "remove this field"},
	engine.AskEtcdWithoutTLS:       ownEtcd,
	engine.AskExternalEtcd:         ownEtcd,
	engine.AskHosted:               {Why: "kOps always runs the control plane itself"},
	engine.AskIPv6Network:          {Why: "kOps leaves those to the cloud", Stay: true},
	engine.AskLaggingPool:          {Why: "kOps gives every node the cluster's version", Fix: "remove it"},
	engine.AskMixedSubnets:         {Why: "kOps shares all of its subnets or none", Fix: "give every subnet an id or none"},
	engine.AskNodeAddress:          {Why: "kOps replaces control-plane machines, so it cannot be told one's address", Fix: "remove it"},
	engine.AskOtherController:      {Why: "kOps always runs the external cloud controller"},
	engine.AskOwnCommandLine:       {Why: "kOps builds each command line itself"},
	engine.AskPolicyEngine:         {Why: "kOps installs no policy engine beside a plugin"},
	engine.AskSchedulable:          {Why: "kOps always taints the control plane", Fix: "remove this field"},
	engine.AskVirtualIP:            {Why: "kOps gives the API its address itself", Fix: "remove this field"},
	engine.AskWindows:              {Why: "kOps has no Windows nodes"},
}

var ownEtcd = engine.Refusal{Why: "kOps always runs its own etcd, through etcd-manager and over TLS", Fix: "remove the etcd section"}

func refuseOnCloud(p *model.Profile, refuses map[engine.Ask]engine.Refusal) {
	provider := p.Cloud.Provider
	if provider != model.AWS {
		refuses[engine.AskDevicePlugin] = engine.Refusal{Why: "kOps installs NVIDIA's device plugin by machine type only on AWS", Fix: "remove this field and install it yourself"}
		refuses[engine.AskSeveralNetworks] = engine.Refusal{Why: "kOps takes several network ranges on AWS only", Fix: "keep one"}
		refuses[engine.AskSubnetIPv6] = engine.Refusal{Why: "kOps takes a subnet's IPv6 range on AWS only", Fix: "remove it"}
	}
	if provider == model.Hetzner || provider == model.DigitalOcean {
		refuses[engine.AskSeveralZones] = engine.Refusal{Why: "kOps keeps a cluster on " + provider.Traits().Title + " in one zone"}
	}
	switch {
	case provider == model.GCE:
		refuses[engine.AskNetworkRange] = engine.Refusal{Why: "kOps takes no network range on GCE, where only subnets have one", Fix: "remove it, and give the range in cidrs.subnets", Stay: true}
	case provider == model.DigitalOcean && p.Cloud.NetworkID != "":
		refuses[engine.AskNetworkRange] = engine.Refusal{Why: "on DigitalOcean, kOps takes a network's range or its id, not both", Fix: "remove it, or cloud.networkID", Stay: true}
	}
}

func refusePlugin(p *model.Profile, refuses map[engine.Ask]engine.Refusal) {
	switch plugin := p.Networking.Plugin; plugin {
	case model.AzureCNI, model.Canal, model.ExternalNetwork:
		refuses[engine.AskPlugin] = engine.Refusal{Why: "kOps has no " + string(plugin) + " networking", Fix: "choose cni to install a plugin yourself"}
	case model.Kopeio:
		refusal := engine.Refusal{Why: "kOps dropped kopeio in 1.37", Fix: "choose another plugin"}
		if version, _ := model.ParseVersion(p.KubernetesVersion); version.Minor < 37 {
			refusal.Fix, refusal.Stay, refusal.Warns = "apply this with kOps 1.36, or choose another plugin", true, true
		}
		refuses[engine.AskPlugin] = refusal
	case model.Kubenet:
		refuses[engine.AskPrivateTopology] = engine.Refusal{Why: "on kOps, kubenet cannot route pods in a private topology", Fix: "use public, or another plugin", Stay: true}
	}
	if engine.UsesIPAliases(p) {
		refuses[engine.AskSeveralSubnets] = engine.Refusal{Why: "with IP aliases, kOps takes exactly one subnet", Fix: "keep one, or choose another plugin", Stay: true}
	}
}

func refuseFamily(p *model.Profile, refuses map[engine.Ask]engine.Refusal) {
	switch family, plugin := p.Networking.IPFamily, p.Networking.Plugin; {
	case family == model.IPv4:
	case family == model.DualStack:
		refuses[engine.AskIPFamily] = engine.Refusal{Why: "kOps has no dual stack", Fix: "use one family"}
	case p.Cloud.Provider != model.AWS:
		refuses[engine.AskIPFamily] = engine.Refusal{Why: "kOps runs IPv6 clusters on AWS only", Fix: "use ipv4"}
	case !slices.Contains([]model.Plugin{model.Cilium, model.Calico, model.Kindnet, model.OwnCNI}, plugin):
		refuses[engine.AskIPFamily] = engine.Refusal{Why: "kOps does not run " + string(plugin) + " with IPv6", Fix: "use ipv4, or one of cilium, calico, kindnet and cni", Stay: true}
	}
}

func refuseAPIServerNodes(p *model.Profile, refuses map[engine.Ask]engine.Refusal) {
	dns := strings.ToLower(string(cmp.Or(p.Access.DNS, usualDNS(p))))
	switch provider := p.Cloud.Provider; {
	case provider != model.AWS && provider != model.GCE:
		refuses[engine.AskAPIServerNodes] = engine.Refusal{Why: "kOps has API server nodes only on AWS and GCE", Fix: "raise controlPlane.count instead", Stay: true}
	case provider == model.AWS && dns == string(model.NoDNS):
		refuses[engine.AskAPIServerNodes] = engine.Refusal{Why: "on AWS, API server nodes find etcd through DNS", Fix: "set access.dns to public or private", Stay: true}
	}
}
