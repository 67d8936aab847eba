package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// Steps lists, in order, what takes the files in dir to a running cluster. The plan must have no errors.
// A step is a sentence, followed by its commands on lines of their own, indented by two spaces.
func Steps(plan *defaults.Plan, dir string) []string {
	s := &steps{plan: plan, profile: &plan.Effective, dir: dir}
	switch plan.Target {
	case defaults.KopsTarget:
		kopsSteps(s)
	case defaults.Plain:
		plainSteps(s)
	default:
		kubeadmSteps(s)
	}
	return s.list
}

type steps struct {
	plan    *defaults.Plan
	profile *defaults.Profile
	dir     string
	list    []string
}

func (s *steps) add(sentence string, commands ...string) {
	s.list = append(s.list, strings.Join(append([]string{sentence}, commands...), "\n  "))
}

// path names a written file for a sentence.
func (s *steps) path(name string) string {
	if s.dir == "" || s.dir == "." {
		return name
	}
	return strings.TrimSuffix(s.dir, "/") + "/" + name
}

func kubeadmSteps(s *steps) {
	hosted, several := s.profile.ControlPlane.Hosted, *s.profile.ControlPlane.Count > 1
	s.add(fmt.Sprintf("On every machine, install a container runtime, and kubeadm and the kubelet of %s.", s.plan.KubernetesVersion))
	s.addNodeIP("/etc/default/kubelet, as KUBELET_EXTRA_ARGS")
	if hosted {
		s.add("Ask the control plane's host for a kubeconfig with its address, its CA and a bootstrap token; that is discovery.conf.")
	} else {
		s.add("Copy the contents of " + s.path("control-plane/") + " to / on each control-plane node, and " + s.path(kubeadmFile) + " to the first.")
		if len(s.profile.Etcd.Servers) > 0 && s.plan.Facts.EtcdTLS {
			api := s.plan.Component(defaults.APIServer, "")
			s.add("Put etcd's CA and a client certificate and key on the first node:", api.Effective("etcd-cafile"), api.Effective("etcd-certfile"), api.Effective("etcd-keyfile"))
		}
		s.addEncryptionKey()
		s.addEndpoint()
		s.add("On the first node, start the cluster:", "sudo kubeadm init --config "+kubeadmFile,
			"mkdir -p ~/.kube && sudo install -m 600 -o \"$USER\" /etc/kubernetes/admin.conf ~/.kube/config")
		s.addAddOns()
		s.add("On the first node, make the discovery file. Its token lasts 24 hours; keep it secret:",
			`server=$(kubectl config view --minify -o jsonpath='{.clusters[0].cluster.server}')`,
			`edit() { kubectl --kubeconfig discovery.conf config "$@"; }`,
			`edit set-cluster join --server "$server" --certificate-authority /etc/kubernetes/pki/ca.crt --embed-certs`,
			`edit set-credentials join --token "$(sudo kubeadm token create)"`,
			"edit set-context join --cluster join --user join && edit use-context join")
	}
	if several && !hosted {
		shared := "ca.*, sa.*, front-proxy-ca.* and etcd/ca.*"
		if len(s.profile.Etcd.Servers) > 0 {
			shared = "ca.*, sa.*, front-proxy-ca.* and the etcd files"
		}
		s.add("Share the certificates: copy " + shared + " from /etc/kubernetes/pki to the other control-plane nodes.")
		s.add("Copy discovery.conf to "+discoveryFile+" on each of them, and join it:", "sudo kubeadm join --config "+joinFile(defaults.ControlPlanePool))
	}

	var joins []string
	patched := len(kubeletPatches(s.plan)) > 0
	for _, kubelet := range kubelets(s.plan) {
		if kubelet.Pool != defaults.ControlPlanePool {
			joins = append(joins, "sudo kubeadm join --config "+joinFile(kubelet.Pool))
		}
	}
	sentence := "Copy discovery.conf to " + discoveryFile + " on each other node"
	if patched {
		sentence += ", and its pool's folder, if it has one, to /"
	}
	if len(joins) > 0 {
		s.add(sentence+". Join it with its pool's file:", joins...)
	}
	s.addApproval()
	if patched {
		s.add("Later, pass --patches /etc/kubernetes/patches to kubeadm upgrade on each node that has that folder, or its pool's settings are lost.")
	}
}

