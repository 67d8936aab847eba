package defaults

import (
	"cmp"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
)

func TestEveryCloudResolvesFromDefaults(t *testing.T) {
	for _, target := range model.Kubeadm.Choices() {
		for _, provider := range model.Metal.Choices() {
			for _, topology := range model.PublicTopology.Choices() {
				expectFindings(t, []finding{{profile: "target: " + target + ", cloud: {provider: " + provider + "}, networking: {topology: " + topology + "}"}})
			}
		}
	}
	for _, plugin := range model.Calico.Choices() {
		expectFindings(t, []finding{{profile: "cloud: {provider: " + cmp.Or(model.Plugin(plugin).Traits().Cloud, "azure") + "}, networking: {plugin: " + plugin + "}"}})
	}
}

func TestChoicesThatDoNotFit(t *testing.T) {
	const kops = "target: kops, cloud: {provider: aws}, "
	expectFindings(t, []finding{
		{profile: "cloud: {provider: gce}, networking: {plugin: aws-vpc}", code: model.CodePluginMisfit, field: model.FieldPlugin, says: "AWS only"},
		{profile: "target: kops, cloud: {provider: azure}, networking: {plugin: azure-cni}", code: model.CodePluginMisfit, field: model.FieldPlugin},
		{profile: kops + "networking: {plugin: external}", code: model.CodePluginMisfit, field: model.FieldPlugin},
		{profile: kops + "kubernetesVersion: 1.37.0, networking: {plugin: kopeio}", code: model.CodePluginMisfit, field: model.FieldPlugin},
		{profile: "cloud: {provider: gce, controller: none}, networking: {plugin: gce-alias}", code: model.CodePluginMisfit, field: model.FieldPlugin},
		{profile: kops + "networking: {plugin: kubenet, topology: private}", code: model.CodeTopologyMisfit, field: "networking.topology"},

		{profile: "networking: {plugin: kubenet, policy: calico}"},
		{profile: "networking: {policy: calico}", code: model.CodePolicyMisfit, field: "networking.policy"},
		{profile: "networking: {plugin: kubenet, policy: azure}", code: model.CodePolicyMisfit, field: "networking.policy"},
		{profile: kops + "networking: {plugin: kubenet, policy: calico}", code: model.CodePolicyMisfit, field: "networking.policy"},

		{profile: kops + "networking: {ipFamily: ipv6}"},
		{profile: kops + "networking: {ipFamily: dual}", code: model.CodeFamilyMisfit, field: model.FieldIPFamily},
		{profile: kops + "networking: {ipFamily: ipv6, plugin: flannel}", code: model.CodeFamilyMisfit, field: model.FieldIPFamily},
		{profile: "target: kops, cloud: {provider: gce}, networking: {ipFamily: ipv6}", code: model.CodeFamilyMisfit, field: model.FieldIPFamily},
		{profile: "cloud: {provider: aws}, networking: {ipFamily: dual, plugin: aws-vpc}", code: model.CodeFamilyMisfit, field: model.FieldIPFamily},
		{profile: "cloud: {provider: digitalocean}, networking: {ipFamily: ipv6}", code: model.CodeFamilyMisfit, field: model.FieldIPFamily},
		{profile: "target: plain, kubernetesVersion: 1.20.3, networking: {ipFamily: dual}", code: model.CodeFamilyMisfit, field: model.FieldIPFamily},
		{profile: "target: plain, kubernetesVersion: 1.21.2, networking: {ipFamily: dual}"},
		{profile: "cloud: {provider: azure}, networking: {ipFamily: dual}", severity: model.Warning, code: model.CodeFamilyMisfit, field: model.FieldIPFamily},

		{profile: "cloud: {controller: external}", code: model.CodeControllerMisfit, field: model.FieldController, suggests: "none"},
		{profile: "target: kops, cloud: {provider: aws, controller: none}", code: model.CodeControllerMisfit, field: model.FieldController},
		{profile: "cloud: {provider: hetzner, controller: in-tree}", code: model.CodeControllerMisfit, field: model.FieldController, says: "never"},
		{profile: "kubernetesVersion: 1.26.0, cloud: {provider: aws, controller: in-tree}"},
		{profile: "kubernetesVersion: 1.27.0, cloud: {provider: aws, controller: in-tree}", code: model.CodeControllerMisfit, field: model.FieldController, says: "1.27"},
		{profile: "kubernetesVersion: 1.30.0, cloud: {provider: gce, controller: in-tree}", code: model.CodeControllerMisfit, field: model.FieldController, says: "DisableCloudProviders"},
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
		{profile: "cloud: {provider: aws, region: xx-new-9}", severity: model.Warning, code: model.CodeUnknownLocation, field: "cloud.region"},
		{profile: "cloud: {provider: aws, zones: [us-east-1z]}", severity: model.Warning, code: model.CodeUnknownLocation, field: model.FieldZones},
		{profile: "cloud: {provider: aws, region: eu-west-1, zones: [us-east-1a]}", code: model.CodeZoneMisfit, field: model.FieldZones},
		{profile: "target: kops, cloud: {provider: hetzner, zones: [fsn1, nbg1]}", code: model.CodeZoneMisfit, field: model.FieldZones, suggests: "fsn1"},
		{profile: "cloud: {provider: aws, zones: [us-east-1a]}, pools: [{name: a, zones: [us-east-1b]}]", code: model.CodeZoneMisfit, field: "pools[a].zones"},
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
		expectValues(t, profile, model.CloudControllerManager, "", settings...)
	}
	expectFindings(t, []finding{{profile: "cloud: {provider: aws}", severity: model.Note, code: model.CodeCloudControllerUnchecked, field: model.ComponentPath(model.CloudControllerManager)}})
	if plan := Resolve(cloudProfile(t, "")); plan.Component(model.CloudControllerManager, "") != nil {
		t.Error("bare metal has a cloud controller")
	}
}
