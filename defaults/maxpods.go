package defaults

import (
	"fmt"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/cloud"
)

// cloudMaxPods keeps a kubelet from taking more pods than its AWS machine has addresses for.
func cloudMaxPods(f *facts, c *component) {
	if f.Cloud.Provider != AWS || !podsTakeSubnetAddresses(f) || c.Pool == "" {
		return
	}
	machine, field := c.pool.MachineType, c.pool.field+".machineType"
	if interfaces, known := cloud.AWSInterfaces(machine); known {
		c.set(flagMaxPods, strconv.Itoa(min(interfaces.MaxPods(), usualMaxPods)),
			fmt.Sprintf("%s has %d interfaces of %d addresses, enough for %d pods", machine, interfaces.Count, interfaces.Addresses, interfaces.MaxPods()), field)
		return
	}
	problem := fmt.Sprintf("kubewiz does not know the interface limits of %q", machine)
	if machine == "" {
		problem = "no machine type is given"
	}
	switch {
	case setsMaxPods(&f.Components.Kubelet) || setsMaxPods(&c.pool.Kubelet):
	case f.provides(svcMachines):
		c.note(codeUnknownMachineType, field, problem+", so the max-pods that "+f.Traits.Title+" works out on each node is not shown", "")
	default:
		c.warn(codeUnknownMachineType, field, problem+", so max-pods stays 110, for which a small machine lacks the addresses",
			"name a machine type such as m6i.large, or set max-pods")
	}
}

func setsMaxPods(o *Overrides) bool { return o.sets(flagMaxPods) || o.Config["maxPods"] != nil }
