package importer

import (
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/pattern"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/placeholder"
)

// Pool returns the pool of that name, adding it if need be. The pointer is good until the next one is added.
func (r *Reading) Pool(name string) *defaults.Pool {
	if !r.HasPool(name) {
		r.poolIndex[name] = len(r.Profile.Pools)
		r.Profile.Pools = append(r.Profile.Pools, defaults.Pool{Name: name})
	}
	return &r.Profile.Pools[r.poolIndex[name]]
}

// HasPool reports whether the profile has a pool of that name.
func (r *Reading) HasPool(name string) bool {
	for i := len(r.poolIndex); i < len(r.Profile.Pools); i++ {
		r.poolIndex[r.Profile.Pools[i].Name] = i
	}
	_, ok := r.poolIndex[name]
	return ok
}

// NewPool adds a pool with a free name that is as near to the wanted one as a profile allows.
func (r *Reading) NewPool(wanted string, at *document.Node) string {
	base := DNSName(wanted, "workers")
	name := base
	for i := 2; r.HasPool(name) || name == defaults.ControlPlanePool; i++ {
		name = base + "-" + strconv.Itoa(i)
	}
	r.Pool(name)
	r.Mark(model.PoolPath(name), at)
	return name
}

var notInName = pattern.Lazy(`[^a-z0-9.]+`)

// DNSName makes text fit the name of a cluster or a pool.
func DNSName(text, otherwise string) string {
	text = strings.Trim(notInName().ReplaceAllString(strings.ToLower(placeholder.Without(text)), "-"), "-.")
	if text == "" {
		return otherwise
	}
	return text
}
