package address

import (
	"cmp"
	"net/netip"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// usualNetwork is empty where the machines' addresses cannot be known, as in a shared network.
func (p *Plan) usualNetwork() []string {
	switch own := p.f.Traits.Ranges.Network; {
	case p.f.Cloud.NetworkID != "":
		return nil
	case own == "" && p.f.Cloud.Provider == model.Azure && p.f.Networking.Plugin == model.AzureCNI:
		// Machines share the pods' range.
		for _, text := range p.chosen.Pods {
			if prefix, err := netip.ParsePrefix(text); err == nil && prefix.Addr().Is4() {
				return []string{prefix.Masked().String()}
			}
		}
		return []string{azureCNIRange}
	default:
		return seq.Distinct([]string{cmp.Or(own, p.f.Cloud.Provider.Traits().Network)})
	}
}

const azureCNIRange = "10.240.0.0/12"

func (p *Plan) usualPods(family model.IPFamily) netip.Prefix {
	own, plugin := &p.f.Traits.Ranges, p.f.Networking.Plugin
	network, _ := firstOf(model.IPv4, p.network)
	switch {
	case family == model.IPv6:
		return netip.MustParsePrefix(cmp.Or(own.PodsIPv6, p.f.Cloud.Provider.Traits().PodsIPv6, "fd00:10:244::/56"))
	case own.PodsInUpperHalf && len(p.chosen.Network) == 0 && network.IsValid():
		upperHalf, _ := cidr.Block(network, network.Bits()+1, 1)
		return upperHalf
	case own.PodsIPv4 != "":
		return netip.MustParsePrefix(own.PodsIPv4)
	case plugin == model.AzureCNI && network.IsValid() && network.Bits() >= 8 && network.Bits() <= usualMaskIPv4:
		return network
	case plugin == model.AzureCNI:
		return netip.MustParsePrefix(azureCNIRange)
	}
	return netip.MustParsePrefix("10.244.0.0/16")
}

func (p *Plan) usualServices(family model.IPFamily) netip.Prefix {
	own, cloud := &p.f.Traits.Ranges, p.f.Cloud.Provider.Traits()
	if family == model.IPv6 {
		return netip.MustParsePrefix(cmp.Or(own.ServicesIPv6, cloud.ServicesIPv6, "fd00:10:96::/112"))
	}
	return netip.MustParsePrefix(cmp.Or(own.ServicesIPv4, cloud.ServicesIPv4, "10.96.0.0/12"))
}

const usualMaskIPv4 = 24

// usualMask is the prefix length of a node's part of a pod range.
func (p *Plan) usualMask(pods netip.Prefix) int {
	if pods.Addr().Is4() {
		return usualMaskIPv4
	}
	if own := p.f.Traits.Ranges.NodeMaskIPv6; pods.Bits() < own && own-pods.Bits() <= widestMaskGap {
		return own
	}
	return pods.Bits() + min(widestMaskGap, (128-pods.Bits())/2)
}
