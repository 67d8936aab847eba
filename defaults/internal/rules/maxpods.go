package rules

import (
	"fmt"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/internal/address"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// CloudMaxPods keeps a kubelet from taking more pods than its AWS machine has addresses for.
func CloudMaxPods(f *engine.Facts, c *engine.Component) {
	if f.Cloud.Provider != model.AWS || !address.PodsTakeSubnetAddresses(f) || c.Pool == "" {
		return
	}
	machine, field := c.NodePool.MachineType, c.NodePool.Path+".machineType"
	if interfaces, known := cloud.AWSInterfaces(machine); known {
		c.Set(flags.MaxPods, strconv.Itoa(min(interfaces.MaxPods(), address.UsualMaxPods)),
			fmt.Sprintf("%s has %d interfaces of %d addresses, enough for %d pods", machine, interfaces.Count, interfaces.Addresses, interfaces.MaxPods()), field)
		return
	}
	problem := fmt.Sprintf("kubewiz does not know the interface limits of %q", machine)
	if machine == "" {
		problem = "no machine type is given"
	}
	switch {
	case setsMaxPods(&f.Components.Kubelet) || setsMaxPods(&c.NodePool.Kubelet):
	case f.Provides(engine.Machines):
		c.Note(model.CodeUnknownMachineType, field, problem+", so the max-pods that "+f.Traits.Title+" works out on each node is not shown", "")
	default:
		c.Warn(model.CodeUnknownMachineType, field, problem+", so max-pods stays 110, for which a small machine lacks the addresses",
			"name a machine type such as m6i.large, or set max-pods")
	}
}

func setsMaxPods(o *model.Overrides) bool { return o.Sets(flags.MaxPods) || o.Config["maxPods"] != nil }
