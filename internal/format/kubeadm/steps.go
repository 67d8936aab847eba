package kubeadm

import (
	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
)

const (
	adminKubeconfig = "/etc/kubernetes/admin.conf"
	fromHost        = "Ask the control plane's host for a kubeconfig with its address, its CA and a bootstrap token; that is discovery.conf."
	// harmlessWarning follows from a discovery file: kubeadm then tries to refresh the CA with the token, and goes on without.
	harmlessWarning = "If kubeadm warns that it cannot read cluster-info, ignore that: the file already holds the CA."
	patchesAdvice   = "When you upgrade, pass --patches /etc/kubernetes/patches to kubeadm upgrade on each node that has that folder, or its pool's settings are lost."
)

// discoveryCommands make discovery.conf in the working folder of the first node.
var discoveryCommands = []string{
	`server=$(kubectl config view --minify -o jsonpath='{.clusters[0].cluster.server}')`,
	`edit() { kubectl --kubeconfig discovery.conf config "$@"; }`,
	`edit set-cluster join --server "$server" --certificate-authority /etc/kubernetes/pki/ca.crt --embed-certs`,
	`edit set-credentials join --token "$(sudo kubeadm token create)"`,
	"edit set-context join --cluster join --user join && edit use-context join",
}

// joinCommand leaves no token behind. The pool's file is in the folder, which is empty or ends in a slash.
func joinCommand(folder, pool string) string {
	return "sudo kubeadm join --config " + folder + joinFile(pool) + " && sudo rm " + discoveryFile
}

func steps(s *export.Steps) {
	hosted := s.Profile.ControlPlane.Hosted
	s.AddMachines("kubeadm, kubectl")
	s.AddNodeIP("/etc/default/kubelet (on RPM systems /etc/sysconfig/kubelet), as KUBELET_EXTRA_ARGS")
	s.AddCopying()
	if hosted {
		s.Add(fromHost)
	} else {
		addInit(s)
	}
	if *s.Profile.ControlPlane.Count > 1 && !hosted {
		shared := "ca.*, sa.*, front-proxy-ca.* and etcd/ca.*"
		if len(s.Profile.Etcd.Servers) > 0 {
			shared = "ca.*, sa.*, front-proxy-ca.* and the etcd files"
		}
		s.Add("Share the certificates: copy " + shared + " from /etc/kubernetes/pki to the other control-plane nodes.")
		s.Add("Copy discovery.conf to "+discoveryFile+" on each of them, and join it:", joinCommand("", defaults.ControlPlanePool))
	}

	var joins []string
	for _, kubelet := range export.LinuxKubelets(s.Plan) {
		if kubelet.Pool != defaults.ControlPlanePool {
			joins = append(joins, joinCommand("", kubelet.Pool))
		}
	}
	if len(joins) > 0 {
		s.Add("Copy discovery.conf to "+discoveryFile+" on each other Linux node, and join it with its pool's file. "+harmlessWarning, joins...)
	}
	addWindows(s)
	s.AddApproval()
	if !hosted {
		s.Add("Once every node has joined, remove the tokens on the first:",
			"rm discovery.conf && kubectl -n kube-system delete secrets --field-selector type=bootstrap.kubernetes.io/token")
	}
	if len(kubeletPatches(s.Plan)) > 0 {
		s.Later(patchesAdvice)
	}
}

func addInit(s *export.Steps) {
	if len(s.Profile.Etcd.Servers) > 0 && s.Plan.Facts.EtcdTLS {
		api := s.Plan.Component(defaults.APIServer, "")
		s.AddList("Put etcd's CA and a client certificate and key on the first node:", api.Effective("etcd-cafile"), api.Effective("etcd-certfile"), api.Effective("etcd-keyfile"))
	}
	s.AddEncryptionKey()
	s.AddEndpoint()
	s.Add("On the first node, start the cluster:", "sudo kubeadm init --config "+kubeadmFile,
		"mkdir -p ~/.kube && sudo install -m 600 -o \"$USER\" "+adminKubeconfig+" ~/.kube/config")
	s.AddAddOns()
	s.Add("On the first node, make the discovery file. Its token lasts 24 hours; keep it secret:", discoveryCommands...)
}

func addWindows(s *export.Steps) {
	pools := export.WindowsPools(s.Plan)
	for _, pool := range pools {
		s.AddList("On each Windows node of "+pool+", install containerd, kubeadm of "+s.Plan.KubernetesVersion+" and the kubelet of "+s.Plan.Component(defaults.Kubelet, pool).Version.String()+
			`. Copy the pool's folder, if it has one, to c:\, and discovery.conf to c:\etc\kubernetes. Then, in PowerShell as administrator:`,
			"kubeadm join --config "+joinFile(pool), `Remove-Item c:\etc\kubernetes\discovery.conf`)
	}
	if len(pools) > 0 && *s.Profile.Networking.KubeProxy {
		s.Add("Install kube-proxy and the network plugin for Windows, as HostProcess DaemonSets. kubeadm's own kube-proxy runs on Linux only.")
	}
}
