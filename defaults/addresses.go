package defaults

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/cloud"
)

const (

	// maxRanges bounds each list, since ranges are compared in pairs.
	maxRanges = 256
)

// addressPlan is what one set of chosen ranges comes to. Making one changes nothing else,
// so a suggestion is tested by making another.
type addressPlan struct {
	f *facts
	// chosen is what the user gave, overrides folded in. filled has the defaults too.
	chosen, filled CIDRs
	origins        origins

	// The ranges are in the order of filled. One that cannot be used is the zero prefix.
	network, pods, services, reserved, subnets []netip.Prefix
	// families are the cluster's, the primary one first.
	families []IPFamily
	// masks holds the usable prefix length of a node's range in each family.
	masks    map[IPFamily]int
	dns      netip.Addr
	overlaps []Overlap
	capacity Capacity
	faults   []addressFault
}

// spot is one value of a field: the entry counts from 0.
type spot struct {
	field string
	entry int
}

// addressFault is a diagnostic that still lacks its suggestion.
type addressFault struct {
	spot
	severity Severity
	code     Code
	message  string
	// remedy is what else would mend it than a new value there.
	remedy string
}

// deriveAddresses settles the ranges and subnets, and places the pools in them.
// The faults of the ranges wait for checkCapacity, since a good suggestion must know the demand.
func deriveAddresses(f *facts) *addressPlan {
	origins := foldAddressOverrides(f)
	for i := range f.CIDRs.Subnets {
		subnet := &f.CIDRs.Subnets[i]
		choose(f, &subnet.Type, SubnetType(f.Networking.Topology), subnetPath(subnet.Name)+".type")
	}
	chosen := f.CIDRs
	chosen.Network = fewRanges(f, fieldNetwork, chosen.Network)
	chosen.Reserved = fewRanges(f, fieldReserved, chosen.Reserved)
	chosen.Subnets = fewRanges(f, fieldSubnets, chosen.Subnets)
	chosen.Pods = fewRanges(f, fieldPods, chosen.Pods)
	chosen.Services = fewRanges(f, fieldServices, chosen.Services)

	plan := planAddresses(f, chosen)
	plan.origins = origins
	f.chosenCIDRs, f.CIDRs = chosen, plan.filled
	f.addresses = Addresses{
		Network: usable(plan.network), Pods: usable(plan.pods), Services: usable(plan.services), Reserved: usable(plan.reserved),
		ClusterDNS: plan.dns, Subnets: append([]Subnet{}, plan.filled.Subnets...),
		NodeMaskIPv4: *cmp.Or(f.CIDRs.NodeMaskIPv4, new(0)), NodeMaskIPv6: *cmp.Or(f.CIDRs.NodeMaskIPv6, new(0)),
		PodsInSubnets: podsInSubnets(f), Overlaps: plan.overlaps, PodsUnwritten: plan.podsUnwritten(),
	}
	checkSubnets(f)
	placePools(f)
	return plan
}

func fewRanges[T any](f *facts, field string, list []T) []T {
	if len(list) <= maxRanges {
		return list
	}
	f.fail(codeTooManyRanges, field, fmt.Sprintf("%d entries are more than the %d that kubewiz plans for", len(list), maxRanges), "use fewer, larger ranges")
	return list[:maxRanges]
}

func planAddresses(f *facts, chosen CIDRs) *addressPlan {
	p := &addressPlan{f: f, chosen: chosen, filled: chosen, families: clusterFamilies(f, chosen), masks: map[IPFamily]int{}}
	p.planRanges()
	p.planSubnets()
	p.planMasks()
	p.planServices()
	p.findOverlaps()
	return p
}

func (p *addressPlan) planRanges() {
	if len(p.chosen.Network) == 0 {
		p.filled.Network = p.usualNetwork()
	}
	p.filled.Network, p.network = p.readRanges(fieldNetwork, p.filled.Network)
	p.filled.Reserved, p.reserved = p.readRanges(fieldReserved, p.filled.Reserved)
	p.checkNetwork()

	p.filled.Services, p.services = p.readFamilies(fieldServices, p.chosen.Services, p.usualServices)
	if !p.f.provides(svcPodRanges) {
		p.filled.Pods, p.pods = p.readFamilies(fieldPods, p.chosen.Pods, p.usualPods)
	} else if len(p.chosen.Pods) > 0 {
		p.filled.Pods = nil
		p.doubt(spot{fieldPods, 0}, codeUnusedSetting, "with IPv6, "+p.f.Traits.Title+" gives each node a range of its subnet, so the pod range is not used", "remove it")
	}
	if pods, services := usable(p.pods), usable(p.services); len(pods) == 2 && len(services) == 2 && familyOf(pods[0]) != familyOf(services[0]) {
		p.refuse(spot{fieldServices, 0}, codeCIDRFamily, fmt.Sprintf("pods start with %s but Services with %s; both must start with the primary family",
			familyOf(pods[0]).title(), familyOf(services[0]).title()), "")
	}
}

