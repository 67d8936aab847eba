package k3s

import (
	"cmp"
	"net"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/kit"
)

// Kit and RKE2Kit are the two distributions' shares of the kit.
var (
	Kit     = kit.Installer{Runbook: k3s.runbook}
	RKE2Kit = kit.Installer{Runbook: rke2.runbook}
)

// firstAddress tells the agents where a server is, if the profile does not.
const firstAddress = kit.Folder + "/first-server"

func (d *distribution) runbook(r *kit.Runbook) {
	p := r.Profile
	if p.Networking.IPFamily != model.IPv4 {
		r.Add(d.dropInStep("Give each node its own addresses", kit.Nodes, "node-ip", "$(cat "+kit.Folder+"/address)"))
	}
	if p.ControlPlane.Hosted {
		r.Add(kit.Step{
			Title: "Put the host's token in place", On: kit.Workers, Why: "Ask the control plane's host for a token, and save it as ~/token. Point your computer's kubectl at the cluster.",
			Commands: []string{"sudo install -m 600 ~/token " + d.tokenFile() + " && rm ~/token"}, Check: []string{"sudo test -s " + d.tokenFile()},
		})
	} else {
		d.addServers(r)
	}
	if len(r.WorkerPools()) > 0 && !p.ControlPlane.Hosted {
		if d.joinURL(p) != "" {
			r.AddSharing("the token", kit.Workers, d.tokenFile())
		} else {
			r.Add(kit.Step{Title: "Note the server's address", On: kit.First, Commands: []string{"sudo cp " + kit.Folder + "/address " + firstAddress}, Check: []string{"cat " + firstAddress}})
			r.AddSharing("the token and that address", kit.Workers, d.tokenFile(), firstAddress)
			r.Add(d.dropInStep("Tell each agent where the server is", kit.Workers, "server", serverURL(r.Plan, "$(cut -d, -f1 "+firstAddress+")", d.listenPort(p))))
		}
	}
	for _, pool := range r.WorkerPools() {
		r.Add(kit.Step{
			Title: "Start the agents of " + pool, On: kit.Pool(pool),
			Commands: d.install("agent", r.Plan.Component(model.Kubelet, pool).Version), Check: []string{d.nodeCheck()},
		})
	}
	r.AddEnding()
}

func (d *distribution) addServers(r *kit.Runbook) {
	p := r.Profile
	r.Add(kit.Step{
		Title: "Make the cluster's token", On: kit.First, Why: "Back it up: the datastore's keys are encrypted with it, so it stays on the nodes.",
		Commands: []string{d.tokenCommand()}, Check: []string{"sudo test -s " + d.tokenFile()},
	})
	if d.needsEtcdUser(r.Plan) {
		r.Add(kit.Step{Title: "Add the user that etcd runs as", On: kit.ControlPlane, Commands: []string{"id etcd || " + addEtcdUser}, Check: []string{"id etcd"}})
	}
	if d == rke2 {
		r.AddEndpoint("Nodes join on port " + d.joinPort + ", so pass that on too.")
	} else {
		r.AddEndpoint()
	}
	r.Add(kit.Step{
		Title: "Start the first server", On: kit.First, Check: []string{d.nodeCheck()},
		Commands: append(d.install("server", r.Plan.Version), kit.UserKubeconfig(d.folder()+"/"+d.program()+".yaml")),
	})
	port := d.listenPort(p)
	if d == rke2 {
		port = apiPort
	}
	server := serverURL(r.Plan, `$(ssh -n "$FIRST" cut -d, -f1 `+kit.Folder+"/address)", port)
	if host, own := p.ControlPlane.HostAndPort(); host != "" {
		server = "https://" + net.JoinHostPort(host, cmp.Or(own, port))
	}
	r.AddKubeconfig(`sed "s|server: .*|server: ` + server + `|"`)
	r.Borrow(kit.Here, d.addOnSteps)
	if !r.Several() {
		return
	}
	r.AddSharing("the token", kit.Further, d.tokenFile())
	commands := d.install("server", r.Plan.Version)
	if joinsServers(p, d) {
		// The pool's copy changes too, so that a second run of the prepare script keeps the file.
		commands = append([]string{
			"cp ~/kubewiz/" + joinFile + " ~/kubewiz/" + model.ControlPlanePool + d.configFile(), "sudo install -m 600 ~/kubewiz/" + joinFile + " " + d.configFile(),
		}, commands...)
	}
	r.Add(kit.Step{Title: "Start the further servers", On: kit.Further, Commands: commands, Check: []string{d.nodeCheck()}})
}

// serverURL puts a node's first address, which a shell fills in, into a URL.
func serverURL(plan *model.Plan, address, port string) string {
	if plan.Addresses.Services[0].Addr().Is6() {
		address = "[" + address + "]"
	}
	return "https://" + address + ":" + export.PortNumber(port)
}

func (d *distribution) dropInStep(title string, on kit.Machine, key, value string) kit.Step {
	file := d.configFile() + ".d/" + key + ".yaml"
	return kit.Step{
		Title: title, On: on, Check: []string{"sudo grep . " + file},
		Commands: []string{`echo "` + key + `: '` + value + `'" | sudo install -D -m 600 /dev/stdin ` + file},
	}
}

// nodeCheck passes on a node once its kubelet has registered it.
func (d *distribution) nodeCheck() string {
	data, kubectl := "/var/lib/rancher/"+d.program(), "/usr/local/bin/k3s kubectl"
	if d == rke2 {
		kubectl = data + "/bin/kubectl"
	}
	return "sudo " + kubectl + " --kubeconfig " + data + `/agent/kubelet.kubeconfig get node "$(hostname)"`
}
