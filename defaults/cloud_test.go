package defaults

import (
	"cmp"
	"strings"
	"testing"
)

func TestEveryCloudResolvesFromDefaults(t *testing.T) {
	for _, target := range Kubeadm.Choices() {
		for _, provider := range Metal.Choices() {
			for _, topology := range PublicTopology.Choices() {
				expectFindings(t, []finding{{profile: "target: " + target + ", cloud: {provider: " + provider + "}, networking: {topology: " + topology + "}"}})
			}
		}
	}
	for plugin, traits := range networkPlugins {
		expectFindings(t, []finding{{profile: "cloud: {provider: " + string(cmp.Or(traits.cloud, Azure)) + "}, networking: {plugin: " + string(plugin) + "}"}})
	}
}

func TestChoicesThatDoNotFit(t *testing.T) {
	const kops = "target: kops, cloud: {provider: aws}, "
	expectFindings(t, []finding{
		{profile: "cloud: {provider: gce}, networking: {plugin: aws-vpc}", code: codePluginMisfit, field: fieldPlugin, says: "AWS only"},
		{profile: "target: kops, cloud: {provider: azure}, networking: {plugin: azure-cni}", code: codePluginMisfit, field: fieldPlugin},
		{profile: kops + "networking: {plugin: external}", code: codePluginMisfit, field: fieldPlugin},
		{profile: kops + "kubernetesVersion: 1.37.0, networking: {plugin: kopeio}", code: codePluginMisfit, field: fieldPlugin},
		{profile: "cloud: {provider: gce, controller: none}, networking: {plugin: gce-alias}", code: codePluginMisfit, field: fieldPlugin},
		{profile: kops + "networking: {plugin: kubenet, topology: private}", code: codeTopologyMisfit, field: "networking.topology"},

		{profile: "networking: {plugin: kubenet, policy: calico}"},
		{profile: "networking: {policy: calico}", code: codePolicyMisfit, field: "networking.policy"},
		{profile: "networking: {plugin: kubenet, policy: azure}", code: codePolicyMisfit, field: "networking.policy"},
		{profile: kops + "networking: {plugin: kubenet, policy: calico}", code: codePolicyMisfit, field: "networking.policy"},

		{profile: kops + "networking: {ipFamily: ipv6}"},
		{profile: kops + "networking: {ipFamily: dual}", code: codeFamilyMisfit, field: fieldIPFamily},
		{profile: kops + "networking: {ipFamily: ipv6, plugin: flannel}", code: codeFamilyMisfit, field: fieldIPFamily},
		{profile: "target: kops, cloud: {provider: gce}, networking: {ipFamily: ipv6}", code: codeFamilyMisfit, field: fieldIPFamily},
		{profile: "cloud: {provider: aws}, networking: {ipFamily: dual, plugin: aws-vpc}", code: codeFamilyMisfit, field: fieldIPFamily},
		{profile: "cloud: {provider: digitalocean}, networking: {ipFamily: ipv6}", code: codeFamilyMisfit, field: fieldIPFamily},
		{profile: "target: plain, kubernetesVersion: 1.20.3, networking: {ipFamily: dual}", code: codeFamilyMisfit, field: fieldIPFamily},
		{profile: "target: plain, kubernetesVersion: 1.21.2, networking: {ipFamily: dual}"},
		{profile: "cloud: {provider: azure}, networking: {ipFamily: dual}", severity: Warning, code: codeFamilyMisfit, field: fieldIPFamily},

		{profile: "cloud: {controller: external}", code: codeControllerMisfit, field: fieldController, suggests: "none"},
		{profile: "target: kops, cloud: {provider: aws, controller: none}", code: codeControllerMisfit, field: fieldController},
		{profile: "cloud: {provider: hetzner, controller: in-tree}", code: codeControllerMisfit, field: fieldController, says: "never"},
		{profile: "kubernetesVersion: 1.26.0, cloud: {provider: aws, controller: in-tree}"},
		{profile: "kubernetesVersion: 1.27.0, cloud: {provider: aws, controller: in-tree}", code: codeControllerMisfit, field: fieldController, says: "1.27"},
		{profile: "kubernetesVersion: 1.30.0, cloud: {provider: gce, controller: in-tree}", code: codeControllerMisfit, field: fieldController, says: "DisableCloudProviders"},
		{profile: "kubernetesVersion: 1.30.0, cloud: {provider: gce, controller: in-tree}, components: {kubelet: {featureGates: {DisableCloudProviders: false}}," +
			" kube-controller-manager: {flags: {feature-gates: [DisableCloudProviders=false]}}}"},
	})
}

