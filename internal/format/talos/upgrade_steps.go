package talos

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/upgrade"
)

// Procedure has talosctl move the components, which it does node by node and without draining.
func Procedure(s *upgrade.Stage) {
	const talosctl = `talosctl --nodes "$CONTROL_PLANE" `
	s.Add("Take a snapshot of etcd, with CONTROL_PLANE set to the address of one control-plane node. It holds every Secret: keep it safe.").
		On(upgrade.Workstation, talosctl+"etcd snapshot "+s.Snapshot()+".db")
	s.Add(fmt.Sprintf("Check that every node runs Talos 1.%d or later, which %s needs. Upgrade any other first, with talosctl upgrade, a minor at a time.",
		s.To.Minor-model.TalosToKubernetes, s.Minor())).On(upgrade.Workstation, "kubectl get nodes --output wide")
	s.Add("Take the settings under \"Fix first\", if there are any, out of each node's configuration, and leave its images as they are. talosctl upgrades from that, and not from your files.").
		On(upgrade.Workstation, `talosctl --nodes "$NODE" edit machineconfig`)
	s.Add("Upgrade the control plane, kube-proxy and every kubelet.").
		On(upgrade.Workstation, talosctl+"upgrade-k8s --to "+s.To.String()+" --dry-run", talosctl+"upgrade-k8s --to "+s.To.String())
}
