package model

import (
	"net/netip"

	"github.com/kubewiz/kubewiz/defaults/cidr"
)

// Addresses is the address plan. It holds the ranges that could be read, without host bits.
type Addresses struct {
	Network  []netip.Prefix `json:"network"`
	Pods     []netip.Prefix `json:"pods"`
	Services []netip.Prefix `json:"services"`
	Reserved []netip.Prefix `json:"reserved,omitempty"`
	// LoadBalancers are the addresses for Services of type LoadBalancer.
	LoadBalancers []cidr.Span `json:"loadBalancers,omitempty"`
	ClusterDNS    netip.Addr  `json:"clusterDNS"`
	Subnets       []Subnet    `json:"subnets"`
	// NodeMaskIPv4 and NodeMaskIPv6 are 0 where there is no pod range of that family.
	NodeMaskIPv4 int `json:"nodeMaskIPv4,omitempty"`
	NodeMaskIPv6 int `json:"nodeMaskIPv6,omitempty"`
	// MaxNodes is how many nodes the ranges hold, or 0 if they set no known limit.
	MaxNodes int `json:"maxNodes"`
	// PodsInSubnets is true where pods take their addresses from the machines' subnets.
	PodsInSubnets bool      `json:"podsInSubnets,omitempty"`
	Overlaps      []Overlap `json:"overlaps,omitempty"`
	Capacity      Capacity  `json:"capacity"`
	// PodsUnwritten is true where the pod range is a default that reaches no file.
	PodsUnwritten bool `json:"-"`
}

// RangeKind is what a range of addresses is for.
type RangeKind string

// The kinds of range.
const (
	NetworkRange  RangeKind = "network"
	SubnetRange   RangeKind = "subnet"
	PodRange      RangeKind = "pods"
	ServiceRange  RangeKind = "services"
	ReservedRange RangeKind = "reserved"
	// LoadBalancerRange stands for a span, by the smallest range that holds it.
	LoadBalancerRange RangeKind = "load balancers"
)

// Range is a range of addresses and its use.
type Range struct {
	Kind RangeKind    `json:"kind"`
	CIDR netip.Prefix `json:"cidr"`
}

// Overlap is two ranges that share addresses and must not.
type Overlap [2]Range

// Capacity sets what the pools need against what the ranges hold.
type Capacity struct {
	Nodes Gauge `json:"nodes"`
	// PodsPerNode is about the pool that is shortest of room.
	PodsPerNode Gauge `json:"podsPerNode"`
	// Services needs only the two that every cluster has: the API and DNS.
	Services Gauge `json:"services"`
}

// Gauge is a demand beside its limit.
type Gauge struct {
	Need int `json:"need"`
	// Room stops at cidr.Many. It means nothing unless there is a Limit.
	Room int `json:"room"`
	// Limit says in a few words what sets the room. It is empty where nothing known does.
	Limit string `json:"limit,omitempty"`
}

// Resource is something in the cloud that the cluster needs, with its name and tags.
type Resource struct {
	Kind string            `json:"kind"`
	Name string            `json:"name"`
	Tags map[string]string `json:"tags"`
}