func TestRegionAndZonesFollowEachOther(t *testing.T) {
	for profile, want := range map[string]string{
		"":                       "",
		"cloud: {provider: aws}": "us-east-1 us-east-1a",
		"cloud: {provider: gce, region: europe-west1}":                                           "europe-west1 europe-west1-b",
		"cloud: {provider: aws, region: xx-new-9}":                                               "xx-new-9 xx-new-9a",
		"cloud: {provider: hetzner, zones: [ash]}":                                               "us-east ash",
		"cloud: {provider: aws, zones: [eu-west-1b, eu-west-1a, eu-west-1b]}":                    "eu-west-1 eu-west-1b eu-west-1a",
		"cloud: {provider: azure}, pools: [{name: a, zones: [uksouth-2, uksouth-1]}]":            "uksouth uksouth-1 uksouth-2",
		"cloud: {provider: aws}, cidrs: {subnets: [{name: a, zone: eu-west-2c, type: Private}]}": "eu-west-2 eu-west-2c",
	} {
		plan := Resolve(cloudProfile(t, profile))
		if got := strings.Join(append([]string{plan.Effective.Cloud.Region}, plan.Effective.Cloud.Zones...), " "); got != want || plan.HasErrors() {
			t.Errorf("%s\n  gives %q, want %q; %v", profile, got, want, plan.Diagnostics)
		}
	}
	expectFindings(t, []finding{
		{profile: "cloud: {provider: aws, region: xx-new-9}", severity: Warning, code: codeUnknownLocation, field: "cloud.region"},
		{profile: "cloud: {provider: aws, zones: [us-east-1z]}", severity: Warning, code: codeUnknownLocation, field: fieldZones},
		{profile: "cloud: {provider: aws, region: eu-west-1, zones: [us-east-1a]}", code: codeZoneMisfit, field: fieldZones},
		{profile: "target: kops, cloud: {provider: hetzner, zones: [fsn1, nbg1]}", code: codeZoneMisfit, field: fieldZones, suggests: "fsn1"},
		{profile: "cloud: {provider: aws, zones: [us-east-1a]}, pools: [{name: a, zones: [us-east-1b]}]", code: codeZoneMisfit, field: "pools[a].zones"},
	})
}

func TestCloudController(t *testing.T) {
	for profile, settings := range map[string][]string{
		"cloud: {provider: aws}":                                             {"cloud-provider=aws", "cluster-name=case.example.com", "allocate-node-cidrs=false", "configure-cloud-routes=false", "cloud-config"},
		"cloud: {provider: aws}, networking: {plugin: kubenet}":              {"allocate-node-cidrs=true", "configure-cloud-routes=true", "cluster-cidr=10.244.0.0/16"},
		"cloud: {provider: gce}, networking: {plugin: gce-alias}":            {"cidr-allocator-type=CloudAllocator", "cluster-name=case-example-com"},
		"cloud: {provider: azure}":                                           {"controllers=*,-cloud-node", "cloud-config=/etc/kubernetes/azure.json"},
		"target: kops, cloud: {provider: aws}":                               {"allocate-node-cidrs=true", "cluster-cidr=100.96.0.0/11", "leader-elect=true"},
		"target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}": {"allocate-node-cidrs=false", "cluster-cidr"},
		"target: kops, cloud: {provider: gce}":                               {"cidr-allocator-type=CloudAllocator", "controllers=*", "configure-cloud-routes"},
		"target: kops, cloud: {provider: hetzner}":                           {"cloud-provider=hcloud", "leader-elect=false", "allow-untagged-cloud=true"},
		"target: kops, cloud: {provider: openstack}":                         {"node-status-update-frequency=1h0m0s", "allocate-node-cidrs"},
	} {
		expectValues(t, profile, CloudControllerManager, "", settings...)
	}
	expectFindings(t, []finding{{profile: "cloud: {provider: aws}", severity: Note, code: codeCloudControllerUnchecked, field: componentField(CloudControllerManager)}})
	if plan := Resolve(cloudProfile(t, "")); plan.Component(CloudControllerManager, "") != nil {
		t.Error("bare metal has a cloud controller")
	}
}
