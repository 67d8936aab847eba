package defaults

import (
	"fmt"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
)

func TestDefaultRanges(t *testing.T) {
	for profile, want := range map[string]string{
		"":                             "[] [10.244.0.0/16] [10.96.0.0/12] 10.96.0.10 24 0",
		"networking: {ipFamily: ipv6}": "[] [fd00:10:244::/56] [fd00:10:96::/112] fd00:10:96::a 0 72",
		"networking: {ipFamily: dual}": "[] [10.244.0.0/16 fd00:10:244::/56] [10.96.0.0/12 fd00:10:96::/112] 10.96.0.10 24 72",
		"networking: {ipFamily: dual}, cidrs: {pods: ['FD00:1::/112', ' 10.1.0.0/16']}": "[] [fd00:1::/112 10.1.0.0/16] [fd00:10:96::/112 10.96.0.0/12] fd00:10:96::a 24 120",

		"cloud: {provider: aws}":                                                  "[172.20.0.0/16] [10.244.0.0/16] [10.96.0.0/12] 10.96.0.10 24 0",
		"cloud: {provider: aws, networkID: vpc-1}":                                "[] [10.244.0.0/16] [10.96.0.0/12] 10.96.0.10 24 0",
		"cloud: {provider: azure}":                                                "[10.240.0.0/16] [10.244.0.0/16] [10.0.0.0/16] 10.0.0.10 24 0",
		"cloud: {provider: azure}, networking: {plugin: azure-cni}":               "[10.240.0.0/12] [10.240.0.0/12] [10.0.0.0/16] 10.0.0.10 0 0",
		"cloud: {provider: azure}, networking: {plugin: kubenet, ipFamily: ipv6}": "[10.240.0.0/16] [fc00::/48] [fd00::/108] fd00::a 0 64",

		"target: kops, cloud: {provider: aws}":                                  "[172.20.0.0/16] [100.96.0.0/11] [100.64.0.0/13] 100.64.0.10 24 0",
		"target: kops, cloud: {provider: aws}, networking: {plugin: aws-vpc}":   "[172.20.0.0/16] [172.20.128.0/17] [100.64.0.0/13] 100.64.0.10 24 0",
		"target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}":    "[172.20.0.0/16] [] [fd00:5e4f:ce::/108] fd00:5e4f:ce::a 0 0",
		"target: kops, cloud: {provider: azure}":                                "[10.0.0.0/16] [100.96.0.0/11] [100.64.0.0/13] 100.64.0.10 24 0",
		"target: kops, cloud: {provider: gce}, networking: {plugin: gce-alias}": "[] [10.4.0.0/14] [10.1.0.0/16] 10.1.0.10 24 0",
	} {
		plan := Resolve(cloudProfile(t, profile))
		a := plan.Addresses
		if got := fmt.Sprint(a.Network, a.Pods, a.Services, a.ClusterDNS, a.NodeMaskIPv4, a.NodeMaskIPv6); got != want || plan.HasErrors() {
			t.Errorf("%s\n  got  %s\n  want %s\n  %v", profile, got, want, plan.Diagnostics)
		}
		// The wizard saves the ranges that it showed.
		saved := cloudProfile(t, profile)
		saved.CIDRs = plan.Effective.CIDRs
		if again := Resolve(saved); fmt.Sprint(again.Addresses, again.Diagnostics) != fmt.Sprint(plan.Addresses, plan.Diagnostics) {
			t.Errorf("%s\n  changes once its ranges are saved: %v %v", profile, again.Addresses, again.Diagnostics)
		}
	}
}

