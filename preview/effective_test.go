package preview

import (
	"slices"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
)

func planOfVersion(version string) *defaults.Plan {
	plan := defaults.Resolve(defaults.Profile{Name: "lab", KubernetesVersion: version, Networking: defaults.Networking{Plugin: defaults.Calico}})
	return &plan
}

func panelTitled(t *testing.T, panels []Panel, title string) Panel {
	t.Helper()
	i := slices.IndexFunc(panels, func(p Panel) bool { return p.Title == title })
	if i < 0 {
		t.Fatalf("there is no panel %s", title)
	}
	return panels[i]
}

func TestEffectiveGivesEachValueOnce(t *testing.T) {
	plan := planOfVersion("1.34.1")
	values := map[string]string{}
	for _, row := range panelTitled(t, Panels(plan, plan), "kubelet (workers)").Effective() {
		if _, twice := values[row.Name]; row.Kind == ValueRow && twice {
			t.Errorf("%s is listed twice", row.Name)
		}
		values[row.Name] = row.Value
	}
	// The flag read-only-port defaults to 10255, but its field, which counts here, does not.
	if values["cluster-dns"] != "10.96.0.10" || values["max-pods"] != "110" || values["read-only-port"] == "10255" {
		t.Errorf("got %v", values)
	}
}

func TestUpstreamListsWhatKubernetesDropped(t *testing.T) {
	before, after := planOfVersion("1.32.1"), planOfVersion("1.33.1")
	rows := panelTitled(t, Upstream(before, after), "upstream: kube-apiserver").Rows
	if !slices.ContainsFunc(rows, func(row Row) bool { return row.Name == "cloud-provider" && row.Change == Removed }) {
		t.Errorf("got %v", rows)
	}
	if panels := Upstream(before, planOfVersion("1.32.5")); len(panels) > 0 {
		t.Errorf("a patch release changes %v", panels)
	}
}
