package defaults

import "net/netip"

// Addresses is the address plan. It holds the ranges that could be read, without host bits.
type Addresses struct {
	Network    []netip.Prefix `json:"network"`
	Pods       []netip.Prefix `json:"pods"`
	Services   []netip.Prefix `json:"services"`
	Reserved   []netip.Prefix `json:"reserved,omitempty"`
	ClusterDNS netip.Addr     `json:"clusterDNS"`
	Subnets    []Subnet       `json:"subnets"`
	// NodeMaskIPv4 and NodeMaskIPv6 are 0 where there is no pod range of that family.
	NodeMaskIPv4 int `json:"nodeMaskIPv4,omitempty"`
	NodeMaskIPv6 int `json:"nodeMaskIPv6,omitempty"`
	// MaxNodes is how many nodes the ranges hold, or 0 if they set no known limit.
	MaxNodes int `json:"maxNodes"`
}

// Resource is something in the cloud that the cluster needs, with its name and tags.
type Resource struct {
	Kind string            `json:"kind"`
	Name string            `json:"name"`
	Tags map[string]string `json:"tags"`
}
