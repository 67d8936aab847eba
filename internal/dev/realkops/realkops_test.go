//go:build realkops

package realkops

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/format/kops"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// clouds are those that kOps can complete a spec for without asking the cloud. AWS and OpenStack are not.
var clouds = []struct{ name, profile string }{
	{"metal", `{}`},
	{"hetzner", `{cloud: {provider: hetzner, zones: [fsn1]}}`},
	{"digitalocean", `{cloud: {provider: digitalocean, zones: [fra1]}}`},
	{"gce", `{cloud: {provider: gce, region: europe-west1, zones: [europe-west1-b, europe-west1-c, europe-west1-d], project: example}}`},
	{"azure", `{cloud: {provider: azure, region: eastus, zones: [eastus-1], azure: {subscriptionID: s, tenantID: t,
   storageAccountID: /subscriptions/s/resourceGroups/g/providers/Microsoft.Storage/storageAccounts/a}}}`},
}

func TestKopsCompletesThePreview(t *testing.T) {
	settings := testkit.Read(t, "testdata/settings.yaml")
	plugins := []string{"cilium", "calico", "flannel", "kindnet", "kube-router", "kubenet", "cni"}
	for i, cloud := range clouds {
		variants := map[string]string{"settings": string(settings)}
		for j, plugin := range plugins {
			variants[plugin] = fmt.Sprintf("{kubernetesVersion: 1.%d.1, networking: {plugin: %s}}", 32+(i+j)%6, plugin)
		}
		variants["no-proxy"] = `{networking: {plugin: cilium, kubeProxy: false}, cidrs: {clusterDNS: 169.254.20.10}}`
		switch cloud.name {
		case "gce":
			variants["alias"] = `{networking: {plugin: gce-alias, topology: private}, access: {bastion: true, loadBalancer: internal}}`
			variants["apiserver"] = `{networking: {plugin: calico}, pools: [{name: api, role: apiserver, machineType: e2-medium}, {name: workers}]}`
		case "azure":
			variants["private"] = `{networking: {plugin: calico, topology: private}}`
		}
		for name, variant := range variants {
			t.Run(cloud.name+"/"+name, func(t *testing.T) {
				t.Parallel()
				plan := resolve(t, cloud.profile, variant)
				for _, difference := range check(t, &plan, manifest(t, &plan)) {
					t.Error(difference)
				}
			})
		}
	}
}

func TestKopsTakesEveryField(t *testing.T) {
	t.Parallel()
	p := resolve(t, clouds[1].profile, `{networking: {plugin: calico}}`).Effective
	if count := SetEveryField(&p); count < 100 {
		t.Errorf("only %d fields could be set", count)
	}
	plan := defaults.Resolve(p)
	for _, difference := range check(t, &plan, manifest(t, &plan)) {
		t.Error(difference)
	}
}

func TestTheCheckCanFail(t *testing.T) {
	for _, fault := range []struct{ name, old, new, want string }{
		{"a value that the preview lacks", "anonymousAuth: false", "anonymousAuth: false\n    maxPods: 7", `max-pods: kOps has "7"`},
		{"a field that kOps drops", "anonymousAuth: false", "anonymousAuth: false\n    reservedCPUs: 0-1", "reservedCPUs"},
		{"a spec that kOps refuses", "calico: {}", "weave: {}", "Weave"},
		{"a group that kOps refuses", "  subnets:\n  - main", "  subnets:\n  - other", "other"},
	} {
		t.Run(fault.name, func(t *testing.T) {
			t.Parallel()
			plan := resolve(t, `{networking: {plugin: calico}}`)
			found := check(t, &plan, strings.Replace(manifest(t, &plan), fault.old, fault.new, 1))
			if !strings.Contains(strings.Join(found, "\n"), fault.want) {
				t.Errorf("found %q, want something about %s", found, fault.want)
			}
		})
	}
}

// resolve lays profiles over each other.
func resolve(t *testing.T, layers ...string) defaults.Plan {
	var merged any = defaults.Tree{}
	base := `{apiVersion: kubewiz/v1, name: check.example.com, kubernetesVersion: 1.37.1, target: kops}`
	for _, layer := range append([]string{base}, layers...) {
		merged = kops.Merge(merged, testkit.Trees(t, []byte(layer))[0])
	}
	text, err := yamlfile.Encode(yamlfile.Node(merged))
	testkit.Must(t, err)
	plan := profile.Parse("profile", text).Resolve()
	if plan.HasErrors() {
		t.Fatalf("%+v", plan.Diagnostics[0])
	}
	return plan
}

func manifest(t *testing.T, plan *defaults.Plan) string {
	files, err := format.Render(plan)
	testkit.Must(t, err)
	return string(files[0].Content)
}

var (
	completedSpec = regexp.MustCompile(`(?s)options: (\{\n.*?\n\})\n`)
	logLine       = regexp.MustCompile(`(?m)^[IW]\d{4} .*\n`)
	// expectedEnd is where an update stops for want of a download or a key. By then every object is validated.
	expectedEnd = regexp.MustCompile(`cannot determine hash|SSH public key must be specified|could not find encryptionconfig secret`)
)

