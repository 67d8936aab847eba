package address

import (
	"cmp"
	"fmt"
	"net/netip"
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (

	// maxBlocks is how finely kOps cuts a network, and again the block that holds the utility subnets.
	maxBlocks = 8
)

// planSubnets lays out subnets and gives them ranges as kOps does, on every target.
func (p *Plan) planSubnets() {
	subnets := slices.Clone(p.chosen.Subnets)
	if len(subnets) == 0 {
		subnets = p.usualSubnets()
	}
	p.filled.Subnets, p.subnets = subnets, make([]netip.Prefix, len(subnets))
	for i := range subnets {
		subnet := &subnets[i]
		subnet.Type = cmp.Or(subnet.Type, model.SubnetType(p.f.Networking.Topology))
		if !p.f.Cloud.Provider.Traits().Regional && subnet.ID == "" && len(p.f.Cloud.Zones) == 1 {
			subnet.Zone = cmp.Or(subnet.Zone, p.f.Cloud.Zones[0])
		}
		if subnet.CIDR != "" && len(p.chosen.Subnets) > 0 {
			subnet.CIDR, p.subnets[i] = p.readRange(p.subnetLocation(i), subnet.CIDR)
		} else if prefix, err := netip.ParsePrefix(subnet.CIDR); err == nil {
			p.subnets[i] = prefix.Masked()
		}
	}

	switch network, _ := firstOf(model.IPv4, p.network); {
	case p.subnetsStandAlone():
		p.assignOnGCE()
	case network.IsValid() && (p.f.Cloud.Provider.Traits().HasSubnets || !p.f.Provides(engine.Subnets)):
		p.carve(network)
	}
	for i := range subnets {
		p.checkSubnetRange(i)
	}
}

// subnetsStandAlone reports whether the installer makes subnets in a network that has no range, as on GCE.
func (p *Plan) subnetsStandAlone() bool {
	return p.f.Provides(engine.Subnets) && p.f.Cloud.Provider == model.GCE
}

// usualSubnets names them as kOps's generator does. Only those that are a whole further network range get one here.
func (p *Plan) usualSubnets() []model.Subnet {
	f, cloud := p.f, p.f.Cloud.Provider.Traits()
	networks := slices.DeleteFunc(slices.Clone(p.filled.Network), looksIPv6)
	if !f.Provides(engine.Subnets) && (!cloud.HasSubnets || len(networks) == 0) {
		return nil
	}
	var subnets []model.Subnet
	switch zones := f.Cloud.Zones; {
	case f.Cloud.Provider == model.GCE:
		return []model.Subnet{{Name: f.Cloud.Region}}
	case f.Cloud.Provider == model.Azure:
		subnets = []model.Subnet{{Name: cmp.Or(f.Name, "main")}}
	case len(zones) == 0:
		subnets = []model.Subnet{{Name: "main", Zone: "main"}}
	default:
		for _, zone := range slices.Sorted(slices.Values(zones)) {
			subnets = append(subnets, model.Subnet{Name: zone, Zone: zone})
		}
		for i := 1; i < len(networks) && cloud.HasSubnets; i++ {
			zone := zones[(i-1)%len(zones)]
			subnets = append(subnets, model.Subnet{Name: zone + "-" + strconv.Itoa(i), Zone: zone, CIDR: networks[i]})
		}
	}

	if f.Networking.Topology == model.PrivateTopology && cloud.HasSubnets {
		private := slices.Clip(subnets)
		companions := func(prefix string, kind model.SubnetType) {
			for _, subnet := range private {
				subnets = append(subnets, model.Subnet{Name: prefix + subnet.Name, Zone: subnet.Zone, Type: kind})
			}
		}
		if f.Cloud.Provider == model.AWS && f.Networking.IPFamily == model.IPv6 {
			companions("dualstack-", model.DualStackSubnet)
		}
		companions("utility-", model.UtilitySubnet)
	}
	if f.Cloud.Provider == model.AWS && slices.Contains(p.families, model.IPv6) {
		for i := range subnets {
			subnets[i].IPv6CIDR = fmt.Sprintf("/64#%x", i)
		}
	}
	return subnets
}

// lacksRange leaves out a shared subnet, whose range the cloud knows, and a private one of an IPv6 cluster.
func (p *Plan) lacksRange(i int) bool {
	subnet := p.filled.Subnets[i]
	ipv6Only := subnet.Type == model.PrivateSubnet && subnet.IPv6CIDR != "" && p.f.Networking.IPFamily == model.IPv6
	return subnet.CIDR == "" && subnet.ID == "" && !ipv6Only
}

// carve cuts the network into equal blocks, one for each subnet and one to be cut again for the utility subnets.
func (p *Plan) carve(network netip.Prefix) {
	var large, small []int
	for i, subnet := range p.filled.Subnets {
		switch {
		case p.subnets[i].IsValid() && !p.subnets[i].Overlaps(network):
		case subnet.Type == model.UtilitySubnet:
			small = append(small, i)
		default:
			large = append(large, i)
		}
	}
	blocks := cidr.Carve(network, min(len(large)+min(len(small), 1), maxBlocks), p.subnets)
	if len(small) > 0 {
		var eighths []netip.Prefix
		if len(blocks) > 0 {
			eighths, blocks = cidr.Carve(blocks[0], maxBlocks, nil), blocks[1:]
		}
		p.assignBlocks(eighths, small, network)
	}
	p.assignBlocks(blocks, large, network)
}

// assignBlocks gives blocks, in zone order, to those of the subnets that lack a range.
func (p *Plan) assignBlocks(blocks []netip.Prefix, subnets []int, network netip.Prefix) {
	slices.SortStableFunc(subnets, func(a, b int) int { return cmp.Compare(p.filled.Subnets[a].Zone, p.filled.Subnets[b].Zone) })
	for _, i := range subnets {
		switch {
		case !p.lacksRange(i):
		case len(blocks) > 0:
			p.assign(i, blocks[0])
			blocks = blocks[1:]
		default:
			p.fail(p.subnetLocation(i), model.CodeSubnetRange, fmt.Sprintf("%s has no block left for subnet %q: it is cut into %d at most", network, p.filled.Subnets[i].Name, maxBlocks),
				"use fewer zones, or give each subnet its range in cidrs.subnets")
			if len(p.chosen.Subnets) == 0 {
				return
			}
		}
	}
}

// assignOnGCE follows kOps, which takes subnets from 10.0.0.0/8 and skips the first.
func (p *Plan) assignOnGCE() {
	space, length := netip.MustParsePrefix("10.0.0.0/8"), 20
	if p.f.IPAliases() {
		length = 19
	}
	for i := range p.subnets {
		if !p.lacksRange(i) {
			continue
		}
		if block, ok := cidr.Free(space, length, append(slices.Clip(p.subnets), netip.PrefixFrom(space.Addr(), length))); ok {
			p.assign(i, block)
		} else {
			p.fail(p.subnetLocation(i), model.CodeSubnetRange, fmt.Sprintf("%s has no /%d left for subnet %q", space, length, p.filled.Subnets[i].Name), "")
		}
	}
}

func (p *Plan) assign(i int, block netip.Prefix) {
	p.subnets[i], p.filled.Subnets[i].CIDR = block, block.String()
}

func (p *Plan) checkSubnetRange(i int) {
	subnet, name, cloud := p.subnets[i], p.filled.Subnets[i].Name, p.f.Cloud.Provider.Traits()
	networks := usable(p.network)
	switch {
	case !subnet.IsValid():
	case subnet.Addr().Is6() && p.f.Cloud.Provider != model.Metal:
		p.fail(p.subnetLocation(i), model.CodeCIDRFamily, fmt.Sprintf("%s is an IPv6 range, but this is the IPv4 range of subnet %q", subnet, name), "")
	case len(networks) > 0 && len(networks) == len(p.network) && !within(networks, subnet):
		message := fmt.Sprintf("subnet %q is %s, which does not lie in the network %s", name, subnet, networks[0])
		// A default gives way to what the user wrote.
		if len(p.chosen.Network) == 0 && !slices.ContainsFunc(p.subnets[:i], networks[0].Overlaps) {
			p.fail(location{model.FieldNetwork, 0}, model.CodeSubnetRange, message, "move the subnet")
		} else {
			p.fail(p.subnetLocation(i), model.CodeSubnetRange, message, "set cidrs.network to a range that holds it")
		}
	case subnet.Addr().Is4() && subnet.Bits() > cloud.SmallestSubnet:
		p.fail(p.subnetLocation(i), model.CodeCIDRSize, fmt.Sprintf("subnet %q comes to %s, and the smallest on %s is a /%d", name, subnet, cloud.Title, cloud.SmallestSubnet), "")
	}
}

// subnetLocation is where a subnet's range is fixed: in the network if it was cut from that, and else in the subnet.
func (p *Plan) subnetLocation(i int) location {
	listed := len(p.chosen.Subnets) > 0
	holder := slices.IndexFunc(p.network, p.subnets[i].Overlaps)
	if _, first := firstOf(model.IPv4, p.network); holder < 0 && !listed {
		holder = first
	}
	if holder < 0 || listed && p.chosen.Subnets[i].CIDR != "" {
		return location{subnetPath(p.filled.Subnets[i].Name) + ".cidr", i}
	}
	return location{model.FieldNetwork, holder}
}

func subnetPath(name string) string { return model.FieldSubnets + "[" + name + "]" }
