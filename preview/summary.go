package preview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Summary describes a cluster in a dozen rows, with marks for what differs from an earlier plan.
func Summary(before, after *defaults.Plan) Panel {
	return Panel{Title: "summary", Rows: valueRows(summaryItems(before), summaryItems(after))}
}

func summaryItems(plan *defaults.Plan) []item {
	const mostPools = 3
	chosen, addresses := &plan.Effective, &plan.Addresses
	items := []item{
		{"name", plan.Name},
		{"installer", string(plan.Target)},
		{"Kubernetes", listOf(plan.KubernetesVersion, catalog.Support(plan.Version.Minor))},
		{"cloud", listOf(string(chosen.Cloud.Provider), chosen.Cloud.Region)},
		{"zones", listOf(chosen.Cloud.Zones...)},
		{"control plane", controlPlaneSize(&chosen.ControlPlane)},
		{"API", listOf(append([]string{chosen.ControlPlane.Endpoint, when(chosen.Kit.VirtualIP == model.KubeVIP, "virtual")}, chosen.ControlPlane.Names...)...)},
	}
	for _, pool := range chosen.Pools[:min(len(chosen.Pools), mostPools)] {
		items = append(items, item{"pool " + pool.Name, listOf(nodeCount(pool.Min, pool.Max), pool.MachineType)})
	}
	features, withoutProxy := &chosen.Features, chosen.Networking.KubeProxy != nil && !*chosen.Networking.KubeProxy
	items = append(items,
		item{"more pools", when(len(chosen.Pools) > mostPools, strconv.Itoa(len(chosen.Pools)-mostPools))},
		item{"network plugin", listOf(string(chosen.Networking.Plugin), when(withoutProxy, "no kube-proxy"))},
		item{"machines", prefixList(addresses.Network)},
		item{"pods", prefixList(addresses.Pods)},
		item{"Services", prefixList(addresses.Services)},
		item{"load balancers", prefixList(addresses.LoadBalancers)},
		item{"features", listOf(
			when(features.Audit, "audit log"), when(features.Encryption, "encryption"), when(features.OIDC.IssuerURL != "", "OIDC"),
			when(features.Hardening == model.CIS, "CIS"), when(features.Metrics, "metrics"), when(features.Reservations, "reservations"), when(features.Swap, "swap"),
		)},
		item{"kit", when(chosen.Kit.On(), listOf("runbook", when(plan.Asks(model.FieldDistribution), "scripts for "+string(chosen.Kit.Distribution))))},
	)
	return slices.DeleteFunc(items, func(i item) bool { return i.value == "" })
}

func controlPlaneSize(c *defaults.ControlPlane) string {
	if c.Hosted {
		return "hosted"
	}
	return listOf(nodeCount(c.Count, c.Count), c.MachineType, when(c.TakesPods(), "runs pods too"))
}

func nodeCount(fewest, most *int) string {
	switch {
	case fewest == nil || most == nil:
		return ""
	case *fewest != *most:
		return fmt.Sprintf("%d to %d nodes", *fewest, *most)
	}
	return fmt.Sprintf("%d node%s", *most, when(*most != 1, "s"))
}

// listOf joins the parts that are not empty.
func listOf(parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(part string) bool { return part == "" }), ", ")
}
