package rules_test

import (
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func onAzure(version, rest string) string {
	return "target: plain\nkubernetesVersion: " + version + "\ncloud: {provider: azure, controller: in-tree}\n" + rest
}

func TestAzureKubelet(t *testing.T) {
	const cni, kubenet = "networking: {plugin: azure-cni}\n", "networking: {plugin: kubenet}\n"
	const gpus = "pools: [{name: workers}, {name: gpu, machineType: Standard_NC6}]\n"
	scenario.Run(t, []scenario.Case{
		{Name: "1.11", Profile: onAzure("1.11.5", cni), Values: scenario.Values{
			"kubelet@workers address": "0.0.0.0", "kubelet@workers allow-privileged": "true", "kubelet@workers cadvisor-port": "0",
			"kubelet@workers cloud-provider": "azure", "kubelet@workers cluster-dns": "10.0.0.10", "kubelet@workers max-pods": "30",
			"kubelet@workers network-plugin": "cni", "kubelet@workers non-masquerade-cidr": "0.0.0.0/0", "kubelet@workers pod-max-pids": "100",
			"kubelet@workers feature-gates": "PodPriority=true", "kubelet@workers config": scenario.Absent,
		}},
		{Name: "1.6", Profile: onAzure("1.6.9", kubenet), Values: scenario.Values{
			"kubelet@workers pod-max-pids": scenario.Absent, "kubelet@workers feature-gates": scenario.Absent, "kubelet@workers network-plugin": "kubenet",
			"kubelet@workers pod-infra-container-image": "k8s.gcr.io/pause-amd64:3.0", "kubelet@workers max-pods": "110",
		}, Findings: []string{"note not-in-old-version kubernetesVersion"}},
		{Name: "1.15", Profile: onAzure("1.15.0", cni), Values: scenario.Values{"kubelet@workers allow-privileged": scenario.Absent, "kubelet@workers cadvisor-port": scenario.Absent}},
		{
			Name: "the user's flag that an old version lacks", Profile: onAzure("1.12.2", cni+"components: {kubelet: {flags: {cadvisor-port: 0}}}"),
			Findings: []string{"error not-in-old-version components.kubelet.flags[cadvisor-port]"},
		},
		{Name: "kubenet under Calico", Profile: onAzure("1.11.5", "networking: {plugin: kubenet, policy: calico}"), Values: scenario.Values{"kubelet@workers network-plugin": "cni"}},
		{Name: "hosted", Profile: onAzure("1.11.5", kubenet+"controlPlane: {hosted: true}"), Values: scenario.Values{"kubelet@workers non-masquerade-cidr": "10.244.0.0/16"}},
		{Name: "GPUs on 1.9", Profile: onAzure("1.9.11", cni+gpus), Values: scenario.Values{
			"kubelet@gpu feature-gates": "Accelerators=true,PodPriority=true", "kubelet@workers feature-gates": "PodPriority=true",
		}},
		{Name: "GPUs on 1.10", Profile: onAzure("1.10.9", cni+gpus), Values: scenario.Values{"kubelet@gpu feature-gates": "PodPriority=true"}},
		{
			Name: "the user's gate wins", Profile: onAzure("1.11.5", cni+"pools: [{name: a, kubelet: {featureGates: {PodPriority: false}}}]"),
			Values: scenario.Values{"kubelet@a feature-gates": "PodPriority=false"},
		},
		{
			Name: "enforced in a pool too", Profile: onAzure("1.11.5", cni+"pools: [{name: a, kubelet: {flags: {anonymous-auth: true}}}]"),
			Values: scenario.Values{"kubelet@a anonymous-auth": "false"}, Findings: []string{"warning enforced pools[a].kubelet.flags[anonymous-auth]"},
		},
		{
			Name: "insecure, by flags", Profile: onAzure("1.11.5", cni+"features: {secureKubelet: false}\npools: [{name: a}, {name: w, os: windows}]"),
			Values:   scenario.Values{"kubelet@a anonymous-auth": scenario.Absent, "kubelet@a client-ca-file": scenario.Absent, "kubelet@w anonymous-auth": scenario.Absent, "kubelet@w client-ca-file": scenario.Absent},
			Findings: []string{"warning insecure-kubelet features.secureKubelet"},
		},
		{
			Name: "insecure, by file", Profile: onAzure("1.24.3", cni+"features: {secureKubelet: false}"),
			Values: scenario.Values{"kubelet@workers anonymous-auth": "true", "kubelet@workers client-ca-file": "/etc/kubernetes/certs/ca.crt"},
		},
		{Name: "1.37", Profile: "target: plain\nkubernetesVersion: 1.37.2\ncloud: {provider: azure}\n" + cni, Values: scenario.Values{
			"kubelet@workers cloud-config": scenario.Absent, "kubelet@workers pod-infra-container-image": scenario.Absent, "kubelet@workers pod-max-pids": "-1",
			"kubelet@workers eviction-hard": "memory.available<750Mi,nodefs.available<10%,nodefs.inodesFree<5%", "kubelet@workers cloud-provider": "external",
		}},
		{
			Name: "kubeadm enforces nothing", Profile: "cloud: {provider: azure}\n" + cni + "components: {kubelet: {flags: {address: 10.240.0.4}}}",
			Values: scenario.Values{"kubelet@workers address": "10.240.0.4", "kubelet@workers kubeconfig": "/etc/kubernetes/kubelet.conf", "kubelet@workers cgroups-per-qos": "true"},
		},
	})
}

func TestWindowsKubelet(t *testing.T) {
	const pools = "pools: [{name: w, os: windows, kubelet: {flags: {system-reserved: memory=4Gi}}}, {name: linux}]\n"
	scenario.Run(t, []scenario.Case{
		{Name: "1.11 on Azure", Profile: onAzure("1.11.5", "networking: {plugin: azure-cni}\n"+pools), Values: scenario.Values{
			"kubelet@w kubeconfig": `c:\k\config`, "kubelet@w cloud-config": `c:\k\azure.json`, "kubelet@w pod-manifest-path": scenario.Absent,
			"kubelet@w pod-infra-container-image": "kubletwin/pause", "kubelet@w enforce-node-allocatable": "", "kubelet@w resolv-conf": "",
			"kubelet@w system-reserved": "memory=2Gi", "kubelet@w image-pull-progress-deadline": "20m", "kubelet@linux pod-manifest-path": "/etc/kubernetes/manifests",
		}},
		{Name: "1.24 on Azure", Profile: onAzure("1.24.3", "networking: {plugin: azure-cni}\n"+pools), Values: scenario.Values{
			"kubelet@w pod-infra-container-image": scenario.Absent, "kubelet@w system-reserved": "memory=4Gi", "kubelet@w eviction-hard": "memory.available<750Mi,nodefs.available<10%",
		}},
		{Name: "elsewhere", Profile: "target: plain\nkubernetesVersion: 1.29.4\n" + pools, Values: scenario.Values{
			"kubelet@w cgroups-per-qos": "false", "kubelet@w client-ca-file": `c:\k\ca.crt`, "kubelet@w cloud-config": scenario.Absent, "kubelet@linux cgroups-per-qos": scenario.Absent,
		}},
		{
			Name: "kubeadm", Profile: pools + "components: {kubelet: {flags: {eviction-hard: nodefs.inodesFree<9%}}}",
			Values:   scenario.Values{"kubelet@w kubeconfig": "/etc/kubernetes/kubelet.conf", "kubelet@w eviction-hard": "imagefs.available<15%,memory.available<500Mi,nodefs.available<10%"},
			Carriers: scenario.Carriers{"kubelet@w enforce-node-allocatable": defaults.ViaFlag},
			Findings: []string{"warning linux-only components.kubelet.flags[eviction-hard]"},
		},
	})
}
