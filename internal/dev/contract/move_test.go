package contract

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/profile"
)

func TestAnImportedClusterMovesToEveryTarget(t *testing.T) {
	forEachTarget(t, func(t *testing.T, from string) {
		first := build(t, with(t, start(t, from), "components.kube-apiserver.flags[event-ttl]=47h", "pools[workers].kubelet.flags[max-pods]=43"))
		text, err := profile.Encode(imported(t, first).profile)
		testkit.Must(t, err)
		for _, to := range defaults.Target("").Choices() {
			document := profile.Parse("imported.yaml", text)
			// The endpoint is the new cluster's own, and installers differ in its port.
			_, err := document.Override(nil, []string{"target=" + to, "controlPlane.endpoint=192.0.2.10", "name=shop.example.com"})
			testkit.Must(t, err)
			plan := document.Resolve()
			files, err := format.Render(&plan)
			var all strings.Builder
			for _, file := range files {
				all.Write(file.Content)
			}
			if err != nil || !strings.Contains(all.String(), "47h") || !strings.Contains(all.String(), "43") {
				t.Errorf("on %s the settings are lost: %v %+v", to, err, plan.Diagnostics)
			}
		}
	})
}
