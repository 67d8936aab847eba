package cluster

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// checkReservations holds what a kubelet keeps from pods against its machine, where the type's name tells the size.
func (w whole) checkReservations(c *model.Component, pool *engine.NodePool) {
	for _, resource := range []string{"memory", "cpu"} {
		var reserved float64
		var input string
		for _, flag := range []string{flags.EvictionHard, "kube-reserved", "system-reserved"} {
			if s := c.Setting(flag); s != nil {
				amount := amountOf(s.Value, resource)
				if reserved += amount; amount > 0 && s.Source == model.FromUser {
					input = s.Input
				}
			}
		}
		if input == "" {
			continue
		}
		size, known := cloud.SizeOf(string(w.Cloud.Provider), pool.MachineType)
		has, unit := float64(size.CPUs), "CPUs"
		if resource == "memory" {
			reserved, has, unit = reserved/(1<<30), float64(size.MemoryMiB)/(1<<10), "GiB of memory"
		}
		if known && reserved >= has {
			w.Warn(model.CodeOverReserved, input,
				fmt.Sprintf("%.4g %s are reserved in pool %s, and its %s has %g, so no pod fits and the kubelet may not start", reserved, unit, pool.Name, pool.MachineType, has),
				"reserve less, or choose a larger machine")
		}
	}
}

var quantitySuffixes = map[string]float64{"": 1, "m": 1e-3, "k": 1e3, "M": 1e6, "G": 1e9, "T": 1e12, "Ki": 1 << 10, "Mi": 1 << 20, "Gi": 1 << 30, "Ti": 1 << 40}

// amountOf reads a resource's quantity from a list such as cpu=1,memory=2Gi or memory.available<1Gi. Anything else is 0.
func amountOf(list, resource string) float64 {
	for _, item := range catalog.Items(list) {
		if name, quantity, _ := strings.Cut(strings.Replace(item, ".available<", "=", 1), "="); name == resource {
			digits := strings.TrimRight(quantity, "mkKMGTi")
			number, _ := strconv.ParseFloat(digits, 64)
			return number * quantitySuffixes[quantity[len(digits):]]
		}
	}
	return 0
}

// leastControlPlane is a rule of thumb, well below what is comfortable. Its last row is the least that kubeadm installs on.
var leastControlPlane = []struct{ fromNodes, cpus, gib int }{{500, 8, 32}, {250, 4, 16}, {100, 2, 8}, {0, 2, 2}}

func (w whole) checkControlPlaneSize() {
	size, known := cloud.SizeOf(string(w.Cloud.Provider), w.ControlPlane.MachineType)
	if !known || w.ControlPlane.Hosted {
		return
	}
	for _, least := range leastControlPlane {
		if w.nodes() >= least.fromNodes && (size.CPUs < least.cpus || size.MemoryMiB < least.gib<<10) {
			w.Warn(model.CodeSmallControlPlane, model.FieldControlPlane+".machineType",
				fmt.Sprintf("%s (%d vCPU, %d GiB) is far too small for the control plane of %d nodes", w.ControlPlane.MachineType, size.CPUs, size.MemoryMiB>>10, w.nodes()),
				fmt.Sprintf("choose a machine with at least %d vCPU and %d GiB", least.cpus, least.gib))
			return
		}
	}
}

func (w whole) checkCloudController() {
	if w.Cloud.Controller != model.NoController {
		return
	}
	if provider := w.Cloud.Provider.Traits(); provider.ControllerName != "" {
		w.Warn(model.CodeNoCloudController, model.FieldController,
			"without the controller for "+provider.Title+", a LoadBalancer Service gets no address, and a deleted machine stays a Node",
			"set cloud.controller to external, unless you provide for both yourself")
	}
	for i := range w.plan.Components {
		c := &w.plan.Components[i]
		if input := c.UserInput("cloud-provider"); c.Name == model.Kubelet && input != "" && c.Effective("cloud-provider") == "external" {
			w.Warn(model.CodeCloudControllerNeeded, input, "with cloud-provider external, nodes stay tainted until a cloud controller runs, and this cluster has none",
				"install one, or remove the flag")
		}
	}
}
