package address

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (

	// widestMaskGap is by how many bits a node's prefix may be longer than the pod range's.
	widestMaskGap = 16
	// widestVPCRange is the shortest prefix that AWS takes for one range of a VPC, and maxVPCRanges how many it takes unasked.
	widestVPCRange, maxVPCRanges = 16, 5
	// These Services have a fixed place in the Service range.
	apiServiceIndex = 1
	dnsServiceIndex = 10
)

// nodeLocalDNSIPv6 is where kOps runs its IPv6 DNS cache. The IPv4 one is link-local.
var nodeLocalDNSIPv6 = netip.MustParseAddr("fd00:90de:d95::1")

func (p *Plan) checkNetwork() {
	provider, first := p.f.Cloud.Provider, location{model.FieldNetwork, 0}
	cloud := provider.Traits()
	switch shared := p.f.Cloud.NetworkID != ""; {
	case len(p.network) == 0 && shared && cloud.HasSubnets && provider != model.GCE:
		p.warn(first, model.CodeNetworkMisfit, "the shared network's range is not known, so nothing is checked against it", "give its range")
	case len(p.network) > 0 && p.f.Refuses(engine.AskNetworkRange):
		why, fix := p.f.Refusal(engine.AskNetworkRange)
		p.fail(first, model.CodeNetworkMisfit, why, fix)
		if p.subnetsStandAlone() {
			clear(p.network)
		}
	case len(p.network) > 1 && p.f.Refuses(engine.AskSeveralNetworks):
		why, fix := p.f.Refusal(engine.AskSeveralNetworks)
		p.fail(first, model.CodeNetworkMisfit, why, fix)
	}
	for i, network := range p.network {
		switch at := (location{model.FieldNetwork, i}); {
		case !network.IsValid():
		case network.Addr().Is6():
			if p.f.Refuses(engine.AskIPv6Network) {
				why, fix := p.f.Refusal(engine.AskIPv6Network)
				p.fail(at, model.CodeCIDRFamily, fmt.Sprintf("%s is an IPv6 range, and %s", network, why), fix)
			}
		case cloud.PrivateOnly && !network.Addr().IsPrivate():
			p.fail(at, model.CodeNetworkMisfit, fmt.Sprintf("%s is not a private range, as networks on %s must be", network, cloud.Title), "")
		case provider == model.AWS && network.Bits() < widestVPCRange:
			p.warn(at, model.CodeCIDRSize, fmt.Sprintf("%s is larger than the /16 that AWS allows for one range of a VPC", network), "")
		}
	}
}

// maskOf returns the field that holds a family's node mask, and its place in a set of ranges.
func maskOf(c *model.CIDRs, family model.IPFamily) (string, **int) {
	if family == model.IPv6 {
		return model.FieldMaskIPv6, &c.NodeMaskIPv6
	}
	return model.FieldMaskIPv4, &c.NodeMaskIPv4
}

func (p *Plan) planMasks() {
	for _, family := range []model.IPFamily{model.IPv4, model.IPv6} {
		field, mask := maskOf(&p.filled, family)
		pods, entry := firstOf(family, p.pods)
		switch {
		case p.f.Networking.Plugin == model.AzureCNI:
			if *mask != nil {
				*mask = nil
				p.warn(location{field, 0}, model.CodeUnusedSetting, "azure-cni gives nodes no ranges of their own, so this mask is not used", "remove it")
			}
			if pods.IsValid() && p.f.Traits.Ranges.LimitsMaskGap {
				p.checkMask(pods, map[model.IPFamily]int{model.IPv4: usualMaskIPv4, model.IPv6: 64}[family], location{model.FieldPods, entry}, location{model.FieldPods, entry})
			}
		case pods.IsValid() && *mask == nil:
			*mask = new(p.usualMask(pods))
			p.checkMask(pods, **mask, location{model.FieldPods, entry}, location{model.FieldPods, entry})
		case pods.IsValid():
			p.checkMask(pods, **mask, location{model.FieldPods, entry}, location{field, 0})
		case *mask != nil && (p.f.Provides(engine.PodRanges) || !slices.Contains(p.families, family)):
			*mask = nil
			p.warn(location{field, 0}, model.CodeUnusedSetting, "the cluster has no "+family.Title()+" pod range, so this mask is not used", "remove it")
		}
	}
}

