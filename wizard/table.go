package wizard

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	versionField  = "kubernetesVersion"
	providerField = "cloud.provider"
	pluginField   = "networking.plugin"
)

// clusterQuestions are in the order in which they are asked.
var clusterQuestions = []spec{
	{step: Cluster, field: "name", title: "Name", help: "The cluster's name, in DNS style. Your answers are saved under it, to be opened or replayed later."},
	{step: Cluster, field: "target", kind: Choice, title: "Installer", help: "What the files are written for. Plain suits images, Ansible and work by hand."},
	{step: Cluster, field: "kops.stateStore", title: "State store", absent: "set it later", help: "Where kOps keeps the cluster's state, such as s3://bucket."},
	{step: Cluster, field: "registry", advanced: true, title: "Image registry", absent: "the project's", help: "Where the components' images come from, if you mirror them."},

	{step: cloudStep, field: providerField, kind: Choice, title: "Cloud", help: "Where the machines run."},
	{step: cloudStep, field: "cloud.region", kind: Search, offers: regions, when: inCloud, title: "Region", help: "Pick one, or type any other: lists age, so that is only a warning."},
	{step: cloudStep, field: "cloud.zones", kind: Several, offers: zones, when: inCloud, title: "Zones", help: "All the zones that the cluster spans. With three, and three control-plane nodes, it survives the loss of one."},
	{step: cloudStep, field: "cloud.project", when: onCloud(defaults.GCE), title: "Project", help: "The Google Cloud project that holds the cluster."},
	{step: cloudStep, field: "cloud.azure.subscriptionID", when: onCloud(defaults.Azure), title: "Subscription ID", help: "The subscription that pays for the cluster. No credential is asked for."},
	{step: cloudStep, field: "cloud.azure.tenantID", when: onCloud(defaults.Azure), title: "Tenant ID", help: "The subscription's directory."},
	{step: cloudStep, field: "cloud.azure.storageAccountID", when: onCloud(defaults.Azure), title: "Storage account", help: "The resource id of the storage account that holds kOps's state."},
	{step: cloudStep, field: "cloud.externalNetwork", when: onCloud(defaults.OpenStack), title: "External network", help: "The network that public subnets route to."},
	{step: cloudStep, field: "kops.image", when: onCloud(defaults.OpenStack), title: "Machine image", help: "The image that the machines boot from."},
	{step: cloudStep, field: "cloud.controller", kind: Choice, advanced: true, when: inCloud, title: "Controller", help: "What gives nodes their addresses, routes and load balancers."},
	{step: cloudStep, field: "cloud.networkID", advanced: true, when: inCloud, title: "Existing network", absent: "a new one", help: "The id of a VPC or network to share."},
	{step: cloudStep, field: "cloud.tags", advanced: true, when: inCloud, title: "Tags", help: "For every resource that the cluster owns: Team=ml,CostCenter=0042"},
	{step: cloudStep, field: "cloud.azure.adminUser", advanced: true, when: onCloud(defaults.Azure), title: "Admin user", help: "The login that SSH keys are installed for."},

	{step: networkingStep, field: pluginField, kind: Choice, title: "Network plugin", help: "How pods reach each other."},
	{step: networkingStep, field: "networking.policy", kind: Choice, when: lacksPolicy, title: "Network policy", help: "This plugin enforces no NetworkPolicy by itself."},
	{step: networkingStep, field: "networking.ipFamily", kind: Choice, title: "IP family", help: "The address families of pods and Services."},
	{step: networkingStep, field: "networking.topology", kind: Choice, when: inCloud, title: "Topology", help: "Whether nodes have public addresses."},
	{step: networkingStep, field: "access.dns", kind: Choice, when: inCloud, title: "DNS", help: "The kind of DNS zone that holds the API's name."},
	{step: networkingStep, field: "access.dnsZone", when: hasDNS, title: "DNS zone", absent: "found by name", help: "That zone's name or id."},
	{step: networkingStep, field: "access.api", kind: Choice, when: hasDNS, title: "API through", help: "How the API is published."},
	{step: networkingStep, field: "access.loadBalancer", kind: Choice, when: hasLoadBalancer, title: "Load balancer", help: "Who can reach the API's load balancer."},
	{step: networkingStep, field: "access.apiFrom", when: inCloud, title: "API open to", help: "The ranges that may reach the API, such as your office: 203.0.113.0/24"},
	{step: networkingStep, field: "access.sshFrom", when: inCloud, title: "SSH open to", absent: "nobody", help: "The ranges that may reach SSH, such as your office: 203.0.113.0/24"},
	{step: networkingStep, field: "access.bastion", kind: Toggle, when: isPrivate, title: "Bastion host", help: "A jump host, by which to reach private nodes over SSH."},
	{step: networkingStep, field: "networking.kubeProxy", kind: Toggle, advanced: true, title: "Run kube-proxy", help: "Turn it off where the plugin does its work."},
	{step: networkingStep, field: "networking.clusterDomain", advanced: true, title: "Cluster domain", help: "The DNS suffix of Services."},

	{step: CIDRs, field: "cidrs.network", title: "Machines", absent: "not known", help: "The range that the machines live in, of which the other ranges must keep clear."},
	{step: CIDRs, field: "cidrs.pods", title: "Pods", absent: "from the network", help: "Each node gets a slice of this range for its pods. In dual stack, give one of each family."},
	{step: CIDRs, field: "cidrs.services", title: "Services", help: "The virtual addresses of Services. In dual stack, give one of each family."},
	{step: CIDRs, field: "cidrs.reserved", title: "Keep clear of", help: "Ranges of VPNs and peered networks, parted by commas."},
	{step: CIDRs, field: "cidrs.nodeMaskIPv4", advanced: true, when: lacksFamily(defaults.IPv6), title: "Node mask", help: "The prefix length of each node's slice of the IPv4 pod range. Longer means more nodes, with fewer pods each."},
	{step: CIDRs, field: "cidrs.nodeMaskIPv6", advanced: true, when: lacksFamily(defaults.IPv4), title: "IPv6 node mask", help: "The prefix length of each node's slice of the IPv6 pod range."},
	{step: CIDRs, field: "cidrs.clusterDNS", advanced: true, title: "DNS address", help: "The name server that pods are given."},

	{step: versionStep, field: versionField, kind: Search, offers: releases, title: "Kubernetes", help: "Pick a version, or type any patch release. Comparing one with yours shows what it adds, drops and breaks."},

	{step: poolsStep, field: "controlPlane.count", when: runsControlPlane, title: "Control-plane nodes", help: "One is enough to start. Three survive the loss of one."},
	{step: poolsStep, field: "controlPlane.endpoint", when: lacksAccess, title: "API endpoint", help: "The stable host, or host:port, of a load balancer in front of the control plane. Several nodes need it, now or later."},
	{step: poolsStep, field: "controlPlane.machineType", kind: Search, offers: machineTypes, when: makesMachines, title: "Control-plane machine", absent: "left open", help: "The machine type of the control plane. Pick one, or type any other."},
	{step: poolsStep, field: "controlPlane.advertiseAddress", advanced: true, title: "First node's IP", absent: "found on it", help: "The address that the first API server announces."},
	{step: poolsStep, field: "controlPlane.hosted", kind: Toggle, advanced: true, title: "Hosted control plane", help: "Someone else runs the control plane, so only nodes are configured."},
	{step: poolsStep, field: "etcd.servers", advanced: true, title: "Your own etcd", help: "The URLs of an etcd cluster that you run yourself, parted by commas."},
	{step: poolsStep, field: poolsField, kind: PoolList, title: "Node pools", help: "A pool is a group of like nodes, with its own labels, taints and kubelet settings."},

	{step: featuresStep, field: "features.audit", kind: Toggle, title: "Audit log", help: "Log API requests, with a policy that keeps secrets out of the log."},
	{step: featuresStep, field: "features.encryption", kind: Toggle, title: "Encrypt Secrets", help: "Encrypt Secrets in etcd. kubewiz writes no key: it prints the command that makes one on the node."},
	{step: featuresStep, field: "features.oidc.issuerURL", title: "OIDC issuer", absent: "off", help: "To let people sign in through an OpenID Connect provider, give its https URL."},
	{step: featuresStep, field: "features.oidc.clientID", when: hasOIDC, title: "Client ID", help: "The audience that tokens must name."},
	{step: featuresStep, field: "features.oidc.usernameClaim", advanced: true, when: hasOIDC, title: "User claim", help: "The claim that names the user."},
	{step: featuresStep, field: "features.oidc.usernamePrefix", advanced: true, when: hasOIDC, title: "User prefix", help: "Put before each user name. A hyphen means none."},
	{step: featuresStep, field: "features.oidc.groupsClaim", advanced: true, when: hasOIDC, title: "Groups claim", help: "The claim that lists the user's groups."},
	{step: featuresStep, field: "features.oidc.groupsPrefix", advanced: true, when: hasOIDC, title: "Groups prefix", help: "Put before each group. A hyphen means none."},
	{step: featuresStep, field: "features.hardening", kind: Choice, title: "Hardening", help: "Set the flags that a benchmark asks for, and report on each control. Flags alone do not make a cluster compliant."},
	{step: featuresStep, field: "features.secureKubelet", kind: Toggle, advanced: true, title: "Secure kubelet", help: "Turned off, anonymous requests reach the kubelet."},
	{step: featuresStep, field: "features.bootstrapTokens", kind: Toggle, advanced: true, title: "Bootstrap tokens", help: "Whether nodes may join with a token."},
	{step: featuresStep, field: "features.nvidiaDevicePlugin", kind: Toggle, advanced: true, title: "NVIDIA plugin", help: "Whether NVIDIA's device plugin serves GPU pools."},
}

