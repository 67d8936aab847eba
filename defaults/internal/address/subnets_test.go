package address_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func subnetsText(subnets []model.Subnet) string {
	return strings.Join(seq.Map(subnets, func(s model.Subnet) string {
		return strings.Join(seq.Distinct([]string{s.Name, strings.ReplaceAll(strings.ToLower(string(s.Type)), "-", ""), s.CIDR, s.IPv6CIDR}), " ")
	}), "; ")
}

func TestSubnetsAreCarved(t *testing.T) {
	const aws = "target: kops, cloud: {provider: aws, zones: [us-east-1b, us-east-1a]}"
	for profile, want := range map[string]string{
		"":                         "",
		"cloud: {provider: gce}":   "",
		"cloud: {provider: azure}": "case.example.com public 10.240.0.0/16",
		aws:                        "us-east-1a public 172.20.0.0/17; us-east-1b public 172.20.128.0/17",
		aws + ", networking: {topology: private}": "us-east-1a private 172.20.64.0/18; us-east-1b private 172.20.128.0/18; " +
			"utility-us-east-1a utility 172.20.0.0/21; utility-us-east-1b utility 172.20.8.0/21",
		"target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}": "us-east-1a private /64#0; " +
			"dualstack-us-east-1a dualstack 172.20.64.0/18 /64#1; utility-us-east-1a utility 172.20.0.0/21 /64#2",
		"cloud: {provider: aws}, networking: {ipFamily: dual, topology: private}":                                                     "us-east-1a private 172.20.128.0/17 /64#0; utility-us-east-1a utility 172.20.0.0/20 /64#1",
		aws + ", cidrs: {subnets: [{name: b, zone: us-east-1b}, {name: a, zone: us-east-1a, cidr: 172.20.1.0/24}]}":                   "b public 172.20.128.0/17; a public 172.20.1.0/24",
		"target: kops, cloud: {provider: aws, networkID: vpc-1}, cidrs: {network: [10.0.0.0/16], subnets: [{name: a, id: subnet-1}]}": "a public",
		"target: kops, cloud: {provider: gce}":                                  "us-central1 public 10.0.16.0/20",
		"target: kops, cloud: {provider: gce}, networking: {plugin: gce-alias}": "us-central1 public 10.0.32.0/19",
		"target: kops, cloud: {provider: hetzner}":                              "fsn1 public",
	} {
		if plan := defaults.Resolve(scenario.Profile(t, profile)); subnetsText(plan.Addresses.Subnets) != want || plan.HasErrors() {
			t.Errorf("%s\n  got  %s\n  want %s\n  %v", profile, subnetsText(plan.Addresses.Subnets), want, plan.Diagnostics)
		}
	}
}

func TestSubnetFaults(t *testing.T) {
	subnets := func(text string) string { return "cloud: {provider: aws}, cidrs: {subnets: [" + text + "]}" }
	const fourZones = "target: kops, networking: {ipFamily: ipv6}, cloud: {provider: aws, zones: [us-east-1a, us-east-1b, us-east-1c, us-east-1d]}"
	scenario.Run(t, []scenario.Case{
		{Profile: subnets("{name: a, cidr: 10.1.0.0/24}"), Findings: []string{"error subnet-range cidrs.network"}, Suggests: "10.1.0.0/16"},
		{Profile: subnets("{name: a, cidr: 172.20.0.0/24}, {name: b, cidr: 10.1.0.0/24}"), Findings: []string{"error subnet-range cidrs.subnets[b].cidr"}, Suggests: "172.20.1.0/24"},
		{Profile: "target: kops, cloud: {provider: gce}, cidrs: {reserved: [10.0.0.0/16]}", Findings: []string{"error cidr-overlap cidrs.subnets[us-central1].cidr"}, Suggests: "10.128.0.0/20"},
		{Profile: subnets("{name: a, cidr: 172.20.0.0/20}, {name: b, cidr: 172.20.8.0/24}"), Findings: []string{"error cidr-overlap-refused cidrs.subnets[b].cidr"}, Suggests: "172.20.16.0/24"},
		{Profile: subnets("{name: a, cidr: 172.20.0.0/29}"), Findings: []string{"error cidr-size cidrs.subnets[a].cidr"}},
		{Profile: subnets("{name: a, cidr: 172.20.0.0/16}, {name: b}"), Findings: []string{"error subnet-range cidrs.subnets[b].cidr"}},
		{Profile: "cloud: {provider: aws}, networking: {topology: private}, cidrs: {network: [10.1.0.0/25]}", Findings: []string{"error cidr-size cidrs.network"}, Suggests: "10.1.0.0/16"},
		{Profile: fourZones},
		{Profile: subnets("{zone: us-east-1a}"), Findings: []string{"error bad-subnet cidrs.subnets"}},
		{Profile: subnets("{name: a, type: secret}"), Findings: []string{"error invalid-choice cidrs.subnets[a].type"}},
		{Profile: subnets("{name: a, type: dual-stack}"), Findings: []string{"error bad-subnet cidrs.subnets[a].type"}},
		{Profile: subnets("{name: a, ipv6CIDR: '/64#zz'}"), Findings: []string{"error bad-cidr cidrs.subnets[a].ipv6CIDR"}},
		{Profile: "target: kops, " + subnets("{name: a, id: subnet-1}, {name: b}"), Findings: []string{"error bad-subnet cidrs.subnets[b].id"}},

		{Profile: subnets("{name: a}") + ", pools: [{name: p, subnets: [b]}]", Findings: []string{"error unknown-subnet pools[p].subnets"}},
		{Profile: subnets("{name: a}, {name: a}") + ", pools: [{name: p, subnets: [a]}]", Findings: []string{"error ambiguous-subnet pools[p].subnets", "error ambiguous-subnet cidrs.subnets[a].name"}},
		{Profile: subnets("{name: a, type: public}, {name: b, type: private}") + ", pools: [{name: p, subnets: [a, b]}]", Findings: []string{"error mixed-subnets pools[p].subnets"}},
	})
}

func TestPoolsArePlaced(t *testing.T) {
	const aws = "cloud: {provider: aws, zones: [us-east-1c, us-east-1a]}, networking: {topology: private}, "
	for profile, want := range map[string]string{
		aws + "pools: [{name: p}]":                                                                              "[us-east-1a us-east-1c] [us-east-1a us-east-1c]",
		aws + "pools: [{name: p, zones: [us-east-1c]}]":                                                         "[us-east-1c] [us-east-1c]",
		aws + "pools: [{name: p, zones: [us-east-1c], subnets: [utility-us-east-1a]}]":                          "[utility-us-east-1a] [us-east-1a us-east-1c]",
		"target: kops, cloud: {provider: gce, zones: [us-west1-b, us-west1-a]}":                                 "[us-west1] [us-west1-a us-west1-b]",
		"target: kops, cloud: {provider: aws}, networking: {ipFamily: ipv6}, pools: [{name: p, role: bastion}]": "[dualstack-us-east-1a] [us-east-1a]",
	} {
		if pool := defaults.Resolve(scenario.Profile(t, profile)).Effective.Pools[0]; fmt.Sprint(pool.Subnets, pool.Zones) != want {
			t.Errorf("%s\n  got %v %v, want %s", profile, pool.Subnets, pool.Zones, want)
		}
	}
}