func plainSteps(s *steps) {
	s.add(fmt.Sprintf("On every machine, install a container runtime and the kubelet of %s.", s.plan.KubernetesVersion))
	s.add("Copy the contents of each pool's folder in " + s.path("") + "POOL/ to / on its nodes.")
	if !s.profile.ControlPlane.Hosted {
		etcd := "Start etcd"
		if api := s.plan.Component(defaults.APIServer, ""); api != nil {
			etcd += " at " + api.Effective("etcd-servers")
		}
		s.add(etcd + "; kubewiz does not write it.")
	}
	s.add("Put the certificates in /etc/kubernetes/certs, under kubeadm's file names, and each component's kubeconfig at /var/lib/COMPONENT/kubeconfig.")
	s.addEncryptionKey()
	s.addEndpoint()
	s.addNodeIP("its unit")
	s.add("Start the kubelet, on the control plane first, from a systemd unit with:",
		"EnvironmentFile="+flagsFile(defaults.Kubelet), "ExecStart=/usr/bin/kubelet $"+argumentsVariable(defaults.Kubelet))
	if s.plan.Version.Minor < catalog.Oldest && !s.profile.ControlPlane.Hosted {
		s.add("Start your API server and kube-proxy, and the controller manager and scheduler from their own flags.env in the same way.")
	}
	if windows := slices.Sorted(maps.Keys(windowsPools(s.plan))); len(windows) > 0 {
		s.add("In "+strings.Join(windows, " and ")+`, copy the folder to c:\, run kube-proxy as a service, and start the kubelet with:`,
			". "+windowsFlagsFile+`; & c:\k\kubelet.exe @KubeletArgs`)
	}
	s.addAddOns()
	s.add("Install CoreDNS, with " + s.plan.Addresses.ClusterDNS.String() + " as its Service's address.")
	s.addApproval()
}

func (s *steps) addNodeIP(where string) {
	if s.profile.Networking.IPFamily == defaults.DualStack {
		s.add("Give each node's kubelet --node-ip=FIRST,SECOND in " + where + ": its two addresses, in the order of the Service ranges.")
	}
}

func (s *steps) addEndpoint() {
	if endpoint := s.profile.ControlPlane.Endpoint; endpoint != "" {
		s.add("Point " + endpoint + " at the control-plane nodes.")
	}
}

func (s *steps) addEncryptionKey() {
	for _, file := range s.plan.Files {
		if config, ok := strings.CutSuffix(file.Path, ".template"); ok {
			s.add("On the first control-plane node, make the key that encrypts Secrets. Back that file up, and copy it to any other:",
				`sudo sh -c 'umask 077; set -C; sed "s|@KEY@|$(head -c 32 /dev/urandom | base64)|" `+file.Path+" > "+config+"'")
		}
	}
}

func (s *steps) addAddOns() {
	network := "Install the network plugin, " + string(s.profile.Networking.Plugin)
	if s.profile.Networking.Plugin == defaults.OwnCNI {
		network = "Install your network plugin"
	}
	if pods := s.profile.CIDRs.Pods; len(pods) > 0 {
		network += ", with the pod range " + strings.Join(pods, ",")
	}
	if !*s.profile.Networking.KubeProxy {
		network += ", in place of kube-proxy"
	}
	s.add(network + ".")
	if controller := s.plan.Component(defaults.CloudControllerManager, ""); controller != nil {
		s.add("Install the "+string(s.profile.Cloud.Provider)+" cloud controller, without which nodes stay tainted, with these flags:", commandLine(controller)...)
	}
}

func (s *steps) addApproval() {
	if slices.ContainsFunc(kubelets(s.plan), func(c *defaults.Component) bool { return c.Effective("rotate-server-certificates") == "true" }) {
		s.add("Approve each node's serving certificate, once you have checked that the request is that node's:",
			"kubectl get csr --field-selector spec.signerName=kubernetes.io/kubelet-serving", "kubectl certificate approve NAME")
	}
}
