package address

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (

	// UsualMaxPods is the kubelet's own default.
	UsualMaxPods = 110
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
	*model.Pool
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
	return "lower the pools' max" + phrase.When(l.perNode > 1, " or max-pods")
}

func measureDemand(f *engine.Facts, components []model.Component) *demand {
	need := &demand{bySubnet: map[string]load{}, busiest: poolDemand{Pool: &model.Pool{}}}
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
	first := slices.IndexFunc(components, func(c model.Component) bool { return c.Name == model.Kubelet })
	for i, nodes := range f.NodePools {
		pool := poolDemand{nodes.Pool, UsualMaxPods, nodes.Path + ".machineType"}
		if s := components[first+i].Setting(flags.MaxPods); s != nil {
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
		if PodsTakeSubnetAddresses(f) {
			each += pool.maxPods
		}
		if nodes.Path == model.FieldControlPlane {
			spread(controlPlaneSubnetNames(f), *pool.Max, each)
		} else {
			spread(pool.Subnets, *pool.Max, each)
		}
	}
	for i := range f.Pools {
		if pool := &f.Pools[i]; pool.Role == model.BastionRole {
			spread(pool.Subnets, *pool.Max, 1)
		}
	}
	return need
}

func controlPlaneSubnetNames(f *engine.Facts) []string {
	if len(f.ControlPlaneGroups()) == 0 {
		return subnetNames(ControlPlaneSubnets(f))
	}
	return seq.Map(f.ControlPlane.Groups, func(group model.ControlPlaneGroup) string { return seq.First(group.Subnets) })
}

// PodsTakeSubnetAddresses is false with IPv6 alone, where each machine gets a whole prefix for its pods.
func PodsTakeSubnetAddresses(f *engine.Facts) bool {
	return podsInSubnets(f) && f.Networking.IPFamily != model.IPv6
}
