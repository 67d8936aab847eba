package defaults

import (
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
)

func TestCapacity(t *testing.T) {
	const (
		flannel  = "networking: {plugin: flannel}, "
		fourFit  = "cidrs: {pods: [10.244.0.0/22]}, "
		manyPods = "components: {kubelet: {flags: {max-pods: ['500']}}}"
		azure    = "cloud: {provider: azure}, networking: {plugin: azure-cni}, "
		awsVPC   = "cloud: {provider: aws}, networking: {plugin: aws-vpc}, controlPlane: {machineType: t3.medium}, "
	)
	expectFindings(t, []finding{
		{profile: flannel + fourFit + "pools: [{name: a, max: 5}]", code: model.CodeTooManyNodes, field: model.FieldPods, says: "fits 4 nodes, you plan 6", suggests: "10.244.0.0/16"},
		{profile: fourFit + "pools: [{name: a, max: 5}]", severity: model.Warning, code: model.CodeTooManyNodes, field: model.FieldPods},
		{profile: flannel + fourFit + "pools: [{name: a, max: 3}, {name: b, role: bastion}]", severity: model.Warning, code: model.CodeNoSpareNode, field: model.FieldPods},
		{profile: flannel + "pools: [{name: a, max: 1000}]", code: model.CodeTooManyNodes, field: model.FieldPods, suggests: "10.244.0.0/14"},
		{profile: flannel + manyPods, code: model.CodeTooManyPods, field: model.FieldMaskIPv4, says: "max-pods is 500", suggests: "23"},
		{profile: manyPods, severity: model.Warning, code: model.CodeTooManyPods, field: model.FieldMaskIPv4},

		// Four machines take 31 addresses each, and Azure keeps five.
		{profile: azure + "cidrs: {network: [10.1.1.0/25]}, pools: [{name: a, max: 3}]", code: model.CodeSubnetFull, field: model.FieldNetwork, says: "123 addresses to give, and its 4 machines and their pods need 124"},
		{profile: azure + "cidrs: {network: [10.1.1.0/25]}, pools: [{name: a, max: 2}]", severity: model.Warning, code: model.CodeNoSpareNode, field: model.FieldNetwork},
		{profile: azure + manyPods, severity: model.Warning, code: model.CodeTooManyPods, field: "components.kubelet.flags[max-pods]"},
		{profile: awsVPC + "cidrs: {subnets: [{name: s, cidr: 172.20.0.0/24}]}, pools: [{name: a, machineType: m5.large, max: 8}]",
			code: model.CodeSubnetFull, field: "cidrs.subnets[s].cidr", suggests: "172.20.0.0/20"},
		{profile: awsVPC + "cidrs: {subnets: [{name: s, cidr: 172.20.0.0/24}]}, pools: [{name: a, machineType: m5.large, max: 7}]"},
		{profile: awsVPC + "pools: [{name: a, machineType: m5.large, kubelet: {flags: {max-pods: ['30']}}}]", severity: model.Warning, code: model.CodeTooManyPods, field: "pools[a].kubelet.flags[max-pods]"},
		{profile: awsVPC + "pools: [{name: a, machineType: z9.huge}]", severity: model.Warning, code: model.CodeUnknownMachineType, field: "pools[a].machineType"},
		{profile: "cidrs: {network: [192.168.1.0/28]}, pools: [{name: a, max: 14}]", code: model.CodeSubnetFull, field: model.FieldNetwork},
	})
}

func TestMaxPodsFollowsTheAWSMachine(t *testing.T) {
	const pools = ", pools: [{name: small, machineType: t2.medium}, {name: big, machineType: m5.24xlarge}]"
	for _, start := range []string{"networking: {plugin: aws-vpc}", "target: kops, networking: {plugin: cilium-eni}"} {
		expectValues(t, start+", cloud: {provider: aws}"+pools, model.Kubelet, "small", "max-pods=17")
		expectValues(t, start+", cloud: {provider: aws}"+pools, model.Kubelet, "big", "max-pods=110")
	}
	expectValues(t, "cloud: {provider: aws}"+pools, model.Kubelet, "small", "max-pods")
}

func TestGauges(t *testing.T) {
	for profile, want := range map[string]model.Capacity{
		"":                             {model.Gauge{3, 256, "a /24 each of 10.244.0.0/16"}, model.Gauge{110, 254, "a /24 for each node"}, model.Gauge{2, 1<<20 - 2, "10.96.0.0/12"}},
		"networking: {ipFamily: dual}": {model.Gauge{3, 256, "a /24 each of 10.244.0.0/16"}, model.Gauge{110, 254, "a /24 for each node"}, model.Gauge{2, 1<<16 - 2, "fd00:10:96::/112"}},
		"cloud: {provider: azure}, networking: {plugin: azure-cni}, cidrs: {network: [10.1.0.0/24]}, pools: [{name: a, max: 9}]": {
			model.Gauge{10, 251 / 31, "addresses in 10.1.0.0/24"}, model.Gauge{30, 250, "an interface on Azure"}, model.Gauge{2, 1<<16 - 2, "10.0.0.0/16"}},
		"target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}": {model.Gauge{Need: 3}, model.Gauge{Need: 110}, model.Gauge{2, 1<<20 - 2, "fd00:5e4f:ce::/108"}},
	} {
		if got := Resolve(cloudProfile(t, profile)).Addresses; got.Capacity != want || got.MaxNodes != want.Nodes.Room {
			t.Errorf("%s\n  got  %v, %d nodes\n  want %v", profile, got.Capacity, got.MaxNodes, want)
		}
	}
}
