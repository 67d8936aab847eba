package defaults_test

import (
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
)

func onAzure(version, rest string) string {
	return "target: plain\nkubernetesVersion: " + version + "\ncloud: {provider: azure, controller: in-tree}\n" + rest
}

func TestAzureKubelet(t *testing.T) {
	const cni, kubenet = "networking: {plugin: azure-cni}\n", "networking: {plugin: kubenet}\n"
	const gpus = "pools: [{name: workers}, {name: gpu, machineType: Standard_NC6}]\n"
	runScenarios(t, []scenario{
		{name: "1.11", yaml: onAzure("1.11.5", cni), values: values{
			"kubelet@workers address": "0.0.0.0", "kubelet@workers allow-privileged": "true", "kubelet@workers cadvisor-port": "0",
			"kubelet@workers cloud-provider": "azure", "kubelet@workers cluster-dns": "10.0.0.10", "kubelet@workers max-pods": "30",
			"kubelet@workers network-plugin": "cni", "kubelet@workers non-masquerade-cidr": "0.0.0.0/0", "kubelet@workers pod-max-pids": "100",
			"kubelet@workers feature-gates": "PodPriority=true", "kubelet@workers config": absent,
		}},
		{name: "1.6", yaml: onAzure("1.6.9", kubenet), values: values{
			"kubelet@workers pod-max-pids": absent, "kubelet@workers feature-gates": absent, "kubelet@workers network-plugin": "kubenet",
			"kubelet@workers pod-infra-container-image": "k8s.gcr.io/pause-amd64:3.0", "kubelet@workers max-pods": "110",
		}, findings: []string{"note not-in-old-version kubernetesVersion"}},
		{name: "1.15", yaml: onAzure("1.15.0", cni), values: values{"kubelet@workers allow-privileged": absent, "kubelet@workers cadvisor-port": absent}},
		{
			name: "the user's flag that an old version lacks", yaml: onAzure("1.12.2", cni+"components: {kubelet: {flags: {cadvisor-port: 0}}}"),
			findings: []string{"error not-in-old-version components.kubelet.flags[cadvisor-port]"},
		},
		{name: "kubenet under Calico", yaml: onAzure("1.11.5", "networking: {plugin: kubenet, policy: calico}"), values: values{"kubelet@workers network-plugin": "cni"}},
		{name: "hosted", yaml: onAzure("1.11.5", kubenet+"controlPlane: {hosted: true}"), values: values{"kubelet@workers non-masquerade-cidr": "10.244.0.0/16"}},
		{name: "GPUs on 1.9", yaml: onAzure("1.9.11", cni+gpus), values: values{
			"kubelet@gpu feature-gates": "Accelerators=true,PodPriority=true", "kubelet@workers feature-gates": "PodPriority=true",
		}},
		{name: "GPUs on 1.10", yaml: onAzure("1.10.9", cni+gpus), values: values{"kubelet@gpu feature-gates": "PodPriority=true"}},
		{
			name: "the user's gate wins", yaml: onAzure("1.11.5", cni+"pools: [{name: a, kubelet: {featureGates: {PodPriority: false}}}]"),
			values: values{"kubelet@a feature-gates": "PodPriority=false"},
		},
		{
			name: "enforced in a pool too", yaml: onAzure("1.11.5", cni+"pools: [{name: a, kubelet: {flags: {anonymous-auth: true}}}]"),
			values: values{"kubelet@a anonymous-auth": "false"}, findings: []string{"warning enforced pools[a].kubelet.flags[anonymous-auth]"},
		},
		{
			name: "insecure, by flags", yaml: onAzure("1.11.5", cni+"features: {secureKubelet: false}\npools: [{name: a}, {name: w, os: windows}]"),
			values:   values{"kubelet@a anonymous-auth": absent, "kubelet@a client-ca-file": absent, "kubelet@w anonymous-auth": absent, "kubelet@w client-ca-file": absent},
			findings: []string{"warning insecure-kubelet features.secureKubelet"},
		},
		{
			name: "insecure, by file", yaml: onAzure("1.24.3", cni+"features: {secureKubelet: false}"),
			values: values{"kubelet@workers anonymous-auth": "true", "kubelet@workers client-ca-file": "/etc/kubernetes/certs/ca.crt"},
		},
		{name: "1.37", yaml: "target: plain\nkubernetesVersion: 1.37.2\ncloud: {provider: azure}\n" + cni, values: values{
			"kubelet@workers cloud-config": absent, "kubelet@workers pod-infra-container-image": absent, "kubelet@workers pod-max-pids": "-1",
			"kubelet@workers eviction-hard": "memory.available<750Mi,nodefs.available<10%,nodefs.inodesFree<5%", "kubelet@workers cloud-provider": "external",
		}},
		{
			name: "kubeadm enforces nothing", yaml: "cloud: {provider: azure}\n" + cni + "components: {kubelet: {flags: {address: 10.240.0.4}}}",
			values: values{"kubelet@workers address": "10.240.0.4", "kubelet@workers kubeconfig": "/etc/kubernetes/kubelet.conf", "kubelet@workers cgroups-per-qos": "true"},
		},
	})
}

func TestWindowsKubelet(t *testing.T) {
	const pools = "pools: [{name: w, os: windows, kubelet: {flags: {system-reserved: memory=4Gi}}}, {name: linux}]\n"
	runScenarios(t, []scenario{
		{name: "1.11 on Azure", yaml: onAzure("1.11.5", "networking: {plugin: azure-cni}\n"+pools), values: values{
			"kubelet@w kubeconfig": `c:\k\config`, "kubelet@w cloud-config": `c:\k\azure.json`, "kubelet@w pod-manifest-path": absent,
			"kubelet@w pod-infra-container-image": "kubletwin/pause", "kubelet@w enforce-node-allocatable": "", "kubelet@w resolv-conf": "",
			"kubelet@w system-reserved": "memory=2Gi", "kubelet@w image-pull-progress-deadline": "20m", "kubelet@linux pod-manifest-path": "/etc/kubernetes/manifests",
		}},
		{name: "1.24 on Azure", yaml: onAzure("1.24.3", "networking: {plugin: azure-cni}\n"+pools), values: values{
			"kubelet@w pod-infra-container-image": absent, "kubelet@w system-reserved": "memory=4Gi", "kubelet@w eviction-hard": "memory.available<750Mi,nodefs.available<10%",
		}},
		{name: "elsewhere", yaml: "target: plain\nkubernetesVersion: 1.29.4\n" + pools, values: values{
			"kubelet@w cgroups-per-qos": "false", "kubelet@w client-ca-file": `c:\k\ca.crt`, "kubelet@w cloud-config": absent, "kubelet@linux cgroups-per-qos": absent,
		}},
		{
			name: "kubeadm", yaml: pools + "components: {kubelet: {flags: {eviction-hard: nodefs.inodesFree<9%}}}",
			values:   values{"kubelet@w kubeconfig": "/etc/kubernetes/kubelet.conf", "kubelet@w eviction-hard": "imagefs.available<15%,memory.available<500Mi,nodefs.available<10%"},
			carriers: carriers{"kubelet@w enforce-node-allocatable": defaults.ViaFlag},
			findings: []string{"warning linux-only components.kubelet.flags[eviction-hard]"},
		},
	})
}