func TestRangesAsTyped(t *testing.T) {
	const dual = "networking: {ipFamily: dual}, "
	expectFindings(t, []finding{
		{profile: "cidrs: {pods: ['10.']}", code: model.CodeBadCIDR, field: model.FieldPods, suggests: "10.244.0.0/16"},
		{profile: "cidrs: {pods: [10.8.0.0]}", code: model.CodeBadCIDR, field: model.FieldPods, suggests: "10.8.0.0/16"},
		{profile: "cidrs: {pods: ['::ffff:10.0.0.0/112']}", code: model.CodeBadCIDR, field: model.FieldPods},
		{profile: "cidrs: {reserved: [192.168.1.7]}", code: model.CodeBadCIDR, field: model.FieldReserved, suggests: "192.168.1.7/32"},
		{profile: "cidrs: {pods: [10.149.0.0/12]}", code: model.CodeHostBits, field: model.FieldPods, says: "10.144.0.0/12", suggests: "10.144.0.0/12"},
		{profile: "cidrs: {pods: [10.149.0.0/12], network: [10.150.100.0/24]}", code: model.CodeCIDROverlap, field: model.FieldPods, says: "10.144.0.0/12"},
		{profile: "cidrs: {pods: ['fd00::/56']}", code: model.CodeCIDRFamily, field: model.FieldPods, suggests: "10.244.0.0/16"},
		{profile: "cidrs: {pods: [10.1.0.0/16, 10.2.0.0/16]}", code: model.CodeCIDRFamily, field: model.FieldPods, suggests: "10.1.0.0/16"},
		{profile: dual + "cidrs: {pods: [10.1.0.0/16]}", code: model.CodeCIDRFamily, field: model.FieldPods, suggests: "10.1.0.0/16,fd00:10:244::/56"},
		{profile: dual + "cidrs: {pods: [10.1.0.0/16, 'fd01::/56'], services: ['fd02::/112', 10.2.0.0/16]}",
			code: model.CodeCIDRFamily, field: model.FieldServices, suggests: "10.2.0.0/16,fd02::/112"},
		{profile: "target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}, cidrs: {pods: ['fd01::/56']}", severity: model.Warning, code: model.CodeUnusedSetting, field: model.FieldPods},
		{profile: "cidrs: {nodeMaskIPv6: 64}", severity: model.Warning, code: model.CodeUnusedSetting, field: model.FieldMaskIPv6},
	})
}

func TestRangeLimits(t *testing.T) {
	const plain, ipv6 = "target: plain, ", "networking: {ipFamily: ipv6}, "
	expectFindings(t, []finding{
		{profile: "cidrs: {services: [10.0.0.0/11]}", code: model.CodeCIDRSize, field: model.FieldServices, says: "kubeadm", suggests: "10.0.0.0/12"},
		{profile: plain + "cidrs: {services: [10.0.0.0/9]}"},
		{profile: plain + "kubernetesVersion: 1.33.4, cidrs: {services: [10.0.0.0/11]}", code: model.CodeCIDRSize, field: model.FieldServices, says: "1.33"},
		{profile: plain + "kubernetesVersion: 1.33.4, cidrs: {services: [10.0.0.0/9]}, components: {kube-apiserver: {featureGates: {DisableAllocatorDualWrite: true}}}"},
		{profile: plain + ipv6 + "cidrs: {services: ['fd01::/64']}"},
		{profile: plain + ipv6 + "cidrs: {services: ['fd01::/63']}", code: model.CodeCIDRSize, field: model.FieldServices},
		{profile: ipv6 + "cidrs: {services: ['fd01::/107']}", code: model.CodeCIDRSize, field: model.FieldServices, says: "/108"},
		{profile: "cidrs: {services: [10.0.0.0/28]}"},
		{profile: "cidrs: {services: [10.0.0.0/29], clusterDNS: 10.0.0.2}", code: model.CodeCIDRSize, field: model.FieldServices},
		{profile: plain + "cidrs: {services: [10.0.0.0/29], clusterDNS: 10.0.0.2}"},
		{profile: plain + "cidrs: {services: [10.0.0.0/29]}", code: model.CodeClusterDNS, field: model.FieldServices},

		{profile: "cidrs: {pods: [10.244.0.0/25], nodeMaskIPv4: 24}", code: model.CodeNodeMask, field: model.FieldPods, suggests: "10.244.0.0/16"},
		{profile: "cidrs: {nodeMaskIPv4: 2}", code: model.CodeNodeMask, field: model.FieldMaskIPv4, suggests: "24"},
		{profile: "cidrs: {nodeMaskIPv4: 33}", code: model.CodeNodeMask, field: model.FieldMaskIPv4, suggests: "24"},
		{profile: "cidrs: {pods: [10.0.0.0/8], services: [100.64.0.0/16], nodeMaskIPv4: 25}", code: model.CodeNodeMask, field: model.FieldMaskIPv4},
		{profile: plain + "cidrs: {pods: [10.0.0.0/8], services: [100.64.0.0/16], nodeMaskIPv4: 25}"},
		{profile: plain + ipv6 + "cidrs: {pods: ['fd01::/48'], nodeMaskIPv6: 65}", code: model.CodeNodeMask, field: model.FieldMaskIPv6, suggests: "64"},

		{profile: "cidrs: {services: [10.10.0.0/16], clusterDNS: 10.43.0.10}", code: model.CodeClusterDNS, field: model.FieldClusterDNS, suggests: "10.10.0.10"},
		{profile: "cidrs: {clusterDNS: 10.96.0.1}", code: model.CodeClusterDNS, field: model.FieldClusterDNS, says: "API"},
		{profile: "cidrs: {clusterDNS: 10.111.255.255}", code: model.CodeClusterDNS, field: model.FieldClusterDNS},
		{profile: "cidrs: {clusterDNS: 10.96.0.53}", severity: model.Warning, code: model.CodeClusterDNS, field: model.FieldClusterDNS},
		{profile: "cidrs: {clusterDNS: 10.96.0}", code: model.CodeBadCIDR, field: model.FieldClusterDNS},
		{profile: "cidrs: {clusterDNS: 169.254.20.10}"},
		{profile: ipv6 + "cidrs: {clusterDNS: 'fd00:90de:d95::1'}"},

		{profile: "target: kops, cloud: {provider: gce}, cidrs: {network: [10.0.0.0/16]}", code: model.CodeNetworkMisfit, field: model.FieldNetwork, suggests: "-"},
		{profile: "target: kops, cloud: {provider: azure}, cidrs: {network: [10.0.0.0/16, 10.1.0.0/16]}", code: model.CodeNetworkMisfit, field: model.FieldNetwork},
		{profile: "cloud: {provider: digitalocean}, cidrs: {network: [11.0.0.0/16]}", code: model.CodeNetworkMisfit, field: model.FieldNetwork},
		{profile: "cloud: {provider: aws, networkID: vpc-1}", severity: model.Warning, code: model.CodeNetworkMisfit, field: model.FieldNetwork},
	})
}

