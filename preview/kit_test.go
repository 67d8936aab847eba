package preview_test

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/scenario"
	"github.com/kubewiz/kubewiz/preview"
)

func TestChoosingCiliumShows(t *testing.T) {
	before := scenario.Plan(t, "kit: {enabled: true}, networking: {plugin: flannel}")
	after := scenario.Plan(t, "kit: {enabled: true}, networking: {plugin: cilium}, cidrs: {network: 10.1.0.0/24, loadBalancers: 10.1.0.240-10.1.0.250}")
	text := preview.DiffText(before, after) + preview.Text(after) + preview.AddressText(after.Addresses, 80)
	for _, want := range []string{"cilium, added\n  + chart: cilium 1.20.0", "flannel, removed", "# kube-proxy serves the Services", "balancers 10.1.0.240-250"} {
		if !strings.Contains(text, want) {
			t.Errorf("no %q in:\n%s", want, text)
		}
	}
}
