package clusterapi

import (
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/upgrade"
)

// Procedure has the management cluster replace the machines.
func Procedure(s *upgrade.Stage) {
	s.Add("Take a snapshot of the workload cluster's etcd with etcdctl snapshot save, and back up the management cluster.")
	s.Add("Check that your release of Cluster API takes " + s.Minor() + ". Machine templates cannot be changed: copy each under a new name, with an image for " +
		s.To.String() + ", and refer to the copies.")
	s.Add("Apply the files to the management cluster. It replaces the control plane first, and holds back new workers until that is done.").
		On(upgrade.Workstation, "kubectl apply --filename "+s.Files, "clusterctl describe cluster "+export.ShellWord(s.Plan.Name))
}
