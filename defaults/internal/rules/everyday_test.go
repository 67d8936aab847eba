package rules_test

import (
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func TestMetrics(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Profile: "features: {metrics: true}", Findings: []string{"note open-metrics features.metrics"}, Values: scenario.Values{
			"kube-controller-manager bind-address": "0.0.0.0", "kube-scheduler bind-address": "0.0.0.0",
			"etcd listen-metrics-urls": "http://0.0.0.0:2381", "kube-proxy metrics-bind-address": "0.0.0.0:10249", "kubelet@workers rotate-server-certificates": "true",
		}},
		{Profile: "target: plain, networking: {ipFamily: ipv6}, features: {metrics: true}", Values: scenario.Values{
			"kube-scheduler bind-address": "::", "kube-proxy metrics-bind-address": "[::]:10249",
		}},
		{Profile: "features: {metrics: true, hardening: cis}", Findings: []string{"note open-metrics features.metrics"}, Says: "stay on the node",
			Values: scenario.Values{"kube-proxy metrics-bind-address": scenario.Absent}},
		{Profile: "target: kops, cloud: {provider: aws}, features: {metrics: true}", Values: scenario.Values{
			"kube-proxy metrics-bind-address": "0.0.0.0:10249", "kubelet@workers rotate-server-certificates": scenario.Absent,
		}},
		{Profile: "target: plain, kubernetesVersion: 1.15.3, features: {metrics: true}", Findings: []string{"error cannot-express features.metrics"}},
	})
}

func TestReservations(t *testing.T) {
	const on = "features: {reservations: true}, "
	reserves := func(value string) scenario.Values { return scenario.Values{"kubelet@a kube-reserved": value} }
	scenario.Run(t, []scenario.Case{
		{Profile: on + "pools: [{name: a}]", Values: reserves("cpu=70m,ephemeral-storage=1Gi,memory=512Mi"), Findings: []string{"note unknown-machine-size pools[a].machineType"}},
		{Profile: on + "pools: [{name: a, machineType: 4cpu-16gb}]", Values: reserves("cpu=80m,ephemeral-storage=1Gi,memory=2662Mi"), Only: "pools"},
		{Profile: on + "cloud: {provider: aws}, pools: [{name: a, machineType: m6i.xlarge}]", Values: reserves("cpu=80m,ephemeral-storage=1Gi,memory=2662Mi")},
		{Profile: on + "cloud: {provider: aws}, pools: [{name: a, machineType: c7g.4xlarge}]", Values: reserves("cpu=110m,ephemeral-storage=1Gi,memory=3645Mi")},
		{Profile: on + "cloud: {provider: gce}, pools: [{name: a, machineType: n2d-highmem-2}]", Values: reserves("cpu=70m,ephemeral-storage=1Gi,memory=2662Mi")},
		{Profile: on + "cloud: {provider: azure}, pools: [{name: a, machineType: Standard_F2s_v2}]", Values: reserves("cpu=70m,ephemeral-storage=1Gi,memory=1024Mi")},
		{Profile: on + "pools: [{name: a, os: windows}]", Values: scenario.Values{"kubelet@a system-reserved": "memory=2Gi"}},
	})
}

func TestSwap(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Profile: "features: {swap: true}, pools: [{name: a}, {name: w, os: windows}]", Values: scenario.Values{
			"kubelet@a fail-swap-on": "false", "kubelet@a memorySwap.swapBehavior": "LimitedSwap", "kubelet@a feature-gates": scenario.Absent,
			"kubelet@w fail-swap-on": scenario.Absent,
		}},
		{Profile: "kubernetesVersion: 1.29.4, features: {swap: true}", Values: scenario.Values{"kubelet@workers feature-gates": "NodeSwap=true"}},
		{Profile: "target: plain, kubernetesVersion: 1.20.4, features: {swap: true}", Values: scenario.Values{
			"kubelet@workers fail-swap-on": "false", "kubelet@workers memorySwap.swapBehavior": scenario.Absent,
		}},
	})
}

func TestControlPlaneChoices(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Profile: "target: plain, controlPlane: {schedulable: true}", Values: scenario.Values{"kubelet@control-plane register-with-taints": scenario.Absent}},
		{Profile: "target: kops, cloud: {provider: aws}, controlPlane: {schedulable: true}", Findings: []string{"error cannot-express controlPlane.schedulable"}},
		{Profile: `controlPlane: {names: [K8s.Example.com, "*.example.com", "fd00::1"]}`, Only: "controlPlane"},
		{Profile: `controlPlane: {names: ["k8s.example.com:6443"]}`, Findings: []string{"error invalid-name controlPlane.names"}},
		{Profile: "controlPlane: {hosted: true, names: [a]}", Findings: []string{"warning unused-setting controlPlane.names"}},
	})
}