// poolQuestions name their fields from the pool.
var poolQuestions = []spec{
	{step: poolsStep, field: "name", title: "Name", help: "Lower-case letters, digits and hyphens. It names the pool's folder."},
	{step: poolsStep, field: "os", kind: Choice, title: "System", help: "The nodes' operating system."},
	{step: poolsStep, field: "machineType", kind: Search, offers: machineTypes, when: inCloud, title: "Machine", absent: "left open", help: "Pick one, or type any other. A type with GPUs makes this a GPU pool."},
	{step: poolsStep, field: "min", title: "Fewest nodes", help: "What the pool starts with, and may shrink to."},
	{step: poolsStep, field: "max", title: "Most nodes", help: "What it may grow to. The address ranges must have room for them."},
	{step: poolsStep, field: "labels", title: "Labels", help: "What each node registers with: team=ml,tier=batch"},
	{step: poolsStep, field: "taints", title: "Taints", help: "To keep other pods away: nvidia.com/gpu=present:NoSchedule"},
	{step: poolsStep, field: "role", kind: Choice, advanced: true, title: "Role", help: "What the nodes are for."},
	{step: poolsStep, field: versionField, kind: Search, offers: releases, advanced: true, title: "Version", absent: "the cluster's", help: "The kubelet's version, which may lag the control plane's."},
	{step: poolsStep, field: "subnets", kind: Several, offers: subnets, advanced: true, when: inCloud, title: "Subnets", absent: "all", help: "The subnets that its nodes live in, all of one type."},
	{step: poolsStep, field: "zones", kind: Several, offers: clusterZones, advanced: true, when: inCloud, title: "Zones", absent: "its subnets'", help: "Zones besides those of its subnets."},
	{step: poolsStep, field: "tags", advanced: true, when: inCloud, title: "Tags", help: "Cloud tags of the pool's machines: Team=ml"},
}

