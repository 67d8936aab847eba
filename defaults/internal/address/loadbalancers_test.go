package address_test

import (
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func TestLoadBalancerRanges(t *testing.T) {
	with := func(ranges string) string {
		return "kit: {enabled: true}, cidrs: {network: 10.1.0.0/24, loadBalancers: " + ranges + "}"
	}
	finds := func(finding string) []string { return []string{finding + " cidrs.loadBalancers"} }
	scenario.Run(t, []scenario.Case{
		{Profile: with("[10.1.0.200 - 10.1.0.210, 10.1.0.224/28, 10.1.0.7]"), Only: "cidrs"},
		{Profile: with("10.1.0.9-10.1.0.3"), Findings: finds("error bad-cidr"), Says: "ends before"},
		{Profile: with("10.1.0.9-20"), Findings: finds("error bad-cidr")},
		{Profile: with("10.1.0.250-10.1.1.5"), Findings: finds("warning load-balancer-range")},
		{Profile: with("10.96.0.0/28"), Findings: finds("error cidr-overlap"), Says: "Service range"},
		{Profile: with("[10.1.0.0/28, 10.1.0.15-10.1.0.20]"), Findings: finds("error cidr-overlap")},
		{Profile: with("127.0.0.0/28"), Findings: finds("error cidr-special")},
		{Profile: with(`"fd00::/120"`), Findings: finds("error cidr-family")},
		{Profile: with("10.1.0.5-10.1.0.9") + `, controlPlane: {endpoint: "10.1.0.9:6443"}`, Findings: finds("error load-balancer-range"), Says: "endpoint"},
		{Profile: "cidrs: {loadBalancers: 10.1.0.0/28}", Findings: finds("note left-to-you")},
	})
}