// check lists what kOps refuses or drops of a manifest, and how the spec that it completes differs from the plan.
func check(t *testing.T, plan *defaults.Plan, written string) []string {
	run := start(t, written)
	if _, err := run("create", "-f", "cluster.yaml"); err != nil {
		return []string{err.Error()}
	}
	stored, err := run("get", "all", "--name", plan.Name, "-o", "yaml")
	if err != nil {
		return []string{err.Error()}
	}
	found := dropped(testkit.Trees(t, []byte(written)), testkit.Trees(t, logLine.ReplaceAll([]byte(stored), nil)))

	log, _ := run("update", "cluster", "--name", plan.Name, "-v=1")
	match := completedSpec.FindStringSubmatch(log)
	if match == nil || !expectedEnd.MatchString(log) {
		return append(found, logLine.ReplaceAllString(completedSpec.ReplaceAllString(log, "\n"), ""))
	}
	var cluster struct{ Spec defaults.Tree }
	decoder := json.NewDecoder(strings.NewReader(match[1]))
	decoder.UseNumber()
	testkit.Must(t, decoder.Decode(&cluster))
	return slices.Concat(found, compare(plan, cluster.Spec))
}

var (
	programOnce = sync.OnceValues(Program)
	channelOnce = sync.OnceValues(func() ([]byte, error) {
		source, err := Source()
		if err != nil {
			return nil, err
		}
		return os.ReadFile(filepath.Join(source, "channels", "stable"))
	})
)

// start returns a function that runs kops where only loopback exists, with every cloud's address on a closed port of it.
func start(t *testing.T, written string) func(args ...string) (string, error) {
	program, err := programOnce()
	testkit.Must(t, err)
	box := testkit.Sandbox(t)
	// kOps takes default images from a channel, which it would download.
	channel, err := channelOnce()
	testkit.Must(t, err)
	written = strings.Replace(written, "\nspec:\n", "\nspec:\n  channel: file://"+box.Path("channel")+"\n", 1)
	testkit.Must(t, errors.Join(box.WriteFile("channel", channel), box.WriteFile("cluster.yaml", []byte(written))))
	const closed = "127.0.0.1:9"
	environment := []string{
		"KOPS_STATE_STORE=file://" + box.Path("state"), "KOPS_FEATURE_FLAGS=-ImageDigest,Metal,Azure,APIServerNodes",
		"AWS_EC2_METADATA_DISABLED=true", "AWS_ENDPOINT_URL=http://" + closed, "GCE_METADATA_HOST=" + closed,
		"HTTP_PROXY=http://" + closed, "HTTPS_PROXY=http://" + closed,
		"HCLOUD_TOKEN=none", "DIGITALOCEAN_ACCESS_TOKEN=none", "AZURE_TOKEN_CREDENTIALS=EnvironmentCredential",
	}
	return func(args ...string) (string, error) {
		return box.Run(t.Context(), "env", slices.Concat(environment, []string{program}, args)...)
	}
}

// dropped lists the fields of written objects that kOps did not store.
func dropped(written, stored []defaults.Tree) []string {
	var found []string
	var walk func(path string, patch any)
	walk = func(path string, patch any) {
		switch patch := patch.(type) {
		case nil:
			found = append(found, "kOps dropped "+path)
		case defaults.Tree:
			for key, inner := range patch {
				walk(path+"."+key, inner)
			}
		case []any:
			for _, item := range patch {
				walk(path+"[]", item)
			}
		}
	}
	for _, object := range written {
		i := slices.IndexFunc(stored, func(other defaults.Tree) bool {
			return other["kind"] == object["kind"] && fold(other, "metadata.name") == fold(object, "metadata.name")
		})
		if i < 0 {
			found = append(found, fmt.Sprint("kOps dropped a ", object["kind"]))
			continue
		}
		walk(fmt.Sprint(object["kind"]), kops.Diff(object, stored[i]))
	}
	return found
}

// compare reads the spec under the names of kOps's own types.
func compare(plan *defaults.Plan, spec defaults.Tree) []string {
	section := func(path string) defaults.Tree {
		fields, _ := fold(spec, path).(defaults.Tree)
		return fields
	}
	api := section("kubeAPIServer")
	for key, value := range section("authentication.oidc") {
		api["oidc"+strings.Replace(key, "Claims", "Claim", 1)] = value
	}
	if spec["encryptionConfig"] == true {
		api["encryptionProviderConfig"] = "/srv/kubernetes/kube-apiserver/encryptionconfig.yaml"
	}

	found := Differences(&plan.SharedKubelet, section("kubelet"))
	for i := range plan.Components {
		c := &plan.Components[i]
		if name, _ := c.Name.KopsSection(); c.Name != defaults.Kubelet {
			found = append(found, Differences(c, section(name))...)
		} else if c.Pool == defaults.ControlPlanePool {
			found = append(found, Differences(c, section("controlPlaneKubelet"))...)
		}
	}
	if off := section("kubeProxy")["enabled"] == false; off != (plan.Component(defaults.Proxy, "") == nil) {
		found = append(found, "kOps and the preview disagree on whether kube-proxy runs")
	}
	for path, previewed := range map[string]fmt.Stringer{"networking.podCIDR": plan.Addresses.Pods[0], "networking.serviceClusterIPRange": plan.Addresses.Services[0]} {
		if completed := fold(spec, path); completed != previewed.String() {
			found = append(found, fmt.Sprintf("%s: kOps has %v, and the preview %s", path, completed, previewed))
		}
	}
	return found
}
