package plain

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/export"
)

func steps(s *export.Steps) {
	s.Add(fmt.Sprintf("On every machine, install a container runtime and the kubelet of %s.", s.Plan.KubernetesVersion))
	s.Add("Copy the contents of each pool's folder in " + s.Path("") + "POOL/ to / on its nodes.")
	if !s.Profile.ControlPlane.Hosted {
		etcd := "Start etcd"
		if api := s.Plan.Component(defaults.APIServer, ""); api != nil {
			etcd += " at " + api.Effective("etcd-servers")
		}
		if own := s.Plan.Component(defaults.EtcdComponent, ""); own == nil {
			s.Add(etcd + "; kubewiz does not write it.")
		} else {
			words := export.CommandLine(own)
			for i := range words {
				words[i] = export.ShellWord(words[i])
			}
			s.Add(etcd+"; kubewiz does not write it. Add your flags to its command line:", words...)
		}
	}
	s.Add("Put the certificates in /etc/kubernetes/certs, under kubeadm's file names, and each component's kubeconfig at /var/lib/COMPONENT/kubeconfig.")
	if names := s.Profile.ControlPlane.Names; len(names) > 0 && !s.Profile.ControlPlane.Hosted {
		s.Add("Make the API server's certificate for these names too: " + strings.Join(names, ", ") + ".")
	}
	s.AddEncryptionKey()
	s.AddEndpoint()
	s.AddNodeIP("its unit")
	s.Add("Start the kubelet, on the control plane first, from a systemd unit with:",
		"EnvironmentFile="+flagsFile(defaults.Kubelet), "ExecStart=/usr/bin/kubelet $"+argumentsVariable(defaults.Kubelet))
	if s.Plan.Version.Minor < catalog.Oldest && !s.Profile.ControlPlane.Hosted {
		s.Add("Start your API server and kube-proxy, and the controller manager and scheduler from their own flags.env in the same way.")
	}
	if windows := slices.Sorted(maps.Keys(windowsPools(s.Plan))); len(windows) > 0 {
		s.Add("In "+strings.Join(windows, " and ")+`, copy the folder to c:\, run kube-proxy as a service, and start the kubelet with:`,
			". "+windowsFlagsFile+`; & c:\k\kubelet.exe @KubeletArgs`)
	}
	s.AddAddOns()
	s.Add("Install CoreDNS, with " + s.Plan.Addresses.ClusterDNS.String() + " as its Service's address.")
	s.AddApproval()
}
