package defaults

import (
	"net/netip"

	"github.com/kubewiz/kubewiz/defaults/cidr"
)

// usualNetwork is empty where the machines' addresses cannot be known, as in a shared network.
func (p *addressPlan) usualNetwork() []string {
	provider, kops := p.f.Cloud.Provider, p.f.Target == KopsTarget
	switch {
	case p.f.Cloud.NetworkID != "":
		return nil
	case provider == AWS:
		return []string{"172.20.0.0/16"}
	case kops && (provider == Azure || provider == OpenStack || provider == Hetzner):
		return []string{"10.0.0.0/16"}
	case provider == Azure && p.f.Networking.Plugin == AzureCNI:
		// Machines share the pods' range.
		for _, text := range p.chosen.Pods {
			if prefix, err := netip.ParsePrefix(text); err == nil && prefix.Addr().Is4() {
				return []string{prefix.Masked().String()}
			}
		}
		return []string{"10.240.0.0/12"}
	case provider == Azure:
		return []string{"10.240.0.0/16"}
	}
	return nil
}

func (p *addressPlan) usualPods(family IPFamily) netip.Prefix {
	plugin, kops := p.f.Networking.Plugin, p.f.Target == KopsTarget
	network, _ := firstOf(IPv4, p.network)
	switch {
	case family == IPv6 && p.f.Cloud.Provider == Azure:
		return netip.MustParsePrefix("fc00::/48")
	case family == IPv6:
		return netip.MustParsePrefix("fd00:10:244::/56")
	case kops && p.f.ipAliases():
		return netip.MustParsePrefix("10.4.0.0/14")
	case kops && plugin == AWSVPC && len(p.chosen.Network) == 0 && network.IsValid():
		upperHalf, _ := cidr.Block(network, network.Bits()+1, 1)
		return upperHalf
	case kops:
		return netip.MustParsePrefix("100.96.0.0/11")
	case plugin == AzureCNI && network.IsValid() && network.Bits() >= 8 && network.Bits() <= usualMaskIPv4:
		return network
	case plugin == AzureCNI:
		return netip.MustParsePrefix("10.240.0.0/12")
	}
	return netip.MustParsePrefix("10.244.0.0/16")
}

func (p *addressPlan) usualServices(family IPFamily) netip.Prefix {
	ipv4, ipv6 := "10.96.0.0/12", "fd00:10:96::/112"
	switch kops := p.f.Target == KopsTarget; {
	case kops && p.f.ipAliases():
		ipv4 = "10.1.0.0/16"
	case kops:
		ipv4, ipv6 = "100.64.0.0/13", "fd00:5e4f:ce::/108"
	case p.f.Cloud.Provider == Azure:
		ipv4, ipv6 = "10.0.0.0/16", "fd00::/108"
	}
	if family == IPv6 {
		return netip.MustParsePrefix(ipv6)
	}
	return netip.MustParsePrefix(ipv4)
}

const usualMaskIPv4 = 24

// usualMask is the prefix length of a node's part of a pod range.
func usualMask(pods netip.Prefix) int {
	if pods.Addr().Is4() {
		return usualMaskIPv4
	}
	return pods.Bits() + min(widestMaskGap, (128-pods.Bits())/2)
}
