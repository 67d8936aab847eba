// Package k3s writes and reads the config.yaml of k3s and of RKE2, with its drop-ins and its systemd units.
package k3s

import (
	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
)

// A distribution is k3s or RKE2. They share one parser and most keys.
type distribution struct {
	target defaults.Target
	title  string
	// joinPort is where nodes join, if that is not the API's port.
	joinPort string
	// release is what its first build of a Kubernetes version has after the plus sign.
	release string
}

var (
	k3s  = &distribution{target: model.K3s, title: "k3s", release: "k3s1"}
	rke2 = &distribution{target: model.RKE2, title: "RKE2", joinPort: "9345", release: "rke2r1"}
)

// The writers put each pool's files at their paths on its nodes.
var (
	Writer     = &export.Writer{Write: k3s.write, Steps: k3s.steps}
	RKE2Writer = &export.Writer{Write: rke2.write, Steps: rke2.steps}
)

type tree = defaults.Tree

const apiPort = "6443"

func (d *distribution) program() string    { return string(d.target) }
func (d *distribution) folder() string     { return "/etc/rancher/" + d.program() }
func (d *distribution) configFile() string { return d.folder() + "/config.yaml" }
func (d *distribution) tokenFile() string  { return d.folder() + "/token" }

// passthrough holds keys of config.yaml under servers, agents and pools.NAME.
func (d *distribution) passthrough(p *defaults.Profile) *tree {
	if d == rke2 {
		return &p.Passthrough.RKE2
	}
	return &p.Passthrough.K3s
}

// An argumentKey holds a component's extra flags.
type argumentKey struct {
	key       string
	component defaults.ComponentName
}

var argumentKeys = []argumentKey{
	{"kube-apiserver-arg", defaults.APIServer}, {"kube-controller-manager-arg", defaults.ControllerManager},
	{"kube-scheduler-arg", defaults.Scheduler}, {"kubelet-arg", defaults.Kubelet}, {"kube-proxy-arg", defaults.Proxy},
	{"etcd-arg", model.EtcdComponent},
}

// datastoreKeys give the API server its flags for an etcd that the user runs.
var datastoreKeys = map[string]string{"etcd-cafile": "datastore-cafile", "etcd-certfile": "datastore-certfile", "etcd-keyfile": "datastore-keyfile"}
