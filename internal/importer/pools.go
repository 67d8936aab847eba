package importer

import (
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// pool returns the pool of that name, adding it if need be. The pointer is good until the next one is added.
func (r *Reading) pool(name string) *defaults.Pool {
	if !r.hasPool(name) {
		r.poolIndex[name] = len(r.Profile.Pools)
		r.Profile.Pools = append(r.Profile.Pools, defaults.Pool{Name: name})
	}
	return &r.Profile.Pools[r.poolIndex[name]]
}

func (r *Reading) hasPool(name string) bool {
	for i := len(r.poolIndex); i < len(r.Profile.Pools); i++ {
		r.poolIndex[r.Profile.Pools[i].Name] = i
	}
	_, ok := r.poolIndex[name]
	return ok
}

// newPool adds a pool with a free name that is as near to the wanted one as a profile allows.
func (r *Reading) newPool(wanted string, at *document.Node) string {
	base := dnsName(wanted, "workers")
	name := base
	for i := 2; r.hasPool(name) || name == defaults.ControlPlanePool; i++ {
		name = base + "-" + strconv.Itoa(i)
	}
	r.pool(name)
	r.mark("pools["+name+"]", at)
	return name
}

func (r *Reading) poolOS(name string) defaults.OS {
	if r.hasPool(name) {
		return r.pool(name).OS
	}
	return defaults.Linux
}

var notInName = pattern(`[^a-z0-9.]+`)

// dnsName makes text fit the name of a cluster or a pool.
func dnsName(text, otherwise string) string {
	text = strings.Trim(notInName().ReplaceAllString(strings.ToLower(placeholder().ReplaceAllString(text, "")), "-"), "-.")
	if text == "" {
		return otherwise
	}
	return text
}
