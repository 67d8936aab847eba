package plain

import (
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/export"
)

func steps(s *export.Steps) {
	hosted := s.Profile.ControlPlane.Hosted
	s.AddMachines("kubectl")
	s.AddCopying()
	if !hosted {
		addEtcd(s)
	}
	s.Add("Put the certificates in " + certs + ", under kubeadm's file names, and each component's kubeconfig at /var/lib/COMPONENT/kubeconfig.")
	if names := s.Profile.ControlPlane.Names; len(names) > 0 && !hosted {
		s.Add("Make the API server's certificate for these names too: " + strings.Join(names, ", ") + ".")
	}
	s.AddEncryptionKey()
	s.AddEndpoint()
	s.AddNodeIP("its unit")
	if s.Plan.SharedKubelet.Setting("resolv-conf") == nil {
		s.Add("Where systemd-resolved runs, also give the kubelet --resolv-conf=/run/systemd/resolve/resolv.conf, or CoreDNS forwards to itself and stops.")
	}
	s.AddList("Start the kubelet, on the control plane first, from a systemd unit with:",
		"EnvironmentFile="+flagsFile(defaults.Kubelet), "ExecStart=/usr/bin/kubelet $"+argumentsVariable(defaults.Kubelet))
	if s.Plan.Version.Minor < catalog.Oldest && !hosted {
		s.Add("Start your API server and kube-proxy, and the controller manager and scheduler from their own flags.env in the same way.")
	}
	if !hosted {
		s.Add("Once the API answers, let it reach the kubelets, and let nodes get and renew their certificates:", bindings(s.Plan)...)
		s.Add("Label each control-plane node, since a kubelet may not give itself that role:", "kubectl label node NODE "+roleLabel)
	}
	addWindows(s)
	s.AddAddOns()
	s.Add("Install CoreDNS, with " + s.Plan.Addresses.ClusterDNS.String() + " as its Service's address.")
	s.AddApproval()
}

const (
	certs     = "/etc/kubernetes/certs"
	roleLabel = "node-role.kubernetes.io/control-plane="
)

func addEtcd(s *export.Steps) {
	etcd := "Start etcd"
	if api := s.Plan.Component(defaults.APIServer, ""); api != nil {
		etcd += " at " + api.Effective("etcd-servers")
	}
	if own := s.Plan.Component(defaults.EtcdComponent, ""); own == nil {
		s.Add(etcd + "; kubewiz does not write it.")
	} else {
		s.AddList(etcd+"; kubewiz does not write it. Add your flags to its command line:", export.QuotedFlags(own)...)
	}
}

// bindings give the rights that an installer would. The user is the name in apiserver-kubelet-client.crt.
func bindings(plan *defaults.Plan) []string {
	const create, requests = "kubectl create clusterrolebinding kubewiz:", " --clusterrole system:certificates.k8s.io:certificatesigningrequests:"
	commands := []string{
		create + "reach-kubelets --clusterrole system:kubelet-api-admin --user kube-apiserver-kubelet-client",
		create + "approve-renewals" + requests + "selfnodeclient --group system:nodes",
	}
	if plan.Facts.BootstrapTokens {
		commands = append(commands,
			create+"request-certificates --clusterrole system:node-bootstrapper --group system:bootstrappers",
			create+"approve-new-nodes"+requests+"nodeclient --group system:bootstrappers")
	}
	return commands
}

func addWindows(s *export.Steps) {
	for _, pool := range export.WindowsPools(s.Plan) {
		s.AddList("On each Windows node of "+pool+", install a container runtime, and the kubelet and kube-proxy of "+s.Plan.Component(defaults.Kubelet, pool).Version.String()+
			`. Copy the pool's folder to c:\, add its kubeconfig and ca.crt, run kube-proxy as a service, and start the kubelet in PowerShell:`,
			". "+windowsFlagsFile+`; & c:\k\kubelet.exe @KubeletArgs`)
	}
}
