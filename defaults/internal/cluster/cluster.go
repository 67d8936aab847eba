// Package cluster judges a finished plan as a whole: what each program would accept, and yet not work together.
// No installer refuses these, so none is an error.
package cluster

import (
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// whole is a plan, with the facts that it was built from.
type whole struct {
	*engine.Facts
	plan *model.Plan
}

// Check reports what is wrong with the cluster as a whole.
func Check(f *engine.Facts, plan *model.Plan) {
	w := whole{f, plan}
	pools := f.NodePools // The kubelets are in their order.
	for i := range plan.Components {
		c := &plan.Components[i]
		var pool *engine.NodePool
		if c.Name == model.Kubelet {
			pool, pools = &pools[0], pools[1:]
			w.checkReservations(c, pool)
			w.checkWindowsPool(c, pool)
		}
		for j := range c.Settings {
			if s := &c.Settings[j]; s.Source == model.FromUser {
				w.checkOneNode(c, s, pool)
				w.checkFileIsWritten(c, s)
			}
		}
	}
	w.checkEndpoint()
	w.checkControlPlaneSize()
	w.checkPlaceForPods()
	w.checkCloudController()
	w.checkPodRoutes()
}

// nodes is how many the cluster may have.
func (w whole) nodes() int {
	count := 0
	for _, pool := range w.NodePools {
		count += *pool.Max
	}
	return count
}
