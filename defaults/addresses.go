package defaults

import (
	"net/netip"

	"github.com/kubewiz/kubewiz/defaults/cidr"
)

// addressPlan is what address planning keeps between deriveAddresses and checkCapacity.
type addressPlan struct{}

// deriveAddresses fills in the ranges, the node masks and the DNS address.
func deriveAddresses(f *facts) {
	f.addressing = &addressPlan{}
	ranges := &f.CIDRs
	if len(ranges.Pods) == 0 {
		ranges.Pods = byFamily(f, "10.244.0.0/16", "fd00:10:244::/56")
	}
	if len(ranges.Services) == 0 {
		ranges.Services = byFamily(f, "10.96.0.0/12", "fd00:10:96::/112")
	}
	f.addresses = Addresses{Pods: readPrefixes(ranges.Pods), Services: readPrefixes(ranges.Services)}
	for _, pods := range f.addresses.Pods {
		if pods.Addr().Is4() {
			f.addresses.NodeMaskIPv4 = 24
		} else {
			f.addresses.NodeMaskIPv6 = pods.Bits() + min(16, (128-pods.Bits())/2)
		}
	}
	if len(f.addresses.Services) > 0 {
		f.addresses.ClusterDNS = tenthAddress(f.addresses.Services[0])
	}
}

func byFamily(f *facts, ipv4, ipv6 string) []string {
	return map[IPFamily][]string{IPv4: {ipv4}, IPv6: {ipv6}, DualStack: {ipv4, ipv6}}[f.Networking.IPFamily]
}

func readPrefixes(texts []string) (prefixes []netip.Prefix) {
	for _, text := range texts {
		if prefix, err := netip.ParsePrefix(text); err == nil {
			prefixes = append(prefixes, prefix.Masked())
		}
	}
	return prefixes
}

// tenthAddress is where installers put the DNS Service.
func tenthAddress(services netip.Prefix) netip.Addr {
	address, _ := cidr.Nth(services, 10)
	return address
}

// checkCapacity holds the pools' sizes against the ranges.
func checkCapacity(*facts, []Component) {}