// notes describe the options of a field.
var notes = map[string]map[string]string{
	"cloud.controller":    {"external": "the cloud's own controller", "in-tree": "built into older versions", "none": "treat it as bare machines"},
	"networking.ipFamily": {"ipv4": "IPv4 only", "ipv6": "IPv6 only", "dual": "IPv4 and IPv6"},
	"networking.topology": {"public": "on the internet", "private": "behind NAT"},
	"access.dns":          {"none": "by address alone", "public": "your public zone", "private": "an internal zone"},
	"access.loadBalancer": {"public": "from the internet", "internal": "from the network"},
	"features.hardening":  {"none": "the usual flags", "cis": "the CIS benchmark"},
	"role":                {"node": "runs workloads", "bastion": "a jump host", "apiserver": "more API servers"},
}

func inCloud(p *defaults.Plan) bool          { return p.Effective.Cloud.Provider != defaults.Metal }
func hasDNS(p *defaults.Plan) bool           { return inCloud(p) && p.Effective.Access.DNS != defaults.NoDNS }
func hasOIDC(p *defaults.Plan) bool          { return p.Effective.Features.OIDC.IssuerURL != "" }
func runsControlPlane(p *defaults.Plan) bool { return !p.Effective.ControlPlane.Hosted }
func lacksPolicy(p *defaults.Plan) bool {
	return p.Effective.Networking.Plugin.Traits().TakesPolicyEngine
}