func TestOverlaps(t *testing.T) {
	const kops = "target: kops, cloud: {provider: aws}, "
	expectFindings(t, []finding{
		{profile: "cidrs: {pods: [10.96.0.0/16], services: [10.96.0.0/12]}", code: model.CodeCIDROverlap, field: model.FieldPods, suggests: "10.244.0.0/16"},
		{profile: "cidrs: {services: [10.244.0.0/20]}", code: model.CodeCIDROverlap, field: model.FieldServices},
		{profile: "cidrs: {reserved: [10.244.7.0/24]}", code: model.CodeCIDROverlap, field: model.FieldPods, suggests: "10.245.0.0/16"},
		{profile: "cidrs: {network: [10.0.0.0/8]}", code: model.CodeCIDROverlap, field: model.FieldServices, suggests: "100.64.0.0/12"},
		{profile: "cloud: {provider: aws}, cidrs: {reserved: [172.20.0.0/24]}", code: model.CodeCIDROverlap, field: model.FieldNetwork, suggests: "172.21.0.0/16"},
		{profile: "cidrs: {subnets: [{name: a, cidr: 10.244.1.0/24}]}", code: model.CodeCIDROverlap, field: model.FieldPods, says: "subnet"},
		{profile: "cidrs: {network: [10.1.0.0/16, 10.1.2.0/24]}", code: model.CodeCIDROverlap, field: model.FieldNetwork},
		{profile: "cidrs: {reserved: [10.1.0.0/16, 10.1.2.0/24]}"},
		// The address would be left behind, so one key cannot mend it.
		{profile: "cidrs: {reserved: [10.96.0.0/24], clusterDNS: 10.96.0.10}", code: model.CodeCIDROverlap, field: model.FieldServices, suggests: "-"},

		{profile: kops + "cidrs: {pods: [100.64.0.0/11]}", code: model.CodeCIDROverlap, field: model.FieldPods},
		{profile: kops + "cidrs: {pods: [172.20.0.0/17]}", code: model.CodeCIDROverlapRefused, field: model.FieldPods},
		{profile: kops + "cidrs: {services: [172.20.0.0/20]}", code: model.CodeCIDROverlapRefused, field: model.FieldServices},
		{profile: kops + "networking: {plugin: aws-vpc}, cidrs: {pods: [172.20.0.0/17]}"},
		{profile: kops + "networking: {plugin: cilium-eni}, cidrs: {pods: [172.20.0.0/17]}", code: model.CodeCIDROverlapRefused, field: model.FieldPods},

		{profile: "cidrs: {pods: [172.16.0.0/14]}", severity: model.Warning, code: model.CodeDockerBridge, field: model.FieldPods},
		{profile: "cidrs: {pods: [172.32.0.0/16]}", severity: model.Warning, code: model.CodePublicCIDR, field: model.FieldPods},
		{profile: "cidrs: {services: [169.254.0.0/16]}", code: model.CodeSpecialCIDR, field: model.FieldServices},
	})
}

