package cloud

import "slices"

// Provider is what sets one cloud apart.
type Provider struct {
	// Name is its word in a profile, Title its name in a sentence, and Summary its line in a list.
	Name, Title, Summary string

	// ControllerName is what its cloud controller takes as --cloud-provider. It is empty if there is no controller.
	ControllerName string
	// RoutesPods is true if that controller can make a route to each node's pod range.
	RoutesPods bool
	// LastInTree is the last minor with that controller built in, or 0 if none had it.
	LastInTree int

	// Network, PodsIPv6, ServicesIPv4 and ServicesIPv6 are its usual ranges, where it has any.
	Network, PodsIPv6, ServicesIPv4, ServicesIPv6 string
	// PrivateOnly is true where a network must be a private range.
	PrivateOnly bool
	// NeedsIPv4 is true where a network cannot be IPv6 alone.
	NeedsIPv4 bool
	// Regional is true where a subnet spans all the zones of its region.
	Regional bool
	// HasSubnets is true where a network is cut into subnets that have ranges of their own.
	HasSubnets bool
	// KeptAddresses is how many of a subnet's addresses no machine can have.
	KeptAddresses int
	// SmallestSubnet is the longest IPv4 prefix that a subnet may have.
	SmallestSubnet int
}

var providers = []Provider{
	{Name: "metal", Title: "bare metal", Summary: "your own machines", KeptAddresses: 2, SmallestSubnet: 30},
	{
		Name: "aws", Title: "AWS", Summary: "Amazon Web Services", ControllerName: "aws", RoutesPods: true, LastInTree: 26,
		Network: "172.20.0.0/16", HasSubnets: true, KeptAddresses: 5, SmallestSubnet: 28,
	},
	{
		Name: "gce", Title: "GCE", Summary: "Google Cloud", ControllerName: "gce", RoutesPods: true, LastInTree: 30,
		Regional: true, HasSubnets: true, KeptAddresses: 4, SmallestSubnet: 29,
	},
	{
		Name: "azure", Title: "Azure", Summary: "Microsoft Azure", ControllerName: "azure", RoutesPods: true, LastInTree: 29,
		Network: "10.240.0.0/16", PodsIPv6: "fc00::/48", ServicesIPv4: "10.0.0.0/16", ServicesIPv6: "fd00::/108",
		Regional: true, HasSubnets: true, KeptAddresses: 5, SmallestSubnet: 29,
	},
	{
		Name: "openstack", Title: "OpenStack", Summary: "any provider", ControllerName: "openstack", RoutesPods: true, LastInTree: 25,
		HasSubnets: true, KeptAddresses: 3, SmallestSubnet: 30,
	},
	{
		Name: "hetzner", Title: "Hetzner", Summary: "Hetzner Cloud", ControllerName: "hcloud", RoutesPods: true,
		PrivateOnly: true, KeptAddresses: 3, SmallestSubnet: 30,
	},
	{
		Name: "digitalocean", Title: "DigitalOcean", Summary: "Droplets", ControllerName: "digitalocean",
		PrivateOnly: true, NeedsIPv4: true, KeptAddresses: 3, SmallestSubnet: 28,
	},
}

// Providers lists the clouds, in the order in which they are offered.
func Providers() []Provider { return slices.Clone(providers) }

// ProviderNamed returns the zero value for an unknown name.
func ProviderNamed(name string) Provider {
	for i := range providers {
		if providers[i].Name == name {
			return providers[i]
		}
	}
	return Provider{}
}
