package kubeadm

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/kit"
)

// Kit is kubeadm's share of the kit.
var Kit = kit.Installer{Runbook: runbook}

// superAdminSince is the first minor in which admin.conf has no rights until init is done.
const superAdminSince = 29

func runbook(r *kit.Runbook) {
	hosted := r.Profile.ControlPlane.Hosted
	if hosted {
		addHostsDiscovery(r)
	} else {
		addFirstNode(r)
	}
	for _, pool := range r.WorkerPools() {
		addJoin(r, "Join the nodes of "+pool, kit.Pool(pool), pool)
	}
	r.Borrow(kit.Here, addWindows)
	r.AddEnding()
	if !hosted {
		r.AddTokenRemoval()
		r.Add(kit.Step{
			Title: "Remove the discovery file", On: kit.First,
			Commands: []string{"rm ~/discovery.conf && sudo rm " + discoveryFile}, Check: []string{"[ ! -e " + discoveryFile + " ]"},
		})
		r.Later("To add a node, prepare it, and repeat the steps from the discovery file on for that node alone.")
	}
	if len(kubeletPatches(r.Plan)) > 0 {
		r.Later(patchesAdvice)
	}
}

func addFirstNode(r *kit.Runbook) {
	shared := r.AddEncryptionKey()
	r.AddEndpoint()
	start := kit.Step{
		Title: "Start the cluster", On: kit.First, Check: []string{"kubectl get --raw /readyz"},
		Why:      "Ignore the join commands that kubeadm prints: they lack the pools' settings.",
		Commands: []string{"sudo kubeadm init --config " + kit.Folder + "/" + kubeadmFile, kit.UserKubeconfig(adminKubeconfig)},
	}
	if r.HasVirtualIP() && r.Plan.Version.Minor >= superAdminSince {
		start.Why += " kube-vip starts with super-admin.conf, because admin.conf gets its rights only once the address answers."
		start.Commands = slices.Concat([]string{"sudo ln -sfn /etc/kubernetes/super-admin.conf " + kit.VirtualIPKubeconfig}, start.Commands,
			[]string{"sudo ln -sfn " + adminKubeconfig + " " + kit.VirtualIPKubeconfig})
	}
	r.Add(start)
	r.AddKubeconfig("")
	r.AddAddOns()
	r.Add(kit.Step{
		Title: "Make the discovery file", On: kit.First, Why: "Its token lasts 24 hours. It lets a machine join, so keep it secret.",
		Commands: append(slices.Clone(discoveryCommands), "sudo install -m 600 discovery.conf "+discoveryFile),
		Check:    []string{"kubectl --kubeconfig discovery.conf get --raw /version"},
	})
	if r.Several() {
		r.AddSharing("the control plane's keys", kit.Further, slices.Concat(sharedKeys(r.Profile), shared, []string{discoveryFile})...)
		addJoin(r, "Join the further control-plane nodes", kit.Further, model.ControlPlanePool)
	}
	if len(r.WorkerPools()) > 0 {
		r.AddSharing("the discovery file", kit.Workers, discoveryFile)
	}
}

// sharedKeys are the files that every control-plane node must have alike.
func sharedKeys(p *model.Profile) []string {
	names := []string{"ca.crt", "ca.key", "front-proxy-ca.crt", "front-proxy-ca.key", "sa.key", "sa.pub"}
	if len(p.Etcd.Servers) == 0 {
		names = append(names, "etcd/ca.crt", "etcd/ca.key")
	}
	for i := range names {
		names[i] = "/etc/kubernetes/pki/" + names[i]
	}
	return names
}

func addHostsDiscovery(r *kit.Runbook) {
	r.Add(kit.Step{
		Title: "Pass the discovery file on", On: kit.Here, Why: fromHost + " Set DISCOVERY to its path, and point kubectl at the cluster.",
		Commands: []string{kit.Workers.Each(`ssh "$node" 'umask 077 && cat >discovery.conf' <"${DISCOVERY:?}"`)},
		Check:    []string{kit.Workers.Ask("test -s discovery.conf"), "kubectl get --raw /version"},
	})
	r.Add(kit.Step{
		Title: "Put it in place", On: kit.Workers,
		Commands: []string{"sudo install -m 600 discovery.conf " + discoveryFile + " && rm discovery.conf"}, Check: []string{"sudo test -s " + discoveryFile},
	})
	r.AddAddOns()
}

func addJoin(r *kit.Runbook, title string, on kit.Machine, pool string) {
	r.Add(kit.Step{
		Title: title, On: on, Why: harmlessWarning, Commands: []string{joinCommand(kit.Folder+"/", pool)},
		Check: []string{kit.NodeCheck("/etc/kubernetes/kubelet.conf")},
	})
}
