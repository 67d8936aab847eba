package defaults

import "testing"

func TestCapacity(t *testing.T) {
	const (
		flannel  = "networking: {plugin: flannel}, "
		fourFit  = "cidrs: {pods: [10.244.0.0/22]}, "
		manyPods = "components: {kubelet: {flags: {max-pods: ['500']}}}"
		azure    = "cloud: {provider: azure}, networking: {plugin: azure-cni}, "
		awsVPC   = "cloud: {provider: aws}, networking: {plugin: aws-vpc}, controlPlane: {machineType: t3.medium}, "
	)
	expectFindings(t, []finding{
		{profile: flannel + fourFit + "pools: [{name: a, max: 5}]", code: codeTooManyNodes, field: fieldPods, says: "fits 4 nodes, you plan 6", suggests: "10.244.0.0/16"},
		{profile: fourFit + "pools: [{name: a, max: 5}]", severity: Warning, code: codeTooManyNodes, field: fieldPods},
		{profile: flannel + fourFit + "pools: [{name: a, max: 3}, {name: b, role: bastion}]", severity: Warning, code: codeNoSpareNode, field: fieldPods},
		{profile: flannel + "pools: [{name: a, max: 1000}]", code: codeTooManyNodes, field: fieldPods, suggests: "10.244.0.0/14"},
		{profile: flannel + manyPods, code: codeTooManyPods, field: fieldMaskIPv4, says: "max-pods is 500", suggests: "23"},
		{profile: manyPods, severity: Warning, code: codeTooManyPods, field: fieldMaskIPv4},

		// Four machines take 31 addresses each, and Azure keeps five.
		{profile: azure + "cidrs: {network: [10.1.1.0/25]}, pools: [{name: a, max: 3}]", code: codeSubnetFull, field: fieldNetwork, says: "123 addresses to give, and its 4 machines and their pods need 124"},
		{profile: azure + "cidrs: {network: [10.1.1.0/25]}, pools: [{name: a, max: 2}]", severity: Warning, code: codeNoSpareNode, field: fieldNetwork},
		{profile: azure + manyPods, severity: Warning, code: codeTooManyPods, field: "components.kubelet.flags[max-pods]"},
		{profile: awsVPC + "cidrs: {subnets: [{name: s, cidr: 172.20.0.0/24}]}, pools: [{name: a, machineType: m5.large, max: 8}]",
			code: codeSubnetFull, field: "cidrs.subnets[s].cidr", suggests: "172.20.0.0/20"},
		{profile: awsVPC + "cidrs: {subnets: [{name: s, cidr: 172.20.0.0/24}]}, pools: [{name: a, machineType: m5.large, max: 7}]"},
		{profile: awsVPC + "pools: [{name: a, machineType: m5.large, kubelet: {flags: {max-pods: ['30']}}}]", severity: Warning, code: codeTooManyPods, field: "pools[a].kubelet.flags[max-pods]"},
		{profile: awsVPC + "pools: [{name: a, machineType: z9.huge}]", severity: Warning, code: codeUnknownMachineType, field: "pools[a].machineType"},
		{profile: "cidrs: {network: [192.168.1.0/28]}, pools: [{name: a, max: 14}]", code: codeSubnetFull, field: fieldNetwork},
	})
}

func TestMaxPodsFollowsTheAWSMachine(t *testing.T) {
	const pools = ", pools: [{name: small, machineType: t2.medium}, {name: big, machineType: m5.24xlarge}]"
	for _, start := range []string{"networking: {plugin: aws-vpc}", "target: kops, networking: {plugin: cilium-eni}"} {
		expectValues(t, start+", cloud: {provider: aws}"+pools, Kubelet, "small", "max-pods=17")
		expectValues(t, start+", cloud: {provider: aws}"+pools, Kubelet, "big", "max-pods=110")
	}
	expectValues(t, "cloud: {provider: aws}"+pools, Kubelet, "small", "max-pods")
}

func TestGauges(t *testing.T) {
	for profile, want := range map[string]Capacity{
		"":                             {Gauge{3, 256, "a /24 each of 10.244.0.0/16"}, Gauge{110, 254, "a /24 for each node"}, Gauge{2, 1<<20 - 2, "10.96.0.0/12"}},
		"networking: {ipFamily: dual}": {Gauge{3, 256, "a /24 each of 10.244.0.0/16"}, Gauge{110, 254, "a /24 for each node"}, Gauge{2, 1<<16 - 2, "fd00:10:96::/112"}},
		"cloud: {provider: azure}, networking: {plugin: azure-cni}, cidrs: {network: [10.1.0.0/24]}, pools: [{name: a, max: 9}]": {
			Gauge{10, 251 / 31, "addresses in 10.1.0.0/24"}, Gauge{30, 250, "an interface on Azure"}, Gauge{2, 1<<16 - 2, "10.0.0.0/16"}},
		"target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}": {Gauge{Need: 3}, Gauge{Need: 110}, Gauge{2, 1<<20 - 2, "fd00:5e4f:ce::/108"}},
	} {
		if got := Resolve(cloudProfile(t, profile)).Addresses; got.Capacity != want || got.MaxNodes != want.Nodes.Room {
			t.Errorf("%s\n  got  %v, %d nodes\n  want %v", profile, got.Capacity, got.MaxNodes, want)
		}
	}
}
