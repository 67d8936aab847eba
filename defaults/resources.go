package defaults

import (
	"encoding/base32"
	"hash/fnv"
	"strings"
)

// The kinds of resource.
const (
	networkResource      = "network"
	subnetResource       = "subnet"
	loadBalancerResource = "load-balancer"
	poolResource         = "pool"
)

const longestLoadBalancerName = 32

// machineGroup is a pool, or a part of the control plane, as the cloud sees it.
type machineGroup struct {
	Pool
	controlPlane bool
}

// resources lists what the cluster needs in its cloud, under the names and tags that kOps gives. Metal needs nothing.
func resources(f *facts) []Resource {
	checkTags(f)
	list := []Resource{}
	if f.Cloud.Provider == Metal {
		return list
	}
	if id := f.Cloud.NetworkID; id != "" {
		list = append(list, Resource{networkResource, id, sharedTags(f)})
	} else if len(f.CIDRs.Network) > 0 || f.Cloud.Provider == GCE {
		name := f.resourceName("")
		if f.Cloud.Provider == DigitalOcean {
			name = f.resourceName("vpc")
		}
		list = append(list, Resource{networkResource, name, ownedTags(f, name)})
	}
	for _, subnet := range f.CIDRs.Subnets {
		if f.Cloud.Provider.Traits().HasSubnets {
			list = append(list, subnetOf(f, subnet))
		}
	}

	if f.Access.API == APIByLoadBalancer || !f.provides(svcAPIEndpoint) && f.Access.API == "" && !f.ControlPlane.Hosted && *f.ControlPlane.Count > 1 {
		list = append(list, loadBalancer(f, "api"))
	}
	if f.provides(svcMachines) && f.Cloud.Provider == AWS && (f.Access.Bastion || f.hasBastionPool()) {
		list = append(list, loadBalancer(f, "bastion"))
	}
	for _, group := range machineGroups(f) {
		name := group.Name
		switch {
		case f.Cloud.Provider == GCE:
		case group.controlPlane:
			name += ".masters"
		case group.Role == APIServerRole:
			name += ".apiservers"
		}
		name = f.resourceName(name)
		list = append(list, Resource{poolResource, name, poolTags(f, group, name)})
	}
	return list
}

func machineGroups(f *facts) []machineGroup {
	groups := make([]machineGroup, 0, len(f.Pools)+2)
	switch plane := &f.ControlPlane; {
	case plane.Hosted:
	case len(f.controlPlaneGroups()) > 0:
		for _, group := range plane.Groups {
			groups = append(groups, machineGroup{Pool{Name: group.Name}, true})
		}
	default:
		groups = append(groups, machineGroup{Pool{Name: ControlPlanePool}, true})
	}
	for _, pool := range f.Pools {
		groups = append(groups, machineGroup{Pool: pool})
	}
	if f.addsBastion() {
		groups = append(groups, machineGroup{Pool: Pool{Name: bastionGroup, Role: BastionRole}})
	}
	return groups
}

// resourceName puts the cluster's name after a resource's own.
func (f *facts) resourceName(own string) string {
	name := when(own != "", own+".") + f.Name
	if f.Cloud.Provider == GCE || f.Cloud.Provider == DigitalOcean && own == "vpc" {
		return hyphenated(name)
	}
	return name
}

func subnetOf(f *facts, subnet Subnet) Resource {
	name := subnet.Name
	if f.Cloud.Provider != Azure {
		name = f.resourceName(name)
	}
	if subnet.ID != "" {
		return Resource{subnetResource, subnet.ID, sharedTags(f)}
	}
	tags := ownedTags(f, name)
	// The cloud controller finds the subnets for a Service's load balancer by these.
	if f.Cloud.Provider == AWS {
		public, ipv6 := subnet.Type == PublicSubnet || subnet.Type == UtilitySubnet, f.Networking.IPFamily == IPv6
		if public {
			tags["kubernetes.io/role/elb"] = "1"
		}
		if subnet.Type == DualStackSubnet || !ipv6 && (!public || f.Networking.Topology == PublicTopology) {
			tags["kubernetes.io/role/internal-elb"] = "1"
		}
	}
	return Resource{subnetResource, name, tags}
}

func loadBalancer(f *facts, prefix string) Resource {
	name := loadBalancerName(prefix, f.Name)
	switch provider := f.Cloud.Provider; {
	case f.Cloud.LegacyLoadBalancerName:
		label, _, _ := strings.Cut(f.Name, ".")
		name = prefix + "-" + label
		name = name[:min(len(name), longestLoadBalancerName)]
	case !f.provides(svcMachines) || provider == AWS:
	case provider == Azure:
		name = prefix + "-" + f.Name
	case provider == GCE || provider == DigitalOcean:
		name = prefix + "-" + hyphenated(f.Name)
	default:
		name = prefix + "." + f.Name
	}
	return Resource{loadBalancerResource, name, ownedTags(f, prefix+"."+f.Name)}
}

// loadBalancerName always ends in a hash of the whole, so that names cut to the same start still differ.
func loadBalancerName(prefix, cluster string) string {
	const hashLength = 6
	name := prefix + "-" + hyphenated(cluster)
	hash := fnv.New32a()
	hash.Write([]byte(name))
	digest := strings.ToLower(base32.HexEncoding.EncodeToString(hash.Sum(nil)))
	return name[:min(len(name), longestLoadBalancerName-1-hashLength)] + "-" + digest[:hashLength]
}