// checkMask blames the mask only where it was chosen and no pod range of the usual size would suit it.
func (p *Plan) checkMask(pods netip.Prefix, mask int, atPods, atMask location) {
	family, limits, width := familyOf(pods), &p.f.Traits.Ranges, pods.Addr().BitLen()
	switch gap := mask - pods.Bits(); {
	case mask < 1 || mask > width:
		p.fail(atMask, model.CodeNodeMask, fmt.Sprintf("%d is no %s prefix length: those run from 1 to %d", mask, family.Title(), width), "")
	case gap < 0:
		if mask <= p.usualPods(family).Bits() {
			atPods = atMask
		}
		p.fail(atPods, model.CodeNodeMask, fmt.Sprintf("each node is to get a /%d, which is more than the whole pod range %s", mask, pods), "")
	case gap > widestMaskGap && (family == model.IPv6 || limits.LimitsMaskGap):
		p.fail(atMask, model.CodeNodeMask, fmt.Sprintf("a /%d for each node is %d bits longer than %s, and at most %d are allowed", mask, gap, pods, widestMaskGap), "")
	case width-pods.Bits() < limits.MinHostBits:
		p.fail(atPods, model.CodeCIDRSize, fmt.Sprintf("%s is too small: %s takes a /%d at least", pods, p.f.Traits.Title, width-limits.MinHostBits), "")
	default:
		p.masks[family] = mask
	}
}

func (p *Plan) planServices() {
	for i, services := range p.services {
		if services.IsValid() {
			p.checkServiceSize(location{model.FieldServices, i}, services)
		}
	}
	primary, entry := firstOf(p.families[0], p.services)
	tenth := TenthAddress(primary)
	switch {
	case p.chosen.ClusterDNS != "":
		p.readDNS(tenth)
	case tenth.IsValid():
		p.dns, p.filled.ClusterDNS = tenth, tenth.String()
	case primary.IsValid():
		p.fail(location{model.FieldServices, entry}, model.CodeClusterDNS, fmt.Sprintf("%s has no tenth address, which DNS takes", primary), "")
	}
}

// TenthAddress is where installers put the DNS Service. It is invalid if the range has none.
func TenthAddress(services netip.Prefix) netip.Addr {
	address, _ := cidr.Nth(services, dnsServiceIndex)
	return address
}

func (p *Plan) checkServiceSize(at location, services netip.Prefix) {
	width, minor := services.Addr().BitLen(), p.f.Version.Minor
	largest, smallest, judge := width-20, width-3, fmt.Sprintf("Kubernetes 1.%d", minor)
	switch own := &p.f.Traits.Ranges; {
	case own.MaxServiceBits > 0:
		largest, smallest, judge = width-own.MaxServiceBits, min(smallest, width-own.MinHostBits), p.f.Traits.Title
	case minor >= 33 && engine.ChosenGate(p.f.Components.APIServer, "DisableAllocatorDualWrite", minor >= 34):
		// The API server starts with an IPv6 range beyond a /64, but never creates its own Service.
		largest = max(2, width-64)
	}
	switch {
	case services.Bits() < largest:
		p.fail(at, model.CodeCIDRSize, fmt.Sprintf("%s is too large: %s takes a /%d at most", services, judge, largest), "")
	case services.Bits() > smallest:
		p.fail(at, model.CodeCIDRSize, fmt.Sprintf("%s is too small: %s takes a /%d at least", services, judge, smallest), "")
	}
}

// readDNS checks the chosen DNS address. The usual one is invalid where the Service range is at fault.
func (p *Plan) readDNS(usual netip.Addr) {
	at := location{model.FieldClusterDNS, 0}
	dns, err := netip.ParseAddr(strings.TrimSpace(p.chosen.ClusterDNS))
	if err != nil || dns.Zone() != "" || dns.Is4In6() {
		p.fail(at, model.CodeBadCIDR, fmt.Sprintf("%.50q is not an address", p.chosen.ClusterDNS), "")
		return
	}
	p.dns, p.filled.ClusterDNS = dns, dns.String()
	holder := slices.IndexFunc(p.services, func(services netip.Prefix) bool { return services.Contains(dns) })
	if holder < 0 {
		if services := usable(p.services); len(services) == len(p.services) && !dns.IsLinkLocalUnicast() && dns != nodeLocalDNSIPv6 {
			p.fail(at, model.CodeClusterDNS, fmt.Sprintf("%s lies outside the Service range %s", dns, services[0]), "")
		}
		return
	}
	services := p.services[holder]
	switch api, _ := cidr.Nth(services, apiServiceIndex); {
	case dns == api:
		p.fail(at, model.CodeClusterDNS, fmt.Sprintf("%s is the address of the API's own Service", dns), "")
	case dns == services.Addr() || dns.Is4() && dns == cidr.Last(services):
		p.fail(at, model.CodeClusterDNS, fmt.Sprintf("%s is an end of %s, which no Service can have", dns, services), "")
	case p.f.Traits.Ranges.FixedDNS && usual.IsValid() && dns != usual:
		p.warn(at, model.CodeClusterDNS, fmt.Sprintf("%s puts its DNS Service at %s, so nothing answers at %s", p.f.Traits.Title, usual, dns), "run a DNS Service there yourself")
	}
}