// clusterFamilies puts first the family that the chosen pod ranges, or else the Service ranges, start with.
func clusterFamilies(f *facts, chosen CIDRs) []IPFamily {
	switch f.Networking.IPFamily {
	case IPv6:
		return []IPFamily{IPv6}
	case DualStack:
		if texts := slices.Concat(chosen.Pods, chosen.Services); len(texts) > 0 && looksIPv6(texts[0]) {
			return []IPFamily{IPv6, IPv4}
		}
		return []IPFamily{IPv4, IPv6}
	default:
		return []IPFamily{IPv4}
	}
}

// readFamilies reads a list that must have one range of each of the cluster's families.
func (p *addressPlan) readFamilies(field string, texts []string, usual func(IPFamily) netip.Prefix) ([]string, []netip.Prefix) {
	if len(texts) == 0 {
		for _, family := range p.families {
			texts = append(texts, usual(family).String())
		}
	}
	texts, ranges := p.readRanges(field, texts)
	missing, sound := slices.Clone(p.families), true
	for i, prefix := range ranges {
		family := familyOf(prefix)
		switch found := slices.Index(missing, family); {
		case !prefix.IsValid():
		case found >= 0:
			missing = slices.Delete(missing, found, found+1)
			continue
		case slices.Contains(p.families, family):
			p.refuse(spot{field, i}, codeCIDRFamily, fmt.Sprintf("%s is a second %s range, and Kubernetes takes one of each family", prefix, family.title()), "")
		default:
			p.refuse(spot{field, i}, codeCIDRFamily, fmt.Sprintf("%s is an %s range, but the cluster is %s only", prefix, family.title(), p.families[0].title()),
				"change networking.ipFamily")
		}
		ranges[i], sound = netip.Prefix{}, false
	}
	if sound && len(missing) > 0 {
		p.refuse(spot{field, 0}, codeCIDRFamily, "dual stack needs an "+missing[0].title()+" range here too", "")
	}
	return texts, ranges
}

// readRanges returns the texts, those that are sound in their usual spelling, and their ranges.
func (p *addressPlan) readRanges(field string, texts []string) ([]string, []netip.Prefix) {
	texts, ranges := slices.Clone(texts), make([]netip.Prefix, len(texts))
	for i := range texts {
		texts[i], ranges[i] = p.readRange(spot{field, i}, texts[i])
	}
	return texts, ranges
}

func (p *addressPlan) readRange(at spot, text string) (string, netip.Prefix) {
	prefix, err := netip.ParsePrefix(strings.TrimSpace(text))
	switch {
	case err != nil || prefix.Addr().Is4In6():
		p.refuse(at, codeBadCIDR, fmt.Sprintf("%.50q is not a range, which is written like 10.50.0.0/16", text), "")
		return text, netip.Prefix{}
	case prefix != prefix.Masked():
		p.refuse(at, codeHostBits, fmt.Sprintf("%s has host bits set: it means %s, which ends at %s", prefix, prefix.Masked(), cidr.Last(prefix)), "")
	}
	return prefix.String(), prefix.Masked()
}

func (p *addressPlan) refuse(at spot, code Code, message, remedy string) {
	p.faults = append(p.faults, addressFault{at, Error, code, message, remedy})
}

func (p *addressPlan) doubt(at spot, code Code, message, remedy string) {
	p.faults = append(p.faults, addressFault{at, Warning, code, message, remedy})
}

func podsInSubnets(f *facts) bool {
	return f.Networking.Plugin.Traits().Pods == cloud.MachineSubnets || f.provides(svcPodRanges)
}

func familyOf(prefix netip.Prefix) IPFamily {
	if prefix.Addr().Is6() {
		return IPv6
	}
	return IPv4
}

// looksIPv6 tells the family of a range even while it is half typed.
func looksIPv6(text string) bool { return strings.Contains(text, ":") }

// usable never returns nil, so that JSON has a list.
func usable(ranges []netip.Prefix) []netip.Prefix {
	return slices.DeleteFunc(append([]netip.Prefix{}, ranges...), func(prefix netip.Prefix) bool { return !prefix.IsValid() })
}

// firstOf returns the first usable range of a family and its entry, or the zero prefix and -1.
func firstOf(family IPFamily, ranges []netip.Prefix) (netip.Prefix, int) {
	for i, prefix := range ranges {
		if prefix.IsValid() && familyOf(prefix) == family {
			return prefix, i
		}
	}
	return netip.Prefix{}, -1
}

func joinPrefixes(prefixes []netip.Prefix) string {
	return strings.Join(mapItems(prefixes, netip.Prefix.String), ",")
}
