//go:build conformance

package importer

import (
	"regexp"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/internal/programs"
)

// TestWhatRealKubeadmWrites holds that kubeadm's own defaults and static pods get no error, and that its gates are known.
func TestWhatRealKubeadmWrites(t *testing.T) {
	releases, err := programs.Chosen()
	if err != nil {
		t.Fatal(err)
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			if err := release.Install(t.Context()); err != nil {
				t.Fatal(err)
			}
			box, err := programs.NewSandbox()
			if err != nil {
				t.Fatal(err)
			}
			defer box.Close()
			kubeadm := func(args ...string) string {
				output, err := box.Run(t.Context(), "unshare", append([]string{"--map-root-user", release.Path(programs.Kubeadm)}, args...)...)
				if err != nil {
					t.Fatal(err)
				}
				return logLine.ReplaceAllString(output, "")
			}
			config := kubeadm("config", "print", "init-defaults", "--component-configs=KubeletConfiguration,KubeProxyConfiguration")
			if err := box.WriteFile("kubeadm.yaml", []byte(config)); err != nil {
				t.Fatal(err)
			}
			kubeadm("init", "phase", "control-plane", "all", "--config=/kubeadm.yaml", "--rootfs="+box.Dir)
			for _, paths := range [][]string{{box.Path("kubeadm.yaml")}, {box.Path("etc")}, {box.Path("kubeadm.yaml"), box.Path("etc")}} {
				inputs, err := Collect(paths, nil)
				if err != nil {
					t.Fatal(err)
				}
				if found := onlyCluster(t, inputs).Read("").Diagnostics; HasErrors(found) || strings.Contains(diagnosticLines(found), "field]") {
					t.Errorf("%v:\n%s", paths, diagnosticLines(found))
				}
			}
			for _, match := range gateLine.FindAllStringSubmatch(kubeadm("init", "--help"), -1) {
				if span, ok := KubeadmGates[match[1]]; !ok || release.Minor < span.Added || span.Removed > 0 && release.Minor >= span.Removed {
					t.Errorf("kubeadm has the gate %s", match[1])
				}
			}
		})
	}
}

var (
	logLine  = regexp.MustCompile(`(?m)^[IWE]\d{4} .*\n`)
	gateLine = regexp.MustCompile(`(\w+)=true\|false`)
)