// lacksAccess is true where the user, and not the installer, publishes the API.
func lacksAccess(p *defaults.Plan) bool { return !p.Writes("access") }

// makesMachines is true where the installer creates the control plane's machines.
func makesMachines(p *defaults.Plan) bool { return inCloud(p) && p.Writes("controlPlane.groups") }

func onCloud(provider defaults.Provider) func(*defaults.Plan) bool {
	return func(p *defaults.Plan) bool { return p.Effective.Cloud.Provider == provider }
}

func lacksFamily(family defaults.IPFamily) func(*defaults.Plan) bool {
	return func(p *defaults.Plan) bool { return p.Effective.Networking.IPFamily != family }
}

func hasLoadBalancer(p *defaults.Plan) bool {
	return inCloud(p) && p.Effective.Access.API == defaults.APIByLoadBalancer
}

func isPrivate(p *defaults.Plan) bool {
	return inCloud(p) && p.Effective.Networking.Topology == defaults.PrivateTopology
}

func release(minor int) string {
	return defaults.Version{Minor: minor, Patch: catalog.Patch(minor)}.String()
}

func releases(plan *defaults.Plan) []string {
	var list []string
	for oldest, minor := plan.Target.Minors(); minor >= oldest; minor-- {
		list = append(list, release(minor))
	}
	return list
}

func regions(plan *defaults.Plan) []string {
	return cloud.Regions(string(plan.Effective.Cloud.Provider))
}

func zones(plan *defaults.Plan) []string {
	return cloud.Zones(string(plan.Effective.Cloud.Provider), plan.Effective.Cloud.Region)
}

func clusterZones(plan *defaults.Plan) []string { return plan.Effective.Cloud.Zones }

func machineTypes(plan *defaults.Plan) []string {
	var names []string
	for _, machine := range cloud.MachineTypes(string(plan.Effective.Cloud.Provider)) {
		names = append(names, machine.Name)
	}
	return names
}

func note(plan *defaults.Plan, field, option string) string {
	switch field {
	case model.FieldTarget:
		return model.Target(option).Summary()
	case providerField:
		return cloud.ProviderNamed(option).Summary
	case pluginField:
		return cloud.PluginNamed(option).Summary
	case "machineType", "controlPlane.machineType":
		for _, machine := range cloud.MachineTypes(string(plan.Effective.Cloud.Provider)) {
			if machine.Name == option {
				return machine.Summary
			}
		}
	}
	return notes[field][option]
}

func subnets(plan *defaults.Plan) []string {
	var names []string
	for _, subnet := range plan.Addresses.Subnets {
		names = append(names, subnet.Name)
	}
	return slices.Compact(names)
}
