package defaults

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const (
	defaultPoolSize = 2
	// maxPoolSize is far above any real cluster, and keeps sums of sizes from overflowing.
	maxPoolSize = 1_000_000
	maxPoolName = 63
)

// nodePool is a pool as its kubelet sees it. The shared kubelet's has no name.
type nodePool struct {
	*Pool
	// field is the pool's path in the profile.
	field   string
	version Version
}

// derivePools checks the pools, and fills in their sizes and versions.
func derivePools(f *facts) {
	if len(f.Pools) == 0 {
		f.Pools = []Pool{{Name: "workers"}}
	}
	taken := make(map[string]bool, len(f.Pools))
	for i := range f.Pools {
		pool := &f.Pools[i]
		field := PoolPath(pool.Name)
		checkPoolName(f, pool.Name, field+".name", taken)
		choose(f, &pool.Role, NodeRole, field+".role")
		choose(f, &pool.OS, Linux, field+".os")
		derivePoolSize(f, pool, field)
		pool.KubernetesVersion = readVersion(f, pool.KubernetesVersion, f.version, field+".kubernetesVersion").String()

		if pool.Role == APIServerRole && !f.provides(svcAPIServerNodes) {
			others := f.otherTargets(func(other Traits) bool { return slices.Contains(other.Provides, svcAPIServerNodes) })
			f.fail(codeCannotExpress, field+".role", string(f.Target)+" has no nodes that run only the API server",
				orTarget("", firstOr(others))+", or raise controlPlane.count")
		}
		if pool.Role == BastionRole && !pool.Kubelet.empty() {
			f.warn(codeUnusedSetting, field+".kubelet", "a bastion runs no kubelet", "remove these settings")
		}
	}
}

// checkPoolName keeps a pool's name fit to be a folder beside the written files.
func checkPoolName(f *facts, name, field string, taken map[string]bool) {
	switch {
	case name == "":
		f.fail(codeRequired, field, "a pool has no name", "give it one, such as workers")
	case name == ControlPlanePool:
		f.fail(codeDuplicatePool, field, "control-plane is the name of the control plane's own pool",
			"rename this pool, or move its settings under controlPlane")
	case len(name) > maxPoolName || !isDNSName(name) || strings.HasSuffix(name, ".yaml"):
		f.fail(codeInvalidName, field, fmt.Sprintf("%q cannot be a pool's name", name),
			"use up to 63 lower-case letters, digits and hyphens, with a letter or digit at each end")
	case taken[name]:
		f.fail(codeDuplicatePool, field, "two pools are named "+name, "rename one of them")
	}
	taken[name] = true
}

// derivePoolSize lets a size that is not given follow the one that is.
func derivePoolSize(f *facts, pool *Pool, field string) {
	pool.Min = sizeWithin(f, pool.Min, 0, field+".min")
	pool.Max = sizeWithin(f, pool.Max, 0, field+".max")
	usual := defaultPoolSize
	if pool.Role == BastionRole {
		usual = 1
	}
	if pool.Min == nil {
		pool.Min = new(min(usual, *cmp.Or(pool.Max, &usual)))
	}
	if pool.Max == nil {
		pool.Max = new(max(usual, *pool.Min))
	}
	if *pool.Min > *pool.Max {
		f.add(Diagnostic{
			Severity: Error, Code: codeInvalidSize, Field: field + ".max", Suggestion: fmt.Sprint(*pool.Min),
			Message: fmt.Sprintf("pool %s has at least %d nodes but at most %d", pool.Name, *pool.Min, *pool.Max),
			Fix:     "raise max or lower min",
		})
	}
}

// sizeWithin returns the size, or nil with an error if it is out of bounds.
func sizeWithin(f *facts, size *int, least int, field string) *int {
	if size == nil || least <= *size && *size <= maxPoolSize {
		return size
	}
	f.fail(codeInvalidSize, field, fmt.Sprintf("%d cannot be a number of nodes", *size),
		fmt.Sprintf("give a number from %d to %d", least, maxPoolSize))
	return nil
}

// deriveNodePools lists the pools that run a kubelet.
func deriveNodePools(f *facts) {
	f.nodePools = make([]nodePool, 0, len(f.Pools)+1)
	if plane := &f.ControlPlane; !plane.Hosted {
		f.nodePools = append(f.nodePools, nodePool{
			Pool: &Pool{
				Name: ControlPlanePool, OS: Linux, MachineType: plane.MachineType,
				Min: plane.Count, Max: plane.Count, Kubelet: plane.Kubelet,
			},
			field: fieldControlPlane, version: f.version,
		})
	}
	for i := range f.Pools {
		pool := &f.Pools[i]
		if pool.Role == BastionRole {
			continue
		}
		version, _ := ParseVersion(pool.KubernetesVersion) // derivePools wrote it.
		f.nodePools = append(f.nodePools, nodePool{Pool: pool, field: PoolPath(pool.Name), version: version})
	}
}
