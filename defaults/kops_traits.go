package defaults

import (
	"maps"
	"slices"
	"strings"
)

// Traits depend on the cloud, the plugin and the IP family.
func (kopsTarget) Traits(p *Profile) Traits {
	traits := Traits{
		Title: "kOps", Name: "my-cluster.example.com", Plugin: Calico,
		Paths: Paths{
			Certs: "/srv/kubernetes", Kubeconfig: varLibKubeconfig, Encryption: kopsEncryptionFile,
			Companion: func(name string) string { return kopsAPIServerFolder + strings.ReplaceAll(name, "/", "-") },
		},
		Ranges: kopsRanges(p),
		Provides: []Service{
			svcAPIEndpoint, svcAPIServerNodes, svcClosedAPI, svcCloudController, svcEtcdManager, svcKubeletCertificates, svcMachines,
			svcNetworkPlugin, svcNodeAddresses, svcNodeCredentials, svcNodeLabels, svcSubnets,
		},
		Refuses: maps.Clone(kopsRefusals),
		Sections: []string{
			SectionAccess, SectionCloudAccount, SectionCloudProject, SectionExternalNetwork, SectionGroups, SectionKops, SectionKopsPassthrough,
		},
		WholeLists: []string{flagControllers, flagEvictionHard},
	}
	if p.Networking.IPFamily == IPv6 {
		traits.Provides = append(traits.Provides, svcPodRanges)
	}
	refuseOnCloud(p, traits.Refuses)
	refusePlugin(p, traits.Refuses)
	refuseFamily(p, traits.Refuses)
	return traits
}

func kopsRanges(p *Profile) Ranges {
	ranges := Ranges{
		PodsIPv4: "100.96.0.0/11", ServicesIPv4: "100.64.0.0/13", ServicesIPv6: "fd00:5e4f:ce::/108", PodsInUpperHalf: p.Networking.Plugin == AWSVPC,
		OneMaskFlag: true, RefusesOverlaps: true, KeepsPods: true,
	}
	if provider := p.Cloud.Provider; provider == Azure || provider == OpenStack || provider == Hetzner {
		ranges.Network = "10.0.0.0/16"
	}
	if usesIPAliases(p) {
		ranges.PodsIPv4, ranges.ServicesIPv4, ranges.ServicesIPv6 = "10.4.0.0/14", "10.1.0.0/16", "fd00:10:96::/112"
	}
	return ranges
}

// kopsRefusals hold for every profile.
var kopsRefusals = map[Ask]Refusal{
	askAnyFlag:              {Why: "kOps passes only the settings that it has a field for"},
	askAPIPort:              {Why: "kOps always publishes the API on port 443", Fix: "leave the port out"},
	askBootstrapTokenChoice: {Why: "kOps refuses bootstrap tokens: its nodes prove who they are through the cloud", Fix: "remove this field"},
	askEtcdWithoutTLS:       kopsOwnEtcd,
	askExternalEtcd:         kopsOwnEtcd,
	askHosted:               {Why: "kOps always runs the control plane itself"},
	askIPv6Network:          {Why: "kOps leaves those to the cloud", Stay: true},
	askLaggingPool:          {Why: "kOps gives every node the cluster's version", Fix: "remove it"},
	askMixedSubnets:         {Why: "kOps shares all of its subnets or none", Fix: "give every subnet an id or none"},
	askNodeAddress:          {Why: "kOps replaces control-plane machines, so it cannot be told one's address", Fix: "remove it"},
	askOtherController:      {Why: "kOps always runs the external cloud controller"},
	askOwnCommandLine:       {Why: "kOps builds each command line itself"},
	askPolicyEngine:         {Why: "kOps installs no policy engine beside a plugin"},
	askWindows:              {Why: "kOps has no Windows nodes"},
}

var kopsOwnEtcd = Refusal{Why: "kOps always runs its own etcd, through etcd-manager and over TLS", Fix: "remove the etcd section"}

func refuseOnCloud(p *Profile, refuses map[Ask]Refusal) {
	provider := p.Cloud.Provider
	if provider != AWS {
		refuses[askDevicePlugin] = Refusal{Why: "kOps installs NVIDIA's device plugin by machine type only on AWS", Fix: "remove this field and install it yourself"}
		refuses[askSeveralNetworks] = Refusal{Why: "kOps takes several network ranges on AWS only", Fix: "keep one"}
		refuses[askSubnetIPv6] = Refusal{Why: "kOps takes a subnet's IPv6 range on AWS only", Fix: "remove it"}
	}
	if provider == Hetzner || provider == DigitalOcean {
		refuses[askSeveralZones] = Refusal{Why: "kOps keeps a cluster on " + provider.Traits().Title + " in one zone"}
	}
	switch {
	case provider == GCE:
		refuses[askNetworkRange] = Refusal{Why: "kOps takes no network range on GCE, where only subnets have one", Fix: "remove it, and give the range in cidrs.subnets", Stay: true}
	case provider == DigitalOcean && p.Cloud.NetworkID != "":
		refuses[askNetworkRange] = Refusal{Why: "on DigitalOcean, kOps takes a network's range or its id, not both", Fix: "remove it, or cloud.networkID", Stay: true}
	}
}

func refusePlugin(p *Profile, refuses map[Ask]Refusal) {
	switch plugin := p.Networking.Plugin; plugin {
	case AzureCNI, ExternalNetwork:
		refuses[askPlugin] = Refusal{Why: "kOps has no " + string(plugin) + " networking", Fix: "choose cni to install a plugin yourself"}
	case Kopeio:
		refusal := Refusal{Why: "kOps dropped kopeio in 1.37", Fix: "choose another plugin"}
		if version, _ := ParseVersion(p.KubernetesVersion); version.Minor < 37 {
			refusal.Fix, refusal.Stay, refusal.Warns = "apply this with kOps 1.36, or choose another plugin", true, true
		}
		refuses[askPlugin] = refusal
	case Kubenet:
		refuses[askPrivateTopology] = Refusal{Why: "on kOps, kubenet cannot route pods in a private topology", Fix: "use public, or another plugin", Stay: true}
	}
	if usesIPAliases(p) {
		refuses[askSeveralSubnets] = Refusal{Why: "with IP aliases, kOps takes exactly one subnet", Fix: "keep one, or choose another plugin", Stay: true}
	}
}

func refuseFamily(p *Profile, refuses map[Ask]Refusal) {
	switch family, plugin := p.Networking.IPFamily, p.Networking.Plugin; {
	case family == IPv4:
	case family == DualStack:
		refuses[askIPFamily] = Refusal{Why: "kOps has no dual stack", Fix: "use one family"}
	case p.Cloud.Provider != AWS:
		refuses[askIPFamily] = Refusal{Why: "kOps runs IPv6 clusters on AWS only", Fix: "use ipv4"}
	case !slices.Contains([]Plugin{Cilium, Calico, Kindnet, OwnCNI}, plugin):
		refuses[askIPFamily] = Refusal{Why: "kOps does not run " + string(plugin) + " with IPv6", Fix: "use ipv4, or one of cilium, calico, kindnet and cni", Stay: true}
	}
}
