//go:build conformance

package talos

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/format"
)

// TestComponentsTakeThePreview shows that the flags which were read from Talos's source exist, and go together.
func TestComponentsTakeThePreview(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: -short")
	}
	testkit.EachRelease(t, 29, func(t *testing.T, release programs.Release) {
		plan := scenario.Plan(t, fmt.Sprintf("target: talos\nkubernetesVersion: %s\ncontrolPlane: {endpoint: api.example.com}\n"+
			"features: {hardening: cis, metrics: true, oidc: {issuerURL: 'https://127.0.0.1:1', clientID: k}}\n", release))
		files := renderedFiles(t, plan)
		for i := range plan.Components {
			c := &plan.Components[i]
			trial := programs.Trial{Component: string(c.Name), Files: files}
			for _, argument := range export.CommandLine(c) {
				trial.Args = append(trial.Args, strings.NewReplacer("$(POD_IP)", "192.0.2.1", "$(NODE_NAME)", "node").Replace(argument))
			}
			if c.Name == model.EtcdComponent { // Talos finds this address on the node.
				trial.Args = append(trial.Args, "--advertise-client-urls=https://192.0.2.1:2379")
			}
			if c.ConfigAPIVersion != "" {
				config := export.ConfigDocument(c, func(*model.Setting) bool { return true })
				config.Body["apiVersion"], config.Body["kind"] = config.APIVersion, config.Kind
				trial.Config = []byte(jsonText(config.Body))
			}
			verdict, err := release.Try(t.Context(), trial)
			testkit.Must(t, err)
			if !verdict.Accepted {
				t.Errorf("%s %s refuses the preview: %s", c.Name, c.Pool, verdict.Reason)
			}
		}
	})
}

// renderedFiles stands in for the files that Talos makes for the API server. That for authentication comes from the written patch.
func renderedFiles(t *testing.T, plan *model.Plan) map[string][]byte {
	t.Helper()
	apiServer, stability := plan.Component(model.APIServer, ""), "v1beta1"
	if plan.Version.Minor == 29 {
		stability = "v1alpha1"
	}
	files := map[string][]byte{
		apiServer.Effective("authorization-config"): []byte("apiVersion: apiserver.config.k8s.io/" + stability +
			"\nkind: AuthorizationConfiguration\nauthorizers: [{type: Node, name: node}, {type: RBAC, name: rbac}]"),
		apiServer.Effective("encryption-provider-config"): []byte("apiVersion: apiserver.config.k8s.io/v1\nkind: EncryptionConfiguration\nresources: [{resources: [secrets], " +
			"providers: [{secretbox: {keys: [{name: key, secret: " + base64.StdEncoding.EncodeToString(make([]byte, 32)) + "}]}}]}]"),
	}
	for _, file := range plan.Files {
		files[file.Path] = file.Content
	}
	patches, err := format.Render(plan)
	testkit.Must(t, err)
	for text := range bytes.SplitSeq(patches[1].Content, []byte("\n---\n")) {
		var document struct {
			Kind          string
			Configuration model.Tree
		}
		testkit.Must(t, yaml.Unmarshal(text, &document))
		if config := document.Configuration; document.Kind == "KubeAuthenticationConfig" {
			config["apiVersion"], config["kind"] = "apiserver.config.k8s.io/v1beta1", "AuthenticationConfiguration"
			files[apiServer.Effective("authentication-config")] = []byte(jsonText(config))
		}
	}
	return files
}
