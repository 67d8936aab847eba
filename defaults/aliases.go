package defaults

import "github.com/kubewiz/kubewiz/defaults/model"

// These names were released from this package, and stay. Package model describes them, and holds all later ones.

//revive:disable:exported

type (
	APIAccess         = model.APIAccess
	Access            = model.Access
	Addresses         = model.Addresses
	AzureAccount      = model.AzureAccount
	CIDRs             = model.CIDRs
	Capacity          = model.Capacity
	Cloud             = model.Cloud
	CloudController   = model.CloudController
	Code              = model.Code
	Component         = model.Component
	ComponentName     = model.ComponentName
	Components        = model.Components
	Control           = model.Control
	ControlPlane      = model.ControlPlane
	ControlPlaneGroup = model.ControlPlaneGroup
	ControlStatus     = model.ControlStatus
	DNSType           = model.DNSType
	Diagnostic        = model.Diagnostic
	Draft             = model.Draft
	Etcd              = model.Etcd
	Facts             = model.Facts
	Features          = model.Features
	File              = model.File
	FlagValue         = model.FlagValue
	Gauge             = model.Gauge
	Hardening         = model.Hardening
	IPFamily          = model.IPFamily
	Kops              = model.Kops
	KopsField         = model.KopsField
	LoadBalancerType  = model.LoadBalancerType
	Mount             = model.Mount
	Networking        = model.Networking
	OIDC              = model.OIDC
	OS                = model.OS
	Overlap           = model.Overlap
	Overrides         = model.Overrides
	Passthrough       = model.Passthrough
	Plan              = model.Plan
	Plugin            = model.Plugin
	Policy            = model.Policy
	Pool              = model.Pool
	Profile           = model.Profile
	Provider          = model.Provider
	Range             = model.Range
	RangeKind         = model.RangeKind
	Resource          = model.Resource
	Role              = model.Role
	Setting           = model.Setting
	Severity          = model.Severity
	Source            = model.Source
	Subnet            = model.Subnet
	SubnetType        = model.SubnetType
	Target            = model.Target
	Topology          = model.Topology
	Tree              = model.Tree
	Version           = model.Version
	Via               = model.Via
)

const (
	Metal                  = model.Metal
	AWS                    = model.AWS
	GCE                    = model.GCE
	Azure                  = model.Azure
	OpenStack              = model.OpenStack
	Hetzner                = model.Hetzner
	DigitalOcean           = model.DigitalOcean
	ExternalController     = model.ExternalController
	InTreeController       = model.InTreeController
	NoController           = model.NoController
	Calico                 = model.Calico
	Cilium                 = model.Cilium
	CiliumENI              = model.CiliumENI
	Flannel                = model.Flannel
	Kindnet                = model.Kindnet
	KubeRouter             = model.KubeRouter
	Kubenet                = model.Kubenet
	Kopeio                 = model.Kopeio
	AWSVPC                 = model.AWSVPC
	GCEAlias               = model.GCEAlias
	AzureCNI               = model.AzureCNI
	OwnCNI                 = model.OwnCNI
	ExternalNetwork        = model.ExternalNetwork
	NoPolicy               = model.NoPolicy
	CalicoPolicy           = model.CalicoPolicy
	AzurePolicy            = model.AzurePolicy
	IPv4                   = model.IPv4
	IPv6                   = model.IPv6
	DualStack              = model.DualStack
	PublicTopology         = model.PublicTopology
	PrivateTopology        = model.PrivateTopology
	PublicSubnet           = model.PublicSubnet
	PrivateSubnet          = model.PrivateSubnet
	UtilitySubnet          = model.UtilitySubnet
	DualStackSubnet        = model.DualStackSubnet
	NodeRole               = model.NodeRole
	BastionRole            = model.BastionRole
	APIServerRole          = model.APIServerRole
	Linux                  = model.Linux
	Windows                = model.Windows
	NoHardening            = model.NoHardening
	CIS                    = model.CIS
	APIServer              = model.APIServer
	ControllerManager      = model.ControllerManager
	Scheduler              = model.Scheduler
	Kubelet                = model.Kubelet
	Proxy                  = model.Proxy
	CloudControllerManager = model.CloudControllerManager
	EtcdComponent          = model.EtcdComponent
	Error                  = model.Error
	Warning                = model.Warning
	Note                   = model.Note
	ViaFlag                = model.ViaFlag
	ViaFile                = model.ViaFile
	FromInstaller          = model.FromInstaller
	FromRule               = model.FromRule
	FromFeature            = model.FromFeature
	FromUser               = model.FromUser
	Enforced               = model.Enforced
	Met                    = model.Met
	Unmet                  = model.Unmet
	Manual                 = model.Manual
	NetworkRange           = model.NetworkRange
	SubnetRange            = model.SubnetRange
	PodRange               = model.PodRange
	ServiceRange           = model.ServiceRange
	ReservedRange          = model.ReservedRange
	APIVersion             = model.APIVersion
	ControlPlanePool       = model.ControlPlanePool
	APIByLoadBalancer      = model.APIByLoadBalancer
	APIByDNS               = model.APIByDNS
	PublicLoadBalancer     = model.PublicLoadBalancer
	InternalLoadBalancer   = model.InternalLoadBalancer
	NoDNS                  = model.NoDNS
	PublicDNS              = model.PublicDNS
	PrivateDNS             = model.PrivateDNS
	Kubeadm                = model.Kubeadm
	KopsTarget             = model.KopsTarget
	Plain                  = model.Plain
)

// ParseVersion is model.ParseVersion.
func ParseVersion(text string) (Version, error) { return model.ParseVersion(text) }
