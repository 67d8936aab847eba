package defaults_test

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults"
)

func ExampleResolve() {
	plan := defaults.Resolve(defaults.Profile{
		Name:              "prod.example.com",
		KubernetesVersion: "1.34.3",
		Networking:        defaults.Networking{Plugin: defaults.Cilium},
		Components: defaults.Components{
			Kubelet: defaults.Overrides{Flags: map[string]defaults.FlagValue{"max-pods": {"50"}}},
		},
	})
	fmt.Println("errors:", plan.HasErrors())

	maxPods := plan.Component(defaults.Kubelet, "workers").Setting("max-pods")
	fmt.Printf("%s=%s in the %s, in place of %s: %s\n", maxPods.Field, maxPods.Value, maxPods.Via, maxPods.Replaced, maxPods.Reason)
	// Output:
	// errors: false
	// maxPods=50 in the file, in place of 110: you set it for every kubelet
}
