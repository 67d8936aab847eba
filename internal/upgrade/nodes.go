package upgrade

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
)

// codeNodeRequirement: A later minor needs something of each node's kernel or container runtime, which no file shows.
const codeNodeRequirement defaults.Code = "node-requirement"

// nodeRequirement warns of what a plan's minor newly needs of the nodes. It reports false if there is nothing.
func nodeRequirement(plan *defaults.Plan) (defaults.Diagnostic, bool) {
	d := defaults.Diagnostic{Severity: defaults.Warning, Code: codeNodeRequirement}
	refusesCgroupV1 := func(c defaults.Component) bool {
		return c.Name == defaults.Kubelet && c.Effective("fail-cgroupv1") == "true"
	}
	const runtimes = "move each node to containerd 2; kubectl get nodes -o wide shows what it runs"
	switch minor := plan.Version.Minor; {
	case minor == 35 && slices.ContainsFunc(plan.Components, refusesCgroupV1):
		d.Message = "the kubelet does not start on a node with cgroup v1"
		d.Fix = "make sure that stat -fc %T /sys/fs/cgroup prints cgroup2fs on each node, or set failCgroupV1: false until it does"
	case minor == 37:
		d.Message, d.Fix = "this is the last minor whose kubelet runs with containerd 1.x", runtimes
	case minor == 38:
		d.Message, d.Fix = "the kubelet does not run with containerd 1.x", runtimes
	}
	return d, d.Message != ""
}
