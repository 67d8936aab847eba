package defaults

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/cidr"
)

var (
	dockerBridge = netip.MustParsePrefix("172.17.0.0/16")
	// specialRanges cannot be given to machines, pods or Services.
	specialRanges = mustRanges("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16", "224.0.0.0/4", "::/96", "fe80::/10", "ff00::/8")
	// privateRanges are not routed on the internet.
	privateRanges = mustRanges("10.0.0.0/8", "100.64.0.0/10", "172.16.0.0/12", "192.168.0.0/16", "198.18.0.0/15", "240.0.0.0/4", "fc00::/7")
)

// placed is a range and the place in the profile that sets it.
type placed struct {
	Range
	at spot
}

// findOverlaps blames the range that is easier to move: pods and Services before machines, and reserved ones never.
func (p *addressPlan) findOverlaps() {
	network, reserved := place(NetworkRange, fieldNetwork, p.network), place(ReservedRange, fieldReserved, p.reserved)
	pods, services := place(PodRange, fieldPods, p.pods), place(ServiceRange, fieldServices, p.services)
	if p.podsUnwritten() {
		pods = nil
	}
	// A subnet inside the network is answered for by the network.
	var subnets, strays []placed
	for i, subnet := range p.subnets {
		subnets = append(subnets, placed{Range{SubnetRange, subnet}, p.subnetSpot(i)})
		if !within(p.network, subnet) {
			strays = append(strays, subnets[i])
		}
	}
	machines := slices.Concat(network, strays)

	for _, list := range [][]placed{network, subnets} {
		for i := range list {
			p.keepApart(list[i:i+1], list[:i], p.f.Cloud.Provider != Metal)
		}
	}
	refused := p.f.Traits.Ranges.RefusesOverlaps
	switch plugin := p.f.Networking.Plugin; {
	case refused && plugin == CiliumENI:
		p.keepApart(pods, subnets, true)
	case !podsInSubnets(p.f):
		p.keepApart(pods, machines, refused)
	}
	for i := range services {
		p.keepApart(services[i:i+1], machines, refused && slices.ContainsFunc(p.subnets, services[i].CIDR.Overlaps))
	}
	if len(p.chosen.Pods) == 0 && (len(p.chosen.Services) > 0 || podsInSubnets(p.f)) {
		p.keepApart(services, pods, false)
	} else {
		p.keepApart(pods, services, false)
	}
	// A default pod range that is part of the network moves with it.
	movable := slices.DeleteFunc(slices.Clone(pods), func(r placed) bool {
		return len(p.chosen.Pods) == 0 && podsInSubnets(p.f) && within(p.network, r.CIDR)
	})
	for _, r := range slices.Concat(machines, movable, services) {
		p.keepApart([]placed{r}, reserved, false)
		p.checkSurroundings(r)
	}
}

func place(kind RangeKind, field string, ranges []netip.Prefix) []placed {
	list := make([]placed, len(ranges))
	for i, prefix := range ranges {
		list[i] = placed{Range{kind, prefix}, spot{field, i}}
	}
	return list
}

// keepApart reports each of the blamed ranges that overlaps some of the others, and names the first of those.
func (p *addressPlan) keepApart(blamed, others []placed, refused bool) {
	code := codeCIDROverlap
	if refused {
		code = codeCIDROverlapRefused
	}
	for _, r := range blamed {
		reported := false
		for _, other := range others {
			if !r.CIDR.Overlaps(other.CIDR) {
				continue
			}
			if !reported {
				p.refuse(r.at, code, fmt.Sprintf("%s overlaps %s", r.describe(), other.describe()), "")
			}
			if !reported || len(p.overlaps) < maxRanges {
				p.overlaps = append(p.overlaps, Overlap{r.Range, other.Range})
			}
			reported = true
		}
	}
}

// checkSurroundings holds a range against the addresses that are in use outside any profile.
func (p *addressPlan) checkSurroundings(r placed) {
	virtual := r.Kind == ServiceRange || r.Kind == PodRange && !podsInSubnets(p.f)
	switch special := slices.IndexFunc(specialRanges, r.CIDR.Overlaps); {
	case !r.CIDR.IsValid():
	case special >= 0:
		p.refuse(r.at, codeSpecialCIDR, fmt.Sprintf("%s overlaps %s, which is set aside for special uses", r.describe(), specialRanges[special]), "")
	case r.CIDR.Overlaps(dockerBridge):
		p.doubt(r.at, codeDockerBridge, fmt.Sprintf("%s overlaps Docker's bridge %s, so a machine that runs Docker cannot reach all of it", r.describe(), dockerBridge),
			"move the bridge with Docker's bip setting")
	case virtual && r.CIDR.Addr().Is4() && !within(privateRanges, r.CIDR):
		p.doubt(r.at, codePublicCIDR, fmt.Sprintf("%s holds public addresses, which pods could then not reach on the internet", r.describe()), "")
	}
}

func (r Range) describe() string {
	switch r.Kind {
	case PodRange:
		return "the pod range " + r.CIDR.String()
	case ServiceRange:
		return "the Service range " + r.CIDR.String()
	case ReservedRange:
		return "the reserved range " + r.CIDR.String()
	default:
		return "the " + string(r.Kind) + " " + r.CIDR.String()
	}
}

// within reports whether one of the ranges holds all of inner.
func within(ranges []netip.Prefix, inner netip.Prefix) bool {
	return slices.ContainsFunc(ranges, func(outer netip.Prefix) bool { return cidr.Contains(outer, inner) })
}

func mustRanges(texts ...string) []netip.Prefix { return mapItems(texts, netip.MustParsePrefix) }

// podsUnwritten reports whether the pod range is a default that reaches no file.
func (p *addressPlan) podsUnwritten() bool {
	return len(p.chosen.Pods) == 0 && !p.f.Traits.Ranges.KeepsPods && p.f.Components.ControllerManager.unsets("cluster-cidr")
}
