package kubespray

import "github.com/kubewiz/kubewiz/internal/upgrade"

// Procedure runs kubespray's own playbook, which drains and upgrades the nodes.
func Procedure(s *upgrade.Stage) {
	s.Add("Take a snapshot of etcd with etcdctl snapshot save, and keep it off the nodes.")
	s.Add("Check out a kubespray release that has checksums for " + s.To.String() + ". Do not skip a release on the way, and read each one's notes for renamed variables.")
	s.Add("In that checkout, with INVENTORY set to your inventory's folder, upgrade one node at a time.").
		On(upgrade.Workstation, "pip install --requirement requirements.txt", `ansible-playbook upgrade-cluster.yml --become --inventory "$INVENTORY" --extra-vars serial=1`)
}
