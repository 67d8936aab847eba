package address

import (
	"fmt"
	"net/netip"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// DeriveLoadBalancers reads the addresses for Services of type LoadBalancer, and holds them against the other ranges.
func DeriveLoadBalancers(f *engine.Facts) {
	for _, text := range limitRanges(f, model.FieldLoadBalancers, f.CIDRs.LoadBalancers) {
		span, err := cidr.ParseSpan(text)
		if err != nil {
			f.Fail(model.CodeBadCIDR, model.FieldLoadBalancers, err.Error(), "write FIRST-LAST or a CIDR, such as 192.168.1.240-192.168.1.250 or 192.168.1.240/28")
			continue
		}
		checkBalancerPlace(f, span)
		checkBalancerOverlaps(f, span)
		checkBalancerNeighbours(f, span)
		f.Addresses.LoadBalancers = append(f.Addresses.LoadBalancers, span)
	}
}

func checkBalancerPlace(f *engine.Facts, span cidr.Span) {
	family := familyOf(span.Cover())
	network, _ := firstOf(family, f.Addresses.Network)
	switch {
	case f.Networking.IPFamily != model.DualStack && f.Networking.IPFamily != family:
		f.Fail(model.CodeCIDRFamily, model.FieldLoadBalancers, fmt.Sprintf("%s is an %s range, but the cluster is %s only", span, family.Title(), f.Networking.IPFamily.Title()),
			"remove it, or change networking.ipFamily")
	case slices.ContainsFunc(specialRanges, func(special netip.Prefix) bool { return span.Overlaps(cidr.SpanOf(special)) }):
		f.Fail(model.CodeSpecialCIDR, model.FieldLoadBalancers, span.String()+" holds addresses that are set aside for special uses", "choose free addresses of the machines' network")
	case network.IsValid() && !within(f.Addresses.Network, span.Cover()):
		f.Warn(model.CodeLoadBalancerRange, model.FieldLoadBalancers, fmt.Sprintf("%s is not inside the machines' network %s, so no client looks for it there", span, network),
			"choose free addresses of that network, or route these to the nodes")
	}
}

func checkBalancerOverlaps(f *engine.Facts, span cidr.Span) {
	addresses := &f.Addresses
	others := slices.Concat(locateRanges(model.ServiceRange, "", addresses.Services), locateRanges(model.ReservedRange, "", addresses.Reserved))
	if !addresses.PodsInSubnets {
		others = append(others, locateRanges(model.PodRange, "", addresses.Pods)...)
	}
	if i := slices.IndexFunc(others, func(other locatedRange) bool { return span.Overlaps(cidr.SpanOf(other.CIDR)) }); i >= 0 {
		f.Fail(model.CodeCIDROverlap, model.FieldLoadBalancers, fmt.Sprintf("the load balancer range %s overlaps %s", span, describe(others[i].Range)), "move one of the two")
		addresses.Overlaps = append(addresses.Overlaps, model.Overlap{{Kind: model.LoadBalancerRange, CIDR: span.Cover()}, others[i].Range})
	}
	if i := slices.IndexFunc(addresses.LoadBalancers, span.Overlaps); i >= 0 {
		f.Fail(model.CodeCIDROverlap, model.FieldLoadBalancers, fmt.Sprintf("the load balancer ranges %s and %s overlap", addresses.LoadBalancers[i], span), "list each address once")
	}
}

// checkBalancerNeighbours keeps a Service from taking an address that the control plane has.
func checkBalancerNeighbours(f *engine.Facts, span cidr.Span) {
	host, _ := f.ControlPlane.HostAndPort()
	for _, used := range []struct{ text, by string }{{host, "the API's endpoint"}, {f.ControlPlane.AdvertiseAddress, "the first control-plane node"}} {
		if address, err := netip.ParseAddr(used.text); err == nil && span.Contains(address) {
			f.Fail(model.CodeLoadBalancerRange, model.FieldLoadBalancers, fmt.Sprintf("%s holds %s, so a Service could take the address of %s", span, address, used.by),
				"choose addresses that nothing else uses")
			return
		}
	}
}
