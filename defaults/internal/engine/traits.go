package engine

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Traits is what sets an installer apart, for the profile at hand. Shared code asks these, never which target it is.
type Traits struct {
	// Title is the installer's name in a sentence.
	Title string
	// Name and Plugin are what a new cluster starts from.
	Name   string
	Plugin model.Plugin

	Paths    Paths
	Ranges   Ranges
	Provides []Service
	Refuses  map[Ask]Refusal
	// Sections are those of the optional parts of a profile that it writes.
	Sections []string
	// Idle are other fields that mean nothing to it, so that nobody is asked for them. A pool's are spelt pools.FIELD.
	Idle []string

	// Packages are those of the Kubernetes project that its nodes need, beside the kubelet and kubectl.
	Packages []string

	// Unmanaged is true where no installer runs, so that the written files are all that a node gets.
	Unmanaged bool
	// SealedKernel is true where no pod may load a module or mount cgroups.
	SealedKernel bool
	// AnonymousProbes is true where the API server's health is probed without credentials.
	AnonymousProbes bool
	// WholeLists are the flags whose value it takes whole, where kubewiz would merge the items with the defaults.
	WholeLists []string
	// AddedFlags are those that only its own build of a component has.
	AddedFlags []string
}

// Paths is where an installer keeps its files on a node.
type Paths struct {
	// Certs is the folder of the cluster's ca.crt.
	Certs      string
	Kubeconfig func(model.ComponentName) string
	// Companion gives the place of a feature's file, which is named FEATURE/FILE.
	Companion func(name string) string
	// Encryption is the file with the key for Secrets, if the installer has a fixed place for it.
	Encryption string
	// Admin is the kubeconfig with all rights on a control-plane node, for kube-vip.
	Admin string
	// AuditLog is where its users keep the audit log, if not under /var/log/kubernetes.
	AuditLog string
}

// Ranges are an installer's own defaults and limits for addresses. A zero value leaves it to the cloud and to Kubernetes.
type Ranges struct {
	Network, PodsIPv4, PodsIPv6, ServicesIPv4, ServicesIPv6 string
	// PodsInUpperHalf gives pods the upper half of a default network.
	PodsInUpperHalf bool
	// NodeMaskIPv6 is the size of a node's IPv6 range, wherever the pod range allows it.
	NodeMaskIPv6 int

	// MinHostBits is the size of the smallest pod or Service range that it takes, and MaxServiceBits of the largest Service range.
	MinHostBits, MaxServiceBits int
	// LimitsMaskGap is true if it holds a node mask to 16 bits beyond the pod range in IPv4 too, even where no mask is used.
	LimitsMaskGap bool
	// OneMaskFlag is true if it has only node-cidr-mask-size, and passes that only when asked.
	OneMaskFlag bool
	// FixedDNS is true if its DNS Service is always at the tenth address.
	FixedDNS bool
	// RefusesOverlaps is true if it stops at pods or Services that overlap the machines.
	RefusesOverlaps bool
	// KeepsPods is true if it writes the pod range even when the controller manager's cluster-cidr is unset.
	KeepsPods bool
}

// Service is work that an installer may do itself, so that neither kubewiz nor the user has to.
type Service int

// The services.
const (
	// APIEndpoint: it gives the control plane one address.
	APIEndpoint Service = iota
	// APIServerNodes: it can make nodes that run only the API server.
	APIServerNodes
	// ClosedAPI: it turns anonymous requests off.
	ClosedAPI
	// CloudController: it installs the cloud's controller.
	CloudController
	// ContainerRuntime: it brings and configures the container runtime.
	ContainerRuntime
	// EncryptionKey: it makes the key that encrypts Secrets, and names its file to the API server.
	EncryptionKey
	// EtcdManager: it runs etcd through etcd-manager, and finds it whatever the flags say.
	EtcdManager
	// KubeletCertificates: it issues the kubelets' serving certificates.
	KubeletCertificates
	// LocalEtcd: it runs an etcd on the control plane, and passes that the flags of components.etcd.
	LocalEtcd
	// Machines: it makes and tunes the machines, and the cloud resources around them.
	Machines
	// NetworkPlugin: it installs the network plugin.
	NetworkPlugin
	// NodeAddresses: it tells each kubelet its addresses.
	NodeAddresses
	// NodeCredentials: its nodes join without bootstrap tokens.
	NodeCredentials
	// NodeLabels: it labels nodes from outside, so that the kubelet's limits on labels do not hold.
	NodeLabels
	// OperatingSystem: it is the nodes' whole system, so that no script prepares them.
	OperatingSystem
	// PodRanges: its own controller gives each node a pod range from the node's subnet.
	PodRanges
	// ProxyAddon: kube-proxy comes with the control plane, not with each node.
	ProxyAddon
	// Subnets: it makes subnets, so that every cluster has some.
	Subnets
)

// Provides reports whether the installer does that work itself.
func (f *Facts) Provides(service Service) bool { return slices.Contains(f.Traits.Provides, service) }

// The parts of a profile that only some installers write.
const (
	SectionAccess             = "access"
	SectionAdvertiseAddress   = model.FieldAdvertiseAddress
	SectionCloudAccount       = "cloud.azure"
	SectionCloudProject       = "cloud.project"
	SectionEtcdServers        = model.FieldEtcdServers
	SectionExternalNetwork    = "cloud.externalNetwork"
	SectionGroups             = "controlPlane.groups"
	SectionHosted             = "controlPlane.hosted"
	SectionK3sPassthrough     = "passthrough.k3s"
	SectionRKE2Passthrough    = "passthrough.rke2"
	SectionKindPassthrough    = "passthrough.kind"
	SectionKops               = "kops"
	SectionKopsPassthrough    = "passthrough.kops"
	SectionKubeadmPassthrough = "passthrough.kubeadm"
	SectionTalos              = "talos"
)

var optionalSections = []string{
	SectionAccess, SectionAdvertiseAddress, SectionCloudAccount, SectionCloudProject, SectionEtcdServers, SectionExternalNetwork,
	SectionGroups, SectionHosted, SectionKindPassthrough, SectionKops, SectionKopsPassthrough, SectionKubeadmPassthrough,
	SectionK3sPassthrough, SectionRKE2Passthrough,
	SectionTalos,
}

// writes reports whether the installer writes one of the optional sections.
func (f *Facts) writes(section string) bool { return slices.Contains(f.Traits.Sections, section) }

// UnwrittenSections lists the optional sections that the installer does not write.
func (f *Facts) UnwrittenSections() []string { return seq.Without(optionalSections, f.Traits.Sections) }
