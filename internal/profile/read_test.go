package profile

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

const minimal = "apiVersion: kubewiz/v1\nname: test\nkubernetesVersion: 1.34.1\nnetworking: {plugin: calico}\n"

func mustParse(t *testing.T, text string) *Document {
	t.Helper()
	document := Parse("p.yaml", []byte(text))
	if len(document.Diagnostics) > 0 {
		t.Fatalf("%v in:\n%s", document.Diagnostics, text)
	}
	return document
}

func TestNothingIsLostInViper(t *testing.T) {
	got := mustParse(t, `
kubernetesVersion: 1.30
cloud:
  tags: {Env: 0755, ENV: 1e3, app: no, app.kubernetes.io/name: 000123456712, empty: }
cidrs: {pods: 10.0.0.0/16, services: "10.1.0.0/16, fd00::/112", nodeMaskIPv4: "024"}
features: {audit: Yes, secureKubelet: off, oidc: }
pools: {name: one, min: 0}
components:
  kubelet:
    flags: {v: 0, node-labels: "a=b,c=d", x: [1.10, ""], y: ""}
    config: {evictionHard: {memory.available: 1Gi}, maxPods: 5, MaxPods: 0755}
`).Profile
	want := defaults.Profile{
		KubernetesVersion: "1.30",
		Cloud:             defaults.Cloud{Tags: map[string]string{"Env": "0755", "ENV": "1e3", "app": "no", "app.kubernetes.io/name": "000123456712", "empty": ""}},
		CIDRs:             defaults.CIDRs{Pods: []string{"10.0.0.0/16"}, Services: []string{"10.1.0.0/16", "fd00::/112"}, NodeMaskIPv4: new(24)},
		Features:          defaults.Features{Audit: true, SecureKubelet: new(false)},
		Pools:             []defaults.Pool{{Name: "one", Min: new(0)}},
		Components: defaults.Components{Kubelet: defaults.Overrides{
			Flags:  map[string]defaults.FlagValue{"v": {"0"}, "node-labels": {"a=b,c=d"}, "x": {"1.10", ""}, "y": {""}},
			Config: defaults.Tree{"evictionHard": defaults.Tree{"memory.available": "1Gi"}, "maxPods": json.Number("5"), "MaxPods": "0755"},
		}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAnchorsReadLikeTheCleanFile(t *testing.T) {
	anchored := mustParse(t, "x-pool: &pool {min: 1, labels: &l {a: b}}\npools:\n- {<<: *pool, name: a}\n- {<<: *pool, name: b, min: 2, tags: *l}\n---\n")
	clean := mustParse(t, "pools:\n- {name: a, min: 1, labels: {a: b}}\n- {name: b, min: 2, labels: {a: b}, tags: {a: b}}\n")
	if diff := cmp.Diff(clean.Profile, anchored.Profile); diff != "" {
		t.Error(diff)
	}
	anchored.Profile.Pools[0].Labels["a"] = "changed"
	if anchored.Profile.Pools[1].Labels["a"] != "b" {
		t.Error("two pools share one map")
	}
}

func TestFaultsHaveLineCauseAndFix(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "1 not-a-profile  the file is empty",
		"- a":                                 "1 not-a-profile  this is not a profile",
		"apiVersion: kubeadm.k8s.io/v1beta4":  "kubewiz import",
		"# c\napiVersion: kubewiz/v2\nnew: 1": `2 profile-version  apiVersion is "kubewiz/v2"`,
		minimal + "---\nname: b":              "5 not-a-profile  a second document",
		minimal + "clod: {}":                  `5 unknown-key clod unknown key "clod" did you mean cloud?`,
		minimal + "Target:":                   "did you mean target?",
		minimal + "cloud:\n\u00a0\u00a0region: x":                    "no-break space",
		minimal + "pools: {name: " + strings.Repeat("a", 2000) + "}": "5 wrong-type pools[0] the name is longer",
		minimal + "region: x":                                        "a profile has cloud.region",
		minimal + "cloud.region: x":                                  "indented under cloud",
		minimal + "cloud: aws":                                       `5 wrong-type cloud expected a mapping, found "aws"`,
		minimal + "target: [a]":                                      "5 wrong-type target expected one value, found a list",
		minimal + "target: !Ref x":                                   "5 wrong-type target YAML reads !Ref as a tag",
		minimal + "features:\n  audit: maybe":                        "6 wrong-type features.audit expected true or false",
		minimal + "pools:\n- name: a\n  mx: 1":                       "7 unknown-key pools[a].mx unknown key \"mx\" did you mean max?",
		minimal + "pools:\n- max: 1.5":                               "6 wrong-type pools[0].max expected a whole number",
		minimal + "components: {kubelet: {flags: {--v: }}}":          "components.kubelet.flags[v] the flag has no value",
		minimal + "components: {kubelet: {featureGates: {A: }}}":     "featureGates[A] expected true or false, found nothing",
		minimal + "pools:\n" + strings.Repeat("- {}\n", MaxPools+1):  "6 too-many pools there are 5001",
	} {
		faults := Parse("p.yaml", []byte(text)).Diagnostics
		if len(faults) != 1 {
			t.Errorf("%.80q gives %v, want one fault", text, faults)
			continue
		}
		d := faults[0]
		if got := fmt.Sprintf("%d %s %s %s %s", d.Line, d.Code, d.Field, d.Message, d.Fix); !strings.Contains(got, want) || d.File != "p.yaml" || d.Fix == "" {
			t.Errorf("%.80q gives %q, want %q", text, got, want)
		}
	}
}

func TestFaultsAreCapped(t *testing.T) {
	var text strings.Builder
	for i := range 10 * maxFaults {
		fmt.Fprintf(&text, "key%d: 1\n", i)
	}
	if faults := Parse("p.yaml", []byte(text.String())).Diagnostics; len(faults) != maxFaults+1 || faults[maxFaults].Code != codeTooMany {
		t.Errorf("got %d faults", len(faults))
	}
}

func TestLocateFindsTheNearestLine(t *testing.T) {
	document := mustParse(t, `name: test
cidrs:
  pods: 10.0.0.0/8
pools:
  - min: 1
    name: a.b
    kubelet:
      flags:
        --max-pods: 5
      config:
        authentication:
          anonymous:
            enabled: true
`)
	if _, err := document.Override([]string{"KUBEWIZ_TARGET=plain"}, []string{"pools[a.b].max=3"}); err != nil {
		t.Fatal(err)
	}
	for field, want := range map[string]string{
		"cidrs.pods":                         "p.yaml:3",
		"cidrs.services":                     "p.yaml:2",
		"networking.plugin":                  "p.yaml:1",
		"pools[a.b].taints":                  "p.yaml:5",
		"pools[a.b].kubelet.flags[max-pods]": "p.yaml:9",
		"pools[a.b].kubelet.config[authentication.anonymous.enabled]": "p.yaml:13",
		"pools[a.b].max": "--set:0",
		"target":         "KUBEWIZ_TARGET:0",
	} {
		found := []defaults.Diagnostic{{Field: field}}
		document.Locate(found)
		if got := fmt.Sprintf("%s:%d", found[0].File, found[0].Line); got != want {
			t.Errorf("%s is at %s, want %s", field, got, want)
		}
	}
}

func TestAFaultOfReadingHasNoEcho(t *testing.T) {
	plan := Parse("p.yaml", []byte("name: test\nkubernetesVersion: 1.34.1\nnetworking: calico\n")).Resolve()
	errors := slices.DeleteFunc(plan.Diagnostics, func(d defaults.Diagnostic) bool { return d.Severity != defaults.Error })
	if len(errors) != 1 || errors[0].Code != codeWrongType {
		t.Errorf("got %v", errors)
	}
}

// FuzzParse holds that any file gets located diagnostics, and that what was read can be written and edited.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{minimal, handWritten, string(testkit.Read(f, "testdata/v1.yaml")), `{"name": "a\/b", "pools": [{"name": "c"}]}`, "pools:\n- &a {name: a}\n- <<: *a\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		document := Parse("p.yaml", data)
		for _, d := range document.Resolve().Diagnostics {
			if d.File == "" || d.Line < 1 {
				t.Fatalf("%v has no place", d)
			}
		}
		if len(document.Diagnostics) > 0 {
			return
		}
		p := document.Profile
		p.APIVersion = defaults.APIVersion
		checkRoundTrip(t, new(Document), p)
		p.Name, p.Cloud.Tags, p.Networking.Plugin = "edited", map[string]string{"a": "b"}, ""
		checkRoundTrip(t, document, p)
		p.APIVersion, p.Name, p.CIDRs.Pods, p.Pools = "", "", nil, p.Pools[min(1, len(p.Pools)):]
		checkRoundTrip(t, document, p)
	})
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	for content, want := range map[string]string{
		"name: caf\xe9\n": "error encoding",
		"name: " + strings.Repeat("[", 200) + strings.Repeat("]", 200): "error too-large",
	} {
		found := Parse("p.yaml", []byte(content)).Diagnostics
		if len(found) != 1 || string(found[0].Severity)+" "+string(found[0].Code) != want {
			t.Errorf("%.20q gives %v, want %s", content, found, want)
		}
	}
}
