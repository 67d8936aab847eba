package address

import (
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// checkSubnets checks what the user said of subnets, but for their IPv4 ranges.
func checkSubnets(f *engine.Facts) {
	if len(f.ChosenCIDRs.Subnets) == 0 {
		return
	}
	subnets, provider := f.CIDRs.Subnets, f.Cloud.Provider
	cloud := provider.Traits()
	if len(subnets) > 1 {
		f.ReportRefusal(model.CodeBadSubnet, model.FieldSubnets, engine.AskSeveralSubnets)
	}
	seen := map[string]bool{}
	for _, subnet := range subnets {
		path := subnetPath(subnet.Name)
		switch {
		case subnet.Name == "":
			f.Fail(model.CodeBadSubnet, model.FieldSubnets, "a subnet has no name", "give it one, by which pools can refer to it")
		case seen[subnet.Name]:
			f.Fail(model.CodeAmbiguousSubnet, path+".name", fmt.Sprintf("several subnets are named %q", subnet.Name), "give each a name of its own")
		}
		seen[subnet.Name] = true

		if subnet.Zone != "" {
			engine.CheckZone(f, path+".zone", subnet.Zone)
		} else if f.Provides(engine.Subnets) && !cloud.Regional && subnet.ID == "" && provider != model.Metal {
			f.Fail(model.CodeBadSubnet, path+".zone", "a subnet on "+cloud.Title+" lies in one zone", "name one of "+strings.Join(f.Cloud.Zones, ", "))
		}
		if (subnet.ID == "") != (subnets[0].ID == "") {
			f.ReportRefusal(model.CodeBadSubnet, path+".id", engine.AskMixedSubnets)
		}
		if subnet.ID != "" && provider == model.AWS && f.Cloud.NetworkID == "" {
			f.Warn(model.CodeBadSubnet, "cloud.networkID", "an existing subnet lies in an existing VPC, and none is named", "give the VPC's id")
		}
		if subnet.Type == model.DualStackSubnet && f.Networking.IPFamily == model.IPv4 {
			f.Fail(model.CodeBadSubnet, path+".type", "an IPv4 cluster has no dual-stack subnets", "use private")
		}
		switch {
		case subnet.IPv6CIDR == "":
		case f.Refuses(engine.AskSubnetIPv6):
			f.ReportRefusal(model.CodeBadSubnet, path+".ipv6CIDR", engine.AskSubnetIPv6)
		case !isIPv6Block(subnet.IPv6CIDR):
			f.Fail(model.CodeBadCIDR, path+".ipv6CIDR", fmt.Sprintf("%.50q is not an IPv6 range without host bits", subnet.IPv6CIDR),
				"write a range such as 2001:db8:0:1::/64, or /64#1 for the second /64 of the VPC's")
		}
	}
}

// isIPv6Block takes a range, or /LENGTH#N with N in hexadecimal.
func isIPv6Block(text string) bool {
	if length, number, relative := strings.Cut(text, "#"); relative {
		_, badLength := netip.ParsePrefix("::" + length)
		_, badNumber := strconv.ParseUint(number, 16, 64)
		return strings.HasPrefix(length, "/") && badLength == nil && badNumber == nil
	}
	prefix, err := netip.ParsePrefix(text)
	return err == nil && prefix.Addr().Is6() && prefix == prefix.Masked()
}

// placePools gives each pool its subnets, and the zones that follow from them.
func placePools(f *engine.Facts) {
	workers, controlPlane := subnetsOfType(f, model.PrivateSubnet, model.PublicSubnet, model.DualStackSubnet), ControlPlaneSubnets(f)
	for i := range f.Pools {
		pool := &f.Pools[i]
		path := model.PoolPath(pool.Name)
		pool.Zones, pool.Subnets = seq.Distinct(pool.Zones), seq.Distinct(pool.Subnets)
		for _, zone := range pool.Zones {
			engine.CheckZone(f, path+".zones", zone)
		}
		var subnets []model.Subnet
		switch {
		case len(pool.Subnets) > 0:
			subnets = PoolSubnets(f, path+".subnets", pool.Subnets)
		case pool.Role == model.BastionRole || pool.Role == model.APIServerRole:
			subnets = subnetsInZones(f, path+".zones", controlPlane, pool.Zones)
			pool.Subnets = subnetNames(subnets)
		default:
			subnets = subnetsInZones(f, path+".zones", workers, pool.Zones)
			pool.Subnets = subnetNames(subnets)
		}
		for _, subnet := range subnets {
			if subnet.Zone != "" {
				pool.Zones = append(pool.Zones, subnet.Zone)
			}
		}
		if len(pool.Zones) == 0 && f.Cloud.Provider.Traits().Regional {
			pool.Zones = slices.Clone(f.Cloud.Zones)
		}
		slices.Sort(pool.Zones)
		pool.Zones = slices.Compact(pool.Zones)
	}
}

// subnetsInZones keeps the subnets that serve one of the zones, or all if there are no zones.
func subnetsInZones(f *engine.Facts, field string, subnets []model.Subnet, zones []string) []model.Subnet {
	if len(zones) == 0 || len(subnets) == 0 {
		return subnets
	}
	for _, zone := range zones {
		if !slices.ContainsFunc(subnets, func(s model.Subnet) bool { return s.Zone == "" || s.Zone == zone }) {
			f.Fail(model.CodeZoneMisfit, field, fmt.Sprintf("no subnet lies in zone %q", zone), "add it to cloud.zones, or give it a subnet in cidrs.subnets")
		}
	}
	return slices.DeleteFunc(slices.Clone(subnets), func(s model.Subnet) bool { return s.Zone != "" && !slices.Contains(zones, s.Zone) })
}

// PoolSubnets looks up the subnets that a pool or group names in the given field, and reports what is wrong with them.
func PoolSubnets(f *engine.Facts, field string, names []string) []model.Subnet {
	var subnets []model.Subnet
	all := f.CIDRs.Subnets
	for _, name := range names {
		named := func(s model.Subnet) bool { return s.Name == name }
		switch i := slices.IndexFunc(all, named); {
		case len(all) == 0:
			f.Fail(model.CodeUnknownSubnet, field, fmt.Sprintf("no subnet is named %q", name), "describe it in cidrs.subnets")
		case i < 0:
			f.Fail(model.CodeUnknownSubnet, field, fmt.Sprintf("no subnet is named %q", name), fmt.Sprintf("use one of %.200s", strings.Join(subnetNames(all), ", ")))
		case slices.ContainsFunc(all[i+1:], named):
			f.Fail(model.CodeAmbiguousSubnet, field, fmt.Sprintf("%q names several subnets", name), "give each subnet a name of its own")
		default:
			subnets = append(subnets, all[i])
		}
	}
	if i := slices.IndexFunc(subnets, func(s model.Subnet) bool { return s.Type != subnets[0].Type }); i >= 0 {
		f.Fail(model.CodeMixedSubnets, field, fmt.Sprintf("subnet %q is %s but %q is %s", subnets[0].Name, subnets[0].Type, subnets[i].Name, subnets[i].Type),
			"use subnets of one type, or make a pool for each")
	}
	return subnets
}

// ControlPlaneSubnets lists, in zone order, the subnets that the control plane goes in unless told otherwise.
// It needs IPv4 even in an IPv6 cluster.
func ControlPlaneSubnets(f *engine.Facts) []model.Subnet {
	return subnetsOfType(f, model.DualStackSubnet, model.PrivateSubnet, model.PublicSubnet)
}

// subnetsOfType lists, in zone order, the subnets of the first of the types that has any.
func subnetsOfType(f *engine.Facts, preferred ...model.SubnetType) []model.Subnet {
	for _, kind := range append(preferred, model.UtilitySubnet) {
		if subnets := slices.DeleteFunc(slices.Clone(f.CIDRs.Subnets), func(s model.Subnet) bool { return s.Type != kind }); len(subnets) > 0 {
			slices.SortStableFunc(subnets, func(a, b model.Subnet) int { return strings.Compare(a.Zone, b.Zone) })
			return subnets
		}
	}
	return nil
}

func subnetNames(subnets []model.Subnet) []string {
	var names []string
	for _, subnet := range subnets {
		names = append(names, subnet.Name)
	}
	return names
}
