package format_test

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
	"github.com/kubewiz/kubewiz/internal/format"
)

func TestPrintedSteps(t *testing.T) {
	const plain, kops = "target: plain", "target: kops, cloud: {provider: aws}"
	for _, c := range []struct{ profile, has, lacks string }{
		{"target: kubeadm", "net.ipv4.ip_forward=1", "net.ipv6"},
		{"target: kubeadm", "SystemdCgroup = true), and kubeadm, kubectl and the kubelet", ""},
		{"target: kubeadm", "tar -C ./-x -cf - . | ssh NODE", "tar -C -x"},
		{"target: kubeadm", "sudo tar -C / -xf - --no-same-owner", "sudo cp"},
		{"target: kubeadm", "join-workers.yaml && sudo rm /etc/kubernetes/discovery.conf", ""},
		{"target: kubeadm", "cannot read cluster-info", ""},
		{"features: {swap: true}", "IP forwarding", "swapoff"},
		{"networking: {ipFamily: dual}", "/etc/sysconfig/kubelet", ""},
		{"pools: [{name: old, kubernetesVersion: 1.32.3}]", "pool old: the kubelet of 1.32.3", ""},
		{"pools: [{name: w, os: windows}]", "kube-proxy and the network plugin for Windows", "sudo kubeadm join"},
		{"cloud: {provider: aws}", "private DNS name", ""},
		{"cloud: {provider: azure}", "cloud-node-manager", "\n  --controllers=*"},
		{"networking: {plugin: kubenet, policy: calico}, cloud: {provider: gce}", "Calico for policy only", ""},
		{"cloud: {provider: aws}, pools: [{name: gpu, machineType: g5.xlarge}]", "device plugin", ""},
		{plain, "system:kubelet-api-admin --user kube-apiserver-kubelet-client", ""},
		{plain, "system:node-bootstrapper --group system:bootstrappers", ""},
		{plain + ", features: {bootstrapTokens: false}", "selfnodeclient --group system:nodes", "bootstrappers"},
		{plain, "kubectl label node NODE node-role.kubernetes.io/control-plane=", ""},
		{plain, "--resolv-conf=/run/systemd/resolve/resolv.conf", ""},
		{kops, "kops create -f ./-x/cluster.yaml", ""},
		{kops, "kops reconcile cluster", ""},
		{kops + ", kubernetesVersion: 1.26.4, networking: {plugin: kindnet}", "Install kOps 1.32", ""},
		{"target: kops, kubernetesVersion: 1.25.4", "Install kOps 1.31", ""},
		{"target: kops", "kops.k8s.io_hosts.yaml", ""},
	} {
		steps := strings.Join(format.Steps(scenario.Plan(t, c.profile), "-x"), "\n")
		if !strings.Contains(steps, c.has) || c.lacks != "" && strings.Contains(steps, c.lacks) {
			t.Errorf("with %s, the steps must have %q and lack %q:\n%s", c.profile, c.has, c.lacks, steps)
		}
	}
}

func TestPlainMountsWhatTheTrustedCertificatesLinkTo(t *testing.T) {
	pod := string(contentOf(t, plainProfile(), "control-plane/etc/kubernetes/manifests/kube-apiserver.yaml"))
	for _, folder := range []string{"/usr/share/ca-certificates", "/etc/pki/ca-trust"} {
		if !strings.Contains(pod, "path: "+folder+"\n      type: DirectoryOrCreate") {
			t.Errorf("%s is not mounted:\n%s", folder, pod)
		}
	}
}

func TestNamesAndASchedulableControlPlaneAreWritten(t *testing.T) {
	for _, c := range []struct{ profile, file, has string }{
		{"controlPlane: {names: [K8s.example.com]}", "kubeadm.yaml", "certSANs:\n  - k8s.example.com"},
		{"controlPlane: {schedulable: true, count: 3, endpoint: a.example.com}", "join-" + defaults.ControlPlanePool + ".yaml", "taints: []"},
		{"target: kops, controlPlane: {names: [k8s.example.com]}", "cluster.yaml", "additionalSans:\n  - k8s.example.com"},
	} {
		if text := string(contentOf(t, scenario.Profile(t, c.profile), c.file)); !strings.Contains(text, c.has) {
			t.Errorf("%s lacks %q:\n%s", c.file, c.has, text)
		}
	}
}
