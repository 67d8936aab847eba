package format

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/profile"
)

const clusterHeader = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nkubernetesVersion: v1.34.3\n"

// readText reads one cluster's files, given as a txtar archive or as the text of one file.
func readText(t *testing.T, text string) *importer.Reading {
	t.Helper()
	files := txtar.Parse([]byte(text)).Files
	if files == nil {
		files = []txtar.File{{Name: "in.yaml", Data: []byte(text)}}
	}
	return onlyCluster(t, inputsOf(files)).Read("")
}

func TestAFixSpeaksInTheWordsOfTheFile(t *testing.T) {
	for _, c := range []struct {
		text string
		code defaults.Code
		fix  string
	}{
		{clusterHeader + "networking: {podSubnet: '10.244.0.0/16,fd00::/56', serviceSubnet: '10.96.0.0/12,fd01::/112'}\n" +
			"controllerManager: {extraArgs: [{name: node-cidr-mask-size, value: '24'}]}\n",
			"node-mask", "set node-cidr-mask-size-ipv4 in controllerManager.extraArgs and node-cidr-mask-size-ipv6 in controllerManager.extraArgs in its place"},
		{clusterHeader + "apiServer: {extraArgs: [{name: oidc-client-id, value: k8s}]}\n", "setting-needs", "set both"},
		{clusterHeader + "networking: {podSubnet: 10.244.0.0/16}\ncontrollerManager: {extraArgs: [{name: cluster-cidr, value: 10.8.0.0/16}]}\n",
			"address-conflict", "say it once, in networking.podSubnet, and every component gets it"},
	} {
		var fixes []string
		for _, d := range readText(t, c.text).Diagnostics {
			if d.Code == c.code {
				fixes = append(fixes, d.Fix)
			}
		}
		if got := strings.Join(fixes, "|"); got != c.fix {
			t.Errorf("%s has the fix %q, not %q", c.code, got, c.fix)
		}
	}
}

func TestTheOutputOfEachExamplePassesAStrictCheck(t *testing.T) {
	examples, err := filepath.Glob("../../examples/*.yaml")
	testkit.Must(t, err)
	for _, example := range examples {
		text, err := os.ReadFile(example)
		testkit.Must(t, err)
		plan := profile.Parse(example, text).Resolve()
		for _, d := range findingsInFiles(&plan) {
			isSaid := slices.ContainsFunc(plan.Diagnostics, func(own defaults.Diagnostic) bool { return own.Code == d.Code })
			if d.Severity != defaults.Note && d.Code != "version-assumed" && !isSaid {
				t.Errorf("%s: %s", example, d.Message)
			}
		}
	}
}
