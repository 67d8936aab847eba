package k3s

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/upgrade"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// Procedure upgrades the servers of either distribution one at a time, and then the agents.
func Procedure(s *upgrade.Stage) {
	d := k3s
	if s.Plan.Target == rke2.target {
		d = rke2
	}
	s.To = d.released(s.To)
	if s.Plan.Effective.ControlPlane.Hosted {
		s.Add("Upgrade the servers to " + s.Minor() + " first, or have their host do it.")
	} else {
		d.addBackup(s)
	}
	s.Add("Copy each repaired file to its nodes. " + d.title + " reads them when it restarts.")
	if d == k3s {
		s.Add("The install script writes the systemd unit anew. Move any flag or variable of the unit into " + d.configFile() + " first, or it is lost.")
	}
	if !s.Plan.Effective.ControlPlane.Hosted {
		s.AddForEachNode("the servers", d.reinstall("server", s.To)...)
	}
	s.AddForEachWorker(d.reinstall("agent", s.To)...)
}

// reinstall leaves the restart to k3s's script, which does it itself.
func (d *distribution) reinstall(role string, version model.Version) []string {
	script := d.install(role, version)[:1]
	if d == rke2 {
		return slices.Concat(script, []string{"sudo systemctl restart rke2-" + role})
	}
	return script
}

func (d *distribution) addBackup(s *upgrade.Stage) {
	const secret = " Keep it with the server token, which alone opens it, on another machine."
	p := &s.Plan.Effective
	switch {
	case s.Plan.WithEtcd().Component(model.EtcdComponent, "") != nil:
		s.Add("Take a snapshot of etcd."+secret).On("a server", "sudo "+d.program()+" etcd-snapshot save --name "+s.Snapshot())
	case len(p.Etcd.Servers) > 0 || nested.Get(*d.passthrough(p), "servers", "datastore-endpoint") != nil:
		s.Add("Back up the datastore with its own tools." + secret)
	default:
		s.Add("Copy the SQLite database while k3s is stopped. Pods keep running."+secret).On("the server",
			"sudo systemctl stop k3s", "sudo cp -a /var/lib/rancher/k3s/server/db /root/"+s.Snapshot(), "sudo systemctl start k3s")
	}
}
