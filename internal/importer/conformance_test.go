//go:build conformance

package importer

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/programs"
)

// withEachKubeadm runs a test for each chosen release, with a function that runs its kubeadm in a sandbox.
func withEachKubeadm(t *testing.T, test func(*testing.T, programs.Release, *programs.Sandbox, func(args ...string) (string, error))) {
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
			test(t, release, box, func(args ...string) (string, error) {
				output, err := box.Run(t.Context(), "unshare", append([]string{"--map-root-user", release.Path(programs.Kubeadm)}, args...)...)
				return logLine.ReplaceAllString(output, ""), err
			})
		})
	}
}

// TestWhatRealKubeadmWrites holds that kubeadm's own defaults and static pods get no error, and that its gates are known.
func TestWhatRealKubeadmWrites(t *testing.T) {
	withEachKubeadm(t, func(t *testing.T, release programs.Release, box *programs.Sandbox, run func(...string) (string, error)) {
		kubeadm := func(args ...string) string {
			output, err := run(args...)
			if err != nil {
				t.Fatal(err)
			}
			return output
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

// TestKubeadmValuesAreJudgedAsByRealKubeadm has values on both sides of each rule.
func TestKubeadmValuesAreJudgedAsByRealKubeadm(t *testing.T) {
	const token = "token: abcdef.0123456789abcdef"
	fields := map[kind][]string{
		clusterConfig: {
			`apiServer: {certSANs: [API.Example.com, "*.example.com", "fd00::1"]}`, `apiServer: {certSANs: ["https://a"]}`,
			`etcd: {local: {}, external: {endpoints: ["http://a:2379"]}}`, `etcd: {external: {endpoints: ["https://a:2379"], certFile: /a}}`,
			`etcd: {external: {endpoints: ["https://a:2379"], certFile: /a, keyFile: /b, caFile: /c}}`, `etcd: {local: {dataDir: a}}`,
			`certificatesDir: a`, `encryptionAlgorithm: RSA-1024`, `encryptionAlgorithm: RSA-3072`,
			`certificateValidityPeriod: 1y`, `certificateValidityPeriod: 100h`, `clusterName: admin@prod`,
		},
		initConfig: {
			`bootstrapTokens: [{token: a.b}]`, `bootstrapTokens: [{` + token + `, ttl: "0"}]`, `certificateKey: abc`, `certificateKey: ` + strings.Repeat("aB", 32),
			`nodeRegistration: {name: Node-1}`, `nodeRegistration: {name: node_1}`, `nodeRegistration: {imagePullPolicy: never}`, `timeouts: {discovery: 5}`,
		},
		joinConfig: {
			`discovery: {}`, `discovery: {bootstrapToken: {` + token + `, apiServerEndpoint: "a:6443"}}`,
			`discovery: {bootstrapToken: {` + token + `, apiServerEndpoint: a, unsafeSkipCAVerification: true}}`,
			`discovery: {bootstrapToken: {` + token + `, apiServerEndpoint: "a:6443", unsafeSkipCAVerification: true}}`,
		},
	}
	withEachKubeadm(t, func(t *testing.T, release programs.Release, box *programs.Sandbox, kubeadm func(...string) (string, error)) {
		if KubeadmAPI(release.Minor) != "v1beta4" {
			t.Skip("skipped: the documents are v1beta4")
		}
		version := defaults.Version{Minor: release.Minor}.String()
		for kind, lines := range fields {
			for _, line := range lines {
				text := fmt.Appendf(nil, "apiVersion: kubeadm.k8s.io/v1beta4\nkind: %s\n%s\n", kind, line)
				if err := box.WriteFile("kubeadm.yaml", text); err != nil {
					t.Fatal(err)
				}
				_, refusal := kubeadm("config", "validate", "--config="+box.Path("kubeadm.yaml"))
				if found := onlyCluster(t, []Input{{Path: "f", Data: text}}).Read(version).Diagnostics; HasErrors(found) != (refusal != nil) {
					t.Errorf("%s: kubeadm says %v, and kubewiz\n%s", line, refusal, diagnosticLines(found))
				}
			}
		}
	})
}

var (
	logLine  = regexp.MustCompile(`(?m)^[IWE]\d{4} .*\n`)
	gateLine = regexp.MustCompile(`(\w+)=true\|false`)
)
