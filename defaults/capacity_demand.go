package defaults

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/cidr"
)

const (

	// usualMaxPods is the kubelet's own default.
	usualMaxPods = 110
)

// demand is what the pools need at their largest. It does not depend on the ranges.
type demand struct {
	nodes int
	pools []poolDemand
	// busiest is the pool with the highest max-pods.
	busiest  poolDemand
	total    load
	bySubnet map[string]load
}

// poolDemand is a pool with its kubelet's max-pods, and the field that decided that.
type poolDemand struct {
	*Pool
	maxPods int
	input   string
}

// load is the machines in a range, and the addresses that they take from it.
type load struct {
	machines, addresses int
	// perNode is the most that one of them takes.
	perNode int
}

func (l load) plus(machines, each int) load {
	if machines == 0 {
		return l
	}
	return load{l.machines + machines, min(l.addresses+machines*each, cidr.Many), max(l.perNode, each)}
}

func (l load) needs() string {
	if l.perNode == 1 {
		return "need one each"
	}
	return fmt.Sprintf("and their pods need %d", l.addresses)
}

func (l load) remedy() string {
	return "lower the pools' max" + when(l.perNode > 1, " or max-pods")
}

func measureDemand(f *facts, components []Component) *demand {
	need := &demand{bySubnet: map[string]load{}, busiest: poolDemand{Pool: &Pool{}}}
	// Machines are dealt to a pool's subnets in turn, and the next pool goes on from there.
	spread := func(subnets []string, machines, each int) {
		for i, name := range subnets {
			share := machines / len(subnets)
			if (i+len(subnets)-need.total.machines%len(subnets))%len(subnets) < machines%len(subnets) {
				share++
			}
			need.bySubnet[name] = need.bySubnet[name].plus(share, each)
		}
		need.total = need.total.plus(machines, each)
	}

	// The kubelets are in the order of the node pools.
	first := slices.IndexFunc(components, func(c Component) bool { return c.Name == Kubelet })
	for i, nodes := range f.nodePools {
		pool := poolDemand{nodes.Pool, usualMaxPods, nodes.field + ".machineType"}
		if s := components[first+i].Setting(flagMaxPods); s != nil {
			// The kubelet reads 0 as its default. What is no number is refused with the other flags.
			if value, err := strconv.ParseInt(s.Value, 10, 32); err == nil && value > 0 {
				pool.maxPods, pool.input = int(value), cmp.Or(s.Input, pool.input)
			}
		}
		need.pools, need.nodes = append(need.pools, pool), need.nodes+*pool.Max
		if pool.maxPods > need.busiest.maxPods {
			need.busiest = pool
		}
		each := 1
		if podsTakeSubnetAddresses(f) {
			each += pool.maxPods
		}
		if nodes.field == fieldControlPlane {
			spread(controlPlaneSubnetNames(f), *pool.Max, each)
		} else {
			spread(pool.Subnets, *pool.Max, each)
		}
	}
	for i := range f.Pools {
		if pool := &f.Pools[i]; pool.Role == BastionRole {
			spread(pool.Subnets, *pool.Max, 1)
		}
	}
	return need
}

func controlPlaneSubnetNames(f *facts) []string {
	if len(f.controlPlaneGroups()) == 0 {
		return subnetNames(f.controlPlaneSubnets())
	}
	return mapItems(f.ControlPlane.Groups, func(group ControlPlaneGroup) string { return firstOr(group.Subnets) })
}

// podsTakeSubnetAddresses is false with IPv6 alone, where each machine gets a whole prefix for its pods.
func podsTakeSubnetAddresses(f *facts) bool {
	return podsInSubnets(f) && f.Networking.IPFamily != IPv6
}
