package model

import (
	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
)

// Provider is a cloud, or the lack of one.
type Provider string

// The clouds.
const (
	Metal        Provider = "metal"
	AWS          Provider = "aws"
	GCE          Provider = "gce"
	Azure        Provider = "azure"
	OpenStack    Provider = "openstack"
	Hetzner      Provider = "hetzner"
	DigitalOcean Provider = "digitalocean"
)

// Choices lists the allowed values.
func (Provider) Choices() []string {
	return seq.Map(cloud.Providers(), func(row cloud.Provider) string { return row.Name })
}

// Traits returns the cloud's row in the table of clouds.
func (p Provider) Traits() cloud.Provider { return cloud.ProviderNamed(string(p)) }

// CloudController is what ties nodes to the cloud.
type CloudController string

// The cloud controllers.
const (
	ExternalController CloudController = "external"
	InTreeController   CloudController = "in-tree"
	NoController       CloudController = "none"
)

// Choices lists the allowed values.
func (CloudController) Choices() []string {
	return seq.Strings(ExternalController, InTreeController, NoController)
}

// Plugin is a pod network.
type Plugin string

// The network plugins.
const (
	Calico          Plugin = "calico"
	Canal           Plugin = "canal"
	Cilium          Plugin = "cilium"
	CiliumENI       Plugin = "cilium-eni"
	Flannel         Plugin = "flannel"
	Kindnet         Plugin = "kindnet"
	KubeRouter      Plugin = "kube-router"
	Kubenet         Plugin = "kubenet"
	Kopeio          Plugin = "kopeio"
	AWSVPC          Plugin = "aws-vpc"
	GCEAlias        Plugin = "gce-alias"
	AzureCNI        Plugin = "azure-cni"
	OwnCNI          Plugin = "cni"
	ExternalNetwork Plugin = "external"
)

// Choices lists the allowed values.
func (Plugin) Choices() []string {
	return seq.Map(cloud.Plugins(), func(row cloud.Plugin) string { return row.Name })
}

// Traits returns the plugin's row in the table of network plugins.
func (p Plugin) Traits() cloud.Plugin { return cloud.PluginNamed(string(p)) }

// Policy is a network policy engine for plugins that have none.
type Policy string

// The policy engines.
const (
	NoPolicy     Policy = "none"
	CalicoPolicy Policy = "calico"
	AzurePolicy  Policy = "azure"
)

// Choices lists the allowed values.
func (Policy) Choices() []string { return seq.Strings(NoPolicy, CalicoPolicy, AzurePolicy) }

// IPFamily is the address families of pods and services.
type IPFamily string

// The families.
const (
	IPv4      IPFamily = "ipv4"
	IPv6      IPFamily = "ipv6"
	DualStack IPFamily = "dual"
)

// Choices lists the allowed values.
func (IPFamily) Choices() []string { return seq.Strings(IPv4, IPv6, DualStack) }

// Topology is whether nodes have public addresses.
type Topology string

// The topologies.
const (
	PublicTopology  Topology = "public"
	PrivateTopology Topology = "private"
)

// Choices lists the allowed values.
func (Topology) Choices() []string { return seq.Strings(PublicTopology, PrivateTopology) }

// SubnetType is who can reach a subnet. Utility subnets hold the gateways and load balancers of private ones.
type SubnetType string

// The subnet types.
const (
	PublicSubnet    SubnetType = "public"
	PrivateSubnet   SubnetType = "private"
	UtilitySubnet   SubnetType = "utility"
	DualStackSubnet SubnetType = "dual-stack"
)

// Choices lists the allowed values.
func (SubnetType) Choices() []string {
	return seq.Strings(PublicSubnet, PrivateSubnet, UtilitySubnet, DualStackSubnet)
}

// Role is what a pool's nodes are for.
type Role string

// The roles of a pool.
const (
	NodeRole      Role = "node"
	BastionRole   Role = "bastion"
	APIServerRole Role = "apiserver"
)

// Choices lists the allowed values.
func (Role) Choices() []string { return seq.Strings(NodeRole, BastionRole, APIServerRole) }

// OS is a node's operating system.
type OS string

// The operating systems.
const (
	Linux   OS = "linux"
	Windows OS = "windows"
)

// Choices lists the allowed values.
func (OS) Choices() []string { return seq.Strings(Linux, Windows) }

// Hardening is a security benchmark.
type Hardening string

// The benchmarks.
const (
	NoHardening Hardening = "none"
	CIS         Hardening = "cis"
)

// Choices lists the allowed values.
func (Hardening) Choices() []string { return seq.Strings(NoHardening, CIS) }

// ComponentName is a program of a cluster.
type ComponentName string

// The components, in the order of a plan.
const (
	APIServer              ComponentName = "kube-apiserver"
	ControllerManager      ComponentName = "kube-controller-manager"
	Scheduler              ComponentName = "kube-scheduler"
	Kubelet                ComponentName = "kubelet"
	Proxy                  ComponentName = "kube-proxy"
	CloudControllerManager ComponentName = "cloud-controller-manager"
	EtcdComponent          ComponentName = "etcd"
)

// Choices lists the allowed values.
func (ComponentName) Choices() []string {
	return seq.Strings(APIServer, ControllerManager, Scheduler, Kubelet, Proxy, CloudControllerManager, EtcdComponent)
}

// Title is the family as a sentence names it.
func (f IPFamily) Title() string {
	switch f {
	case IPv6:
		return "IPv6"
	case DualStack:
		return "dual-stack"
	default:
		return "IPv4"
	}
}

// ConfigKind is the kind of the component's config file, or empty if it has none.
func (n ComponentName) ConfigKind() string {
	switch n {
	case Kubelet:
		return "KubeletConfiguration"
	case Scheduler:
		return "KubeSchedulerConfiguration"
	case Proxy:
		return "KubeProxyConfiguration"
	}
	return ""
}
