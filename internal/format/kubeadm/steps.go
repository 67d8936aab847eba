package kubeadm

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
)

func steps(s *export.Steps) {
	hosted, several := s.Profile.ControlPlane.Hosted, *s.Profile.ControlPlane.Count > 1
	s.Add(fmt.Sprintf("On every machine, install a container runtime, and kubeadm and the kubelet of %s.", s.Plan.KubernetesVersion))
	s.AddNodeIP("/etc/default/kubelet, as KUBELET_EXTRA_ARGS")
	if hosted {
		s.Add("Ask the control plane's host for a kubeconfig with its address, its CA and a bootstrap token; that is discovery.conf.")
	} else {
		s.Add("Copy the contents of " + s.Path("control-plane/") + " to / on each control-plane node, and " + s.Path(kubeadmFile) + " to the first.")
		if len(s.Profile.Etcd.Servers) > 0 && s.Plan.Facts.EtcdTLS {
			api := s.Plan.Component(defaults.APIServer, "")
			s.Add("Put etcd's CA and a client certificate and key on the first node:", api.Effective("etcd-cafile"), api.Effective("etcd-certfile"), api.Effective("etcd-keyfile"))
		}
		s.AddEncryptionKey()
		s.AddEndpoint()
		s.Add("On the first node, start the cluster:", "sudo kubeadm init --config "+kubeadmFile,
			"mkdir -p ~/.kube && sudo install -m 600 -o \"$USER\" /etc/kubernetes/admin.conf ~/.kube/config")
		s.AddAddOns()
		s.Add("On the first node, make the discovery file. Its token lasts 24 hours; keep it secret:",
			`server=$(kubectl config view --minify -o jsonpath='{.clusters[0].cluster.server}')`,
			`edit() { kubectl --kubeconfig discovery.conf config "$@"; }`,
			`edit set-cluster join --server "$server" --certificate-authority /etc/kubernetes/pki/ca.crt --embed-certs`,
			`edit set-credentials join --token "$(sudo kubeadm token create)"`,
			"edit set-context join --cluster join --user join && edit use-context join")
	}
	if several && !hosted {
		shared := "ca.*, sa.*, front-proxy-ca.* and etcd/ca.*"
		if len(s.Profile.Etcd.Servers) > 0 {
			shared = "ca.*, sa.*, front-proxy-ca.* and the etcd files"
		}
		s.Add("Share the certificates: copy " + shared + " from /etc/kubernetes/pki to the other control-plane nodes.")
		s.Add("Copy discovery.conf to "+discoveryFile+" on each of them, and join it:", "sudo kubeadm join --config "+joinFile(defaults.ControlPlanePool))
	}

	var joins []string
	patched := len(kubeletPatches(s.Plan)) > 0
	for _, kubelet := range export.Kubelets(s.Plan) {
		if kubelet.Pool != defaults.ControlPlanePool {
			joins = append(joins, "sudo kubeadm join --config "+joinFile(kubelet.Pool))
		}
	}
	sentence := "Copy discovery.conf to " + discoveryFile + " on each other node"
	if patched {
		sentence += ", and its pool's folder, if it has one, to /"
	}
	if len(joins) > 0 {
		s.Add(sentence+". Join it with its pool's file:", joins...)
	}
	s.AddApproval()
	if patched {
		s.Add("Later, pass --patches /etc/kubernetes/patches to kubeadm upgrade on each node that has that folder, or its pool's settings are lost.")
	}
}
