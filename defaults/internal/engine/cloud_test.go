package engine_test

import (
	"cmp"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func TestEveryCloudResolvesFromDefaults(t *testing.T) {
	for _, target := range model.Kubeadm.Choices() {
		for _, provider := range model.Metal.Choices() {
			for _, topology := range model.PublicTopology.Choices() {
				scenario.Run(t, []scenario.Case{{Profile: "target: " + target + ", cloud: {provider: " + provider + "}, networking: {topology: " + topology + "}"}})
			}
		}
	}
	for _, plugin := range model.Calico.Choices() {
		scenario.Run(t, []scenario.Case{{Profile: "cloud: {provider: " + cmp.Or(model.Plugin(plugin).Traits().Cloud, "azure") + "}, networking: {plugin: " + plugin + "}"}})
	}
}

func TestChoicesThatDoNotFit(t *testing.T) {
	const kops = "target: kops, cloud: {provider: aws}, "
	scenario.Run(t, []scenario.Case{
		{Profile: "cloud: {provider: gce}, networking: {plugin: aws-vpc}", Findings: []string{"error plugin-misfit networking.plugin"}, Says: "AWS only"},
		{Profile: "target: kops, cloud: {provider: azure}, networking: {plugin: azure-cni}", Findings: []string{"error plugin-misfit networking.plugin"}},
		{Profile: kops + "networking: {plugin: external}", Findings: []string{"error plugin-misfit networking.plugin"}},
		{Profile: kops + "kubernetesVersion: 1.37.0, networking: {plugin: kopeio}", Findings: []string{"error plugin-misfit networking.plugin"}},
		{Profile: "cloud: {provider: gce, controller: none}, networking: {plugin: gce-alias}", Findings: []string{"error plugin-misfit networking.plugin"}},
		{Profile: kops + "networking: {plugin: kubenet, topology: private}", Findings: []string{"error topology-misfit networking.topology"}},

		{Profile: "networking: {plugin: kubenet, policy: calico}"},
		{Profile: "networking: {policy: calico}", Findings: []string{"error policy-misfit networking.policy"}},
		{Profile: "networking: {plugin: kubenet, policy: azure}", Findings: []string{"error policy-misfit networking.policy"}},
		{Profile: kops + "networking: {plugin: kubenet, policy: calico}", Findings: []string{"error policy-misfit networking.policy"}},

		{Profile: kops + "networking: {ipFamily: ipv6}"},
		{Profile: kops + "networking: {ipFamily: dual}", Findings: []string{"error family-misfit networking.ipFamily"}},
		{Profile: kops + "networking: {ipFamily: ipv6, plugin: flannel}", Findings: []string{"error family-misfit networking.ipFamily"}},
		{Profile: "target: kops, cloud: {provider: gce}, networking: {ipFamily: ipv6}", Findings: []string{"error family-misfit networking.ipFamily"}},
		{Profile: "cloud: {provider: aws}, networking: {ipFamily: dual, plugin: aws-vpc}", Findings: []string{"error family-misfit networking.ipFamily"}},
		{Profile: "cloud: {provider: digitalocean}, networking: {ipFamily: ipv6}", Findings: []string{"error family-misfit networking.ipFamily"}},
		{Profile: "target: plain, kubernetesVersion: 1.20.3, networking: {ipFamily: dual}", Findings: []string{"error family-misfit networking.ipFamily"}},
		{Profile: "target: plain, kubernetesVersion: 1.21.2, networking: {ipFamily: dual}"},
		{Profile: "cloud: {provider: azure}, networking: {ipFamily: dual}", Findings: []string{"warning family-misfit networking.ipFamily"}},

		{Profile: "cloud: {controller: external}", Findings: []string{"error cloud-controller-misfit cloud.controller"}, Suggests: "none"},
		{Profile: "target: kops, cloud: {provider: aws, controller: none}", Findings: []string{"error cloud-controller-misfit cloud.controller"}},
		{Profile: "cloud: {provider: hetzner, controller: in-tree}", Findings: []string{"error cloud-controller-misfit cloud.controller"}, Says: "never"},
		{Profile: "kubernetesVersion: 1.26.0, cloud: {provider: aws, controller: in-tree}"},
		{Profile: "kubernetesVersion: 1.27.0, cloud: {provider: aws, controller: in-tree}", Findings: []string{"error cloud-controller-misfit cloud.controller"}, Says: "1.27"},
		{Profile: "kubernetesVersion: 1.30.0, cloud: {provider: gce, controller: in-tree}", Findings: []string{"error cloud-controller-misfit cloud.controller"}, Says: "DisableCloudProviders"},
		{Profile: "kubernetesVersion: 1.30.0, cloud: {provider: gce, controller: in-tree}, components: {kubelet: {featureGates: {DisableCloudProviders: false}}," +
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
		plan := defaults.Resolve(scenario.Profile(t, profile))
		if got := strings.Join(append([]string{plan.Effective.Cloud.Region}, plan.Effective.Cloud.Zones...), " "); got != want || plan.HasErrors() {
			t.Errorf("%s\n  gives %q, want %q; %v", profile, got, want, plan.Diagnostics)
		}
	}
	scenario.Run(t, []scenario.Case{
		{Profile: "cloud: {provider: aws, region: xx-new-9}", Findings: []string{"warning unknown-location cloud.region"}},
		{Profile: "cloud: {provider: aws, zones: [us-east-1z]}", Findings: []string{"warning unknown-location cloud.zones"}},
		{Profile: "cloud: {provider: aws, region: eu-west-1, zones: [us-east-1a]}", Findings: []string{"error zone-misfit cloud.zones"}},
		{Profile: "target: kops, cloud: {provider: hetzner, zones: [fsn1, nbg1]}", Findings: []string{"error zone-misfit cloud.zones"}, Suggests: "fsn1"},
		{Profile: "cloud: {provider: aws, zones: [us-east-1a]}, pools: [{name: a, zones: [us-east-1b]}]", Findings: []string{"error zone-misfit pools[a].zones"}},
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
		scenario.Case{Profile: profile, Values: scenario.Of("ccm", settings...)}.Check(t)
	}
	scenario.Run(t, []scenario.Case{{Profile: "cloud: {provider: aws}", Findings: []string{"note cloud-controller-unchecked " + model.ComponentPath(model.CloudControllerManager)}}})
	if plan := defaults.Resolve(scenario.Profile(t, "")); plan.Component(model.CloudControllerManager, "") != nil {
		t.Error("bare metal has a cloud controller")
	}
}
