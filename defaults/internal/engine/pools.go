package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/internal/syntax"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	defaultPoolSize = 2
	// maxPoolSize is far above any real cluster, and keeps sums of sizes from overflowing.
	maxPoolSize = 1_000_000
	maxPoolName = 63
)

// NodePool is a pool as its kubelet sees it. The shared kubelet's has no name.
type NodePool struct {
	*model.Pool
	// Path is the pool's path in the profile.
	Path    string
	Version model.Version
}

// DerivePools checks the pools, and fills in their sizes and versions.
func DerivePools(f *Facts) {
	if len(f.Pools) == 0 {
		f.Pools = []model.Pool{{Name: "workers"}}
	}
	taken := make(map[string]bool, len(f.Pools))
	for i := range f.Pools {
		pool := &f.Pools[i]
		field := model.PoolPath(pool.Name)
		checkPoolName(f, pool.Name, field+".name", taken)
		Choose(f, &pool.Role, model.NodeRole, field+".role")
		Choose(f, &pool.OS, model.Linux, field+".os")
		derivePoolSize(f, pool, field)
		pool.KubernetesVersion = readVersion(f, pool.KubernetesVersion, f.Version, field+".kubernetesVersion").String()

		if pool.Role == model.APIServerRole && !f.Provides(APIServerNodes) {
			others := f.otherTargets(func(other Traits) bool {
				_, refused := other.Refuses[AskAPIServerNodes]
				return slices.Contains(other.Provides, APIServerNodes) && !refused
			})
			f.Fail(model.CodeCannotExpress, field+".role", string(f.Target)+" has no nodes that run only the API server",
				orTarget("raise controlPlane.count", seq.First(others)))
		}
		if pool.Role == model.BastionRole && !pool.Kubelet.Empty() {
			f.Warn(model.CodeUnusedSetting, field+".kubelet", "a bastion runs no kubelet", "remove these settings")
		}
	}
}

// checkPoolName keeps a pool's name fit to be a folder beside the written files.
func checkPoolName(f *Facts, name, field string, taken map[string]bool) {
	switch {
	case name == "":
		f.Fail(model.CodeRequired, field, "a pool has no name", "give it one, such as workers")
	case name == model.ControlPlanePool:
		f.Fail(model.CodeDuplicatePool, field, "control-plane is the name of the control plane's own pool",
			"rename this pool, or move its settings under controlPlane")
	case len(name) > maxPoolName || !syntax.IsDNSName(name) || strings.HasSuffix(name, ".yaml"):
		f.Fail(model.CodeInvalidName, field, fmt.Sprintf("%q cannot be a pool's name", name),
			"use up to 63 lower-case letters, digits and hyphens, with a letter or digit at each end")
	case taken[name]:
		f.Fail(model.CodeDuplicatePool, field, "two pools are named "+name, "rename one of them")
	}
	taken[name] = true
}

// derivePoolSize lets a size that is not given follow the one that is.
func derivePoolSize(f *Facts, pool *model.Pool, field string) {
	pool.Min = sizeWithin(f, pool.Min, 0, field+".min")
	pool.Max = sizeWithin(f, pool.Max, 0, field+".max")
	usual := defaultPoolSize
	if pool.Role == model.BastionRole {
		usual = 1
	}
	if pool.Min == nil {
		pool.Min = new(min(usual, *cmp.Or(pool.Max, &usual)))
	}
	if pool.Max == nil {
		pool.Max = new(max(usual, *pool.Min))
	}
	if *pool.Min > *pool.Max {
		f.Add(model.Diagnostic{
			Severity: model.Error, Code: model.CodeInvalidSize, Field: field + ".max", Suggestion: fmt.Sprint(*pool.Min),
			Message: fmt.Sprintf("pool %s has at least %d nodes but at most %d", pool.Name, *pool.Min, *pool.Max),
			Fix:     "raise max or lower min",
		})
	}
}

// sizeWithin returns the size, or nil with an error if it is out of bounds.
func sizeWithin(f *Facts, size *int, least int, field string) *int {
	if size == nil || least <= *size && *size <= maxPoolSize {
		return size
	}
	f.Fail(model.CodeInvalidSize, field, fmt.Sprintf("%d cannot be a number of nodes", *size),
		fmt.Sprintf("give a number from %d to %d", least, maxPoolSize))
	return nil
}

// DeriveNodePools lists the pools that run a kubelet. The control plane takes no pods unless the profile or the installer has said so.
func DeriveNodePools(f *Facts) {
	f.ControlPlane.Schedulable = new(f.ControlPlane.TakesPods())
	f.NodePools = make([]NodePool, 0, len(f.Pools)+1)
	if plane := &f.ControlPlane; !plane.Hosted {
		f.NodePools = append(f.NodePools, NodePool{
			Pool: &model.Pool{
				Name: model.ControlPlanePool, OS: model.Linux, MachineType: plane.MachineType,
				Min: plane.Count, Max: plane.Count, Kubelet: plane.Kubelet,
			},
			Path: model.FieldControlPlane, Version: f.Version,
		})
	}
	for i := range f.Pools {
		pool := &f.Pools[i]
		if pool.Role == model.BastionRole {
			continue
		}
		version, _ := model.ParseVersion(pool.KubernetesVersion) // DerivePools wrote it.
		f.NodePools = append(f.NodePools, NodePool{Pool: pool, Path: model.PoolPath(pool.Name), Version: version})
	}
}
