package plain

import (
	"github.com/kubewiz/kubewiz/internal/kit"
)

const (
	credentials       = "sudo bash " + credentialsFile
	adminKubeconfig   = "/etc/kubernetes/admin.conf"
	kubeletKubeconfig = "/var/lib/kubelet/kubeconfig"
	tokenKubeconfig   = "/var/lib/kubelet/bootstrap-kubeconfig"
)

func runbook(r *kit.Runbook) {
	hosted, hasWorkers := r.Profile.ControlPlane.Hosted, len(r.WorkerPools()) > 0
	if hosted {
		r.Add(kit.Step{
			Title: "Pass the host's credentials on", On: kit.Here,
			Why: "Ask the control plane's host for its ca.crt and for the kubeconfigs of the kubelet and kube-proxy. Lay them out in a folder as they lie on a node (" +
				certs + "/ca.crt, " + tokenKubeconfig + " and /var/lib/kube-proxy/kubeconfig), set CREDENTIALS to that folder, and point kubectl at the cluster.",
			Commands: []string{kit.Workers.Each(`(cd "${CREDENTIALS:?}" && find . -type f | tar -cf - -T -) | ssh "$node" 'umask 077 && cat >kubewiz/node.tar'`)},
			Check:    []string{kit.Workers.Ask("tar -tf kubewiz/node.tar"), "kubectl get --raw /version"},
		})
	} else {
		addControlPlane(r)
	}
	r.AddAddOns()
	if hasWorkers && !hosted {
		addWorkersCredentials(r)
	}
	if hasWorkers {
		r.Add(kit.Step{
			Title: "Start the other nodes", On: kit.Workers, Check: []string{kit.NodeCheck(kubeletKubeconfig)},
			Commands: []string{"sudo tar -C / -xf ~/kubewiz/node.tar --no-same-owner && rm ~/kubewiz/node.tar", "sudo systemctl restart kubelet"},
		})
	}
	r.Borrow(kit.Here, addWindows)
	if !hosted {
		r.Add(kit.Step{Title: "Install CoreDNS", On: kit.Here, Commands: []string{"kubectl apply -f " + dnsFile}, Check: []string{"kubectl -n kube-system get service kube-dns"}})
	}
	r.AddEnding()
	if hasWorkers && r.Plan.Facts.BootstrapTokens {
		if !hosted {
			r.AddTokenRemoval()
		}
		r.Add(kit.Step{Title: "Remove each node's copy of its token", On: kit.Workers, Commands: []string{"sudo rm " + tokenKubeconfig}, Check: []string{"sudo test ! -e " + tokenKubeconfig}})
	}
}

func addControlPlane(r *kit.Runbook) {
	shared := append(r.AddEncryptionKey(), certs+"/ca.crt", certs+"/ca.key", certs+"/front-proxy-ca.crt", certs+"/front-proxy-ca.key", certs+"/sa.key", certs+"/sa.pub")
	if len(r.Profile.Etcd.Servers) == 0 {
		shared = append(shared, certs+"/etcd/ca.crt", certs+"/etcd/ca.key")
	}
	r.Add(kit.Step{
		Title: "Make the certificate authorities", On: kit.First, Why: "Back " + certs + " up.",
		Commands: []string{credentials + " authorities"}, Check: []string{"sudo openssl x509 -noout -subject -in " + certs + "/ca.crt"},
	})
	if r.Several() {
		r.AddSharing("the control plane's keys", kit.Further, shared...)
	}
	r.Add(kit.Step{
		Title: "Tell the control-plane nodes about each other", On: kit.Here, Check: []string{kit.ControlPlane.Ask("grep . kubewiz/members")},
		Commands: []string{
			"members=$(" + kit.ControlPlane.Each(`ssh -n "$node" 'echo "$(hostname) $(cat `+kit.Folder+`/address)"'`) + ")",
			kit.ControlPlane.Each(`echo "$members" | ssh "$node" 'cat >kubewiz/members'`),
		},
	})
	r.AddEndpoint()
	r.Add(kit.Step{
		Title: "Start the control plane", On: kit.ControlPlane, Why: "This makes each node's certificates and kubeconfigs. Nothing answers until most of these nodes have started.",
		Commands: []string{credentials + " control-plane ~/kubewiz/members", "sudo systemctl restart kubelet", kit.UserKubeconfig(adminKubeconfig)},
		Check:    []string{"kubectl get --raw /readyz", `kubectl get node "$(hostname)"`},
	})
	r.AddKubeconfig("")
	r.Add(kit.Step{
		Title: "Grant the rights that nodes need", On: kit.Here, Why: "The API server may then reach the kubelets, and nodes may get and renew their certificates.",
		Commands: bindings(r.Plan), Check: []string{"kubectl auth can-i get nodes --subresource proxy --as kube-apiserver-kubelet-client"},
	})
	r.Add(kit.Step{
		Title: "Label the control plane", On: kit.ControlPlane, Why: "A kubelet may not give itself that role.",
		Commands: []string{`kubectl label --overwrite node "$(hostname)" ` + roleLabel},
		Check:    []string{"kubectl get nodes --selector " + roleLabel + ` -o name | grep -Fx "node/$(hostname)"`},
	})
	r.Later("Only the kubelets renew their certificates. The others last a year: before then, run this on one control-plane node after the other, and restart that machine. "+
		"For kube-proxy on the other nodes, repeat the steps from listing them on.", credentials+" control-plane ~/kubewiz/members")
}

func addWorkersCredentials(r *kit.Runbook) {
	r.Add(kit.Step{
		Title: "List the other nodes", On: kit.Here, Check: []string{`ssh -n "$FIRST" grep . kubewiz/workers`},
		Commands: []string{kit.Workers.Each(`ssh -n "$node" hostname`) + ` | ssh "$FIRST" 'cat >kubewiz/workers'`},
	})
	r.Add(kit.Step{
		Title: "Make each one's credentials", On: kit.First, Check: []string{"xargs -I NODE tar -tf ~/kubewiz/node-NODE.tar <~/kubewiz/workers"},
		Commands: []string{`while read -r name; do (umask 077 && ` + credentials + ` worker "$name" >~/kubewiz/"node-$name.tar" </dev/null); done <~/kubewiz/workers`},
	})
	r.Add(kit.Step{
		Title: "Pass them on", On: kit.Here, Check: []string{kit.Workers.Ask("tar -tf kubewiz/node.tar")},
		Commands: []string{
			kit.Workers.Each(`ssh -n "$FIRST" cat "kubewiz/node-$(ssh -n "$node" hostname).tar" | ssh "$node" 'umask 077 && cat >kubewiz/node.tar'`),
			`ssh -n "$FIRST" 'rm kubewiz/node-*.tar'`,
		},
	})
}
