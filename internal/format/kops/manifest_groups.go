package kops

import (
	"maps"
	"reflect"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
)

// roles spells the role of each kind of pool. The control plane's is ControlPlaneRole.
var roles = map[defaults.Role]string{defaults.NodeRole: "Node", defaults.BastionRole: "Bastion", defaults.APIServerRole: "APIServer"}

// controlPlaneRole is the role of the control plane's groups.
const controlPlaneRole = "Master"

func groups(p *defaults.Profile, kubelets map[string]tree) []instanceGroup {
	var list []instanceGroup
	add := func(pool defaults.Pool, role string, kubelet tree) {
		spec := tree{}
		putAll(spec, "", tree{
			"role": role, "image": p.Kops.Image, "machineType": pool.MachineType, "minSize": *pool.Min, "maxSize": *pool.Max,
			"subnets": pool.Subnets, "nodeLabels": pool.Labels, "cloudLabels": pool.Tags, "taints": pool.Taints,
		})
		if p.Cloud.Provider == defaults.GCE || p.Cloud.Provider == defaults.Azure {
			put(spec, "zones", pool.Zones)
		}
		setAll(spec, "kubelet", kubelet)
		list = append(list, instanceGroup{pool.Name, tree{"metadata": tree{"name": pool.Name, "labels": tree{clusterLabel: p.Name}}, "spec": spec}})
	}

	one := new(1)
	for _, group := range p.ControlPlane.Groups {
		pool := defaults.Pool{Name: group.Name, MachineType: p.ControlPlane.MachineType, Min: one, Max: one, Subnets: group.Subnets, Zones: group.Zones}
		add(pool, controlPlaneRole, kubelets[defaults.ControlPlanePool])
	}
	for _, pool := range p.Pools {
		add(pool, roles[pool.Role], kubelets[pool.Name])
	}
	if p.Access.Bastion && !slices.ContainsFunc(p.Pools, func(pool defaults.Pool) bool { return pool.Role == defaults.BastionRole }) {
		// Like the control plane, a bastion needs an IPv4 address.
		pool := defaults.Pool{Name: "bastions", Min: one, Max: one, Zones: p.Cloud.Zones}
		for _, group := range p.ControlPlane.Groups {
			pool.Subnets = append(pool.Subnets, group.Subnets...)
		}
		pool.Subnets = slices.Compact(slices.Sorted(slices.Values(pool.Subnets)))
		add(pool, roles[defaults.BastionRole], nil)
	}
	return list
}

// kubeletLayers are the kubelet's fields in the Cluster's two sections, and in each pool's groups.
type kubeletLayers struct {
	shared, controlPlane tree
	byPool               map[string]tree
}

// splitKubelets says each value once where it can. A group can change what it inherits, but never remove
// it, so a value that some pool lacks is given to each of the others.
func splitKubelets(plan *defaults.Plan) kubeletLayers {
	layers := kubeletLayers{shared: plan.SharedKubelet.KopsValues(), controlPlane: tree{}, byPool: map[string]tree{}}
	ownTaints := map[string][]string{}
	for _, pool := range plan.Effective.Pools {
		ownTaints[pool.Name] = pool.Taints
	}
	// kOps turns anonymousAuth off again unless a group turns it on itself.
	const anonymous = "anonymousAuth"
	for i := range plan.Components {
		c := &plan.Components[i]
		if c.Name != defaults.Kubelet {
			continue
		}
		values := c.KopsValues()
		if values[anonymous] == false {
			delete(values, anonymous)
		}
		layers.byPool[c.Pool] = values
		maps.DeleteFunc(layers.shared, func(field string, value any) bool { return !covers(field, values[field], value) })
	}
	layers.shared[anonymous] = false

	for pool, values := range layers.byPool {
		for field, value := range values {
			if values[field] = beyond(field, value, layers.shared[field], ownTaints[pool]); values[field] == nil {
				delete(values, field)
			} else if pool == defaults.ControlPlanePool && field != anonymous {
				layers.controlPlane[field] = values[field]
				delete(values, field)
			}
		}
	}
	// kOps gives critical pods its own period only while it chooses the whole one too.
	const grace, critical = "shutdownGracePeriod", "shutdownGracePeriodCriticalPods"
	for section, kubelet := range map[*tree]*defaults.Component{
		&layers.shared: &plan.SharedKubelet, &layers.controlPlane: plan.Component(defaults.Kubelet, defaults.ControlPlanePool),
	} {
		if fields := *section; fields[grace] != nil || fields[critical] != nil {
			fields[grace], fields[critical] = kubelet.Effective(grace), kubelet.Effective(critical)
		}
	}
	return layers
}

const taintsField = "taints"

// covers reports whether a group can arrive at its value from the inherited one. kOps merges maps and taints.
func covers(field string, own, inherited any) bool {
	entries, _ := own.(tree)
	inheritedEntries, _ := inherited.(tree)
	for key := range inheritedEntries {
		if entries[key] == nil {
			return false
		}
	}
	if field == taintsField && own != nil {
		return !slices.ContainsFunc(inherited.([]any), func(taint any) bool { return !slices.Contains(own.([]any), taint) })
	}
	return own != nil
}

// beyond returns what a group has to say of a value, given the inherited one and its own taints, or nil.
func beyond(field string, own, inherited any, taints []string) any {
	if field == taintsField {
		others, _ := inherited.([]any)
		rest := slices.DeleteFunc(own.([]any), func(taint any) bool { return slices.Contains(others, taint) || slices.Contains(taints, taint.(string)) })
		if len(rest) == 0 {
			return nil
		}
		return rest
	}
	if reflect.DeepEqual(own, inherited) {
		return nil
	}
	if entries, ok := inherited.(tree); ok {
		return Diff(entries, own.(tree))
	}
	return own
}
