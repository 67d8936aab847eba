package address_test

import (
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func TestCapacity(t *testing.T) {
	const (
		flannel  = "networking: {plugin: flannel}, "
		fourFit  = "cidrs: {pods: [10.244.0.0/22]}, "
		manyPods = "components: {kubelet: {flags: {max-pods: ['500']}}}"
		azure    = "cloud: {provider: azure}, networking: {plugin: azure-cni}, "
		awsVPC   = "cloud: {provider: aws}, networking: {plugin: aws-vpc}, controlPlane: {machineType: t3.medium}, "
	)
	scenario.Run(t, []scenario.Case{
		{Profile: flannel + fourFit + "pools: [{name: a, max: 5}]", Findings: []string{"error too-many-nodes cidrs.pods"}, Says: "fits 4 nodes, you plan 6", Suggests: "10.244.0.0/16"},
		{Profile: fourFit + "pools: [{name: a, max: 5}]", Findings: []string{"warning too-many-nodes cidrs.pods"}},
		{Profile: flannel + fourFit + "pools: [{name: a, max: 3}, {name: b, role: bastion}]", Findings: []string{"warning no-spare-node cidrs.pods"}},
		{Profile: flannel + "pools: [{name: a, max: 1000}]", Findings: []string{"error too-many-nodes cidrs.pods"}, Suggests: "10.244.0.0/14"},
		{Profile: flannel + manyPods, Findings: []string{"error too-many-pods cidrs.nodeMaskIPv4"}, Says: "max-pods is 500", Suggests: "23"},
		{Profile: manyPods, Findings: []string{"warning too-many-pods cidrs.nodeMaskIPv4"}},

		// Four machines take 31 addresses each, and Azure keeps five.
		{Profile: azure + "cidrs: {network: [10.1.1.0/25]}, pools: [{name: a, max: 3}]", Findings: []string{"error subnet-full cidrs.network"}, Says: "123 addresses to give, and its 4 machines and their pods need 124"},
		{Profile: azure + "cidrs: {network: [10.1.1.0/25]}, pools: [{name: a, max: 2}]", Findings: []string{"warning no-spare-node cidrs.network"}},
		{Profile: azure + manyPods, Findings: []string{"warning too-many-pods components.kubelet.flags[max-pods]"}},
		{Profile: awsVPC + "cidrs: {subnets: [{name: s, cidr: 172.20.0.0/24}]}, pools: [{name: a, machineType: m5.large, max: 8}]", Findings: []string{"error subnet-full cidrs.subnets[s].cidr"}, Suggests: "172.20.0.0/20"},
		{Profile: awsVPC + "cidrs: {subnets: [{name: s, cidr: 172.20.0.0/24}]}, pools: [{name: a, machineType: m5.large, max: 7}]"},
		{Profile: awsVPC + "pools: [{name: a, machineType: m5.large, kubelet: {flags: {max-pods: ['30']}}}]", Findings: []string{"warning too-many-pods pools[a].kubelet.flags[max-pods]"}},
		{Profile: awsVPC + "pools: [{name: a, machineType: z9.huge}]", Findings: []string{"warning unknown-machine-type pools[a].machineType"}},
		{Profile: "cidrs: {network: [192.168.1.0/28]}, pools: [{name: a, max: 14}]", Findings: []string{"error subnet-full cidrs.network"}},
	})
}

func TestMaxPodsFollowsTheAWSMachine(t *testing.T) {
	const pools = ", pools: [{name: small, machineType: t2.medium}, {name: big, machineType: m5.24xlarge}]"
	for _, start := range []string{"networking: {plugin: aws-vpc}", "target: kops, networking: {plugin: cilium-eni}"} {
		scenario.Case{Profile: start + ", cloud: {provider: aws}" + pools, Values: scenario.Of("kubelet@small", "max-pods=17")}.Check(t)
		scenario.Case{Profile: start + ", cloud: {provider: aws}" + pools, Values: scenario.Of("kubelet@big", "max-pods=110")}.Check(t)
	}
	scenario.Case{Profile: "cloud: {provider: aws}" + pools, Values: scenario.Of("kubelet@small", "max-pods")}.Check(t)
}

func TestGauges(t *testing.T) {
	for profile, want := range map[string]model.Capacity{
		"": {
			Nodes:       model.Gauge{Need: 3, Room: 256, Limit: "a /24 each of 10.244.0.0/16"},
			PodsPerNode: model.Gauge{Need: 110, Room: 254, Limit: "a /24 for each node"},
			Services:    model.Gauge{Need: 2, Room: 1<<20 - 2, Limit: "10.96.0.0/12"},
		},
		"networking: {ipFamily: dual}": {
			Nodes:       model.Gauge{Need: 3, Room: 256, Limit: "a /24 each of 10.244.0.0/16"},
			PodsPerNode: model.Gauge{Need: 110, Room: 254, Limit: "a /24 for each node"},
			Services:    model.Gauge{Need: 2, Room: 1<<16 - 2, Limit: "fd00:10:96::/112"},
		},
		"cloud: {provider: azure}, networking: {plugin: azure-cni}, cidrs: {network: [10.1.0.0/24]}, pools: [{name: a, max: 9}]": {
			Nodes:       model.Gauge{Need: 10, Room: 251 / 31, Limit: "addresses in 10.1.0.0/24"},
			PodsPerNode: model.Gauge{Need: 30, Room: 250, Limit: "an interface on Azure"},
			Services:    model.Gauge{Need: 2, Room: 1<<16 - 2, Limit: "10.0.0.0/16"},
		},
		"target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}": {
			Nodes:       model.Gauge{Need: 3},
			PodsPerNode: model.Gauge{Need: 110},
			Services:    model.Gauge{Need: 2, Room: 1<<20 - 2, Limit: "fd00:5e4f:ce::/108"},
		},
	} {
		if got := defaults.Resolve(scenario.Profile(t, profile)).Addresses; got.Capacity != want || got.MaxNodes != want.Nodes.Room {
			t.Errorf("%s\n  got  %v, %d nodes\n  want %v", profile, got.Capacity, got.MaxNodes, want)
		}
	}
}
