package kops

import (
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/upgrade"
)

// firstReconcile is the minor from which the control plane must be replaced before any node is updated.
const firstReconcile = 31

// Procedure has kOps replace the machines.
func Procedure(s *upgrade.Stage) {
	name, manifest := " --name "+export.ShellWord(s.Plan.Name), s.Files
	s.Add("Install kOps " + s.Minor() + " or later, and set KOPS_STATE_STORE.")
	s.Add("etcd-manager keeps backups in the state store. Check that the newest ones, under backups/etcd/main and backups/etcd/events, are recent.")
	step := s.Add("Store the new manifest.")
	if s.Profile {
		step.On(upgrade.Workstation, "kubewiz replay "+s.Files+" -o out", "kops replace -f out/"+manifestFile)
	} else {
		step.On(upgrade.Workstation, "kops replace -f "+manifest)
	}
	step = s.Add("Read what kOps will change, then have it replace the control plane and the nodes, in that order.")
	if s.To.Minor >= firstReconcile {
		step.On(upgrade.Workstation, "kops reconcile cluster"+name, "kops reconcile cluster"+name+" --yes")
	} else {
		step.On(upgrade.Workstation, "kops update cluster"+name, "kops update cluster"+name+" --yes", "kops rolling-update cluster"+name+" --yes")
	}
}