func TestAddressOverridesAreFolded(t *testing.T) {
	const manager = "components.kube-controller-manager.flags"
	flags := func(text string) string { return "components: {kube-controller-manager: {flags: {" + text + "}}}" }

	expectValues(t, flags("--cluster-cidr: [10.8.0.0/14]"), model.Proxy, "", "cluster-cidr=10.8.0.0/14")
	expectValues(t, flags("service-cluster-ip-range: [10.8.0.0/16]"), model.Kubelet, "workers", "cluster-dns=10.8.0.10")
	expectValues(t, "components: {kube-proxy: {config: {clusterCIDR: 10.8.0.0/14}}}", model.ControllerManager, "", "cluster-cidr=10.8.0.0/14")
	expectValues(t, flags("node-cidr-mask-size: ['25']"), model.ControllerManager, "", "node-cidr-mask-size-ipv4=25", "node-cidr-mask-size")
	expectValues(t, "target: kops, cloud: {provider: aws}, "+flags("node-cidr-mask-size-ipv4: ['25']"), model.ControllerManager, "", "node-cidr-mask-size=25", "node-cidr-mask-size-ipv4")

	expectFindings(t, []finding{
		{profile: "cidrs: {pods: [10.8.0.0/14]}, " + flags("cluster-cidr: [10.8.0.0/14]")},
		{profile: "networking: {ipFamily: ipv6}, cidrs: {pods: ['fd01::/56']}, " + flags("cluster-cidr: ['FD01:0::/56']")},
		{profile: "cidrs: {pods: [10.8.0.0/14]}, " + flags("cluster-cidr: [10.12.0.0/14]"), code: model.CodeAddressConflict, field: manager + "[cluster-cidr]", suggests: "10.8.0.0/14"},
		{profile: "cidrs: {nodeMaskIPv4: 23}, " + flags("node-cidr-mask-size: ['25']"), code: model.CodeAddressConflict, field: manager + "[node-cidr-mask-size]"},
		{profile: flags("cluster-cidr: [10.96.0.0/16]"), code: model.CodeCIDROverlap, field: manager + "[cluster-cidr]", suggests: "10.244.0.0/16"},
		{profile: "components: {kubelet: {config: {clusterDNS: [10.1.1.1, 10.96.0.10]}}}", code: model.CodeClusterDNS, field: "components.kubelet.config[clusterDNS]"},
		{profile: flags("node-cidr-mask-size: ['25']"), severity: model.Note, code: model.CodeNodeMask, field: manager + "[node-cidr-mask-size]"},
		{profile: flags("node-cidr-mask-size: [/25]"), code: model.CodeNodeMask, field: manager + "[node-cidr-mask-size]"},
		{profile: flags("node-cidr-mask-size-ipv6: ['64']"), code: model.CodeNodeMask, field: manager + "[node-cidr-mask-size-ipv6]"},
		{profile: "networking: {ipFamily: dual}, " + flags("node-cidr-mask-size: ['25']"), code: model.CodeNodeMask, field: manager + "[node-cidr-mask-size]"},
	})
}
