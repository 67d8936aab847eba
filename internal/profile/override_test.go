package profile

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func TestSetEqualsTheSameInAFile(t *testing.T) {
	const pools, components = "pools: [{name: gpu, labels: {a: b}}]\n", "components: {kubelet: {flags: {--v: 1}}}\n"
	const base = pools + components
	for assignment, want := range map[string]string{
		"kubernetesVersion=1.30":                                         base + "kubernetesVersion: '1.30'",
		"name=[a]: $(b)=c":                                               base + "name: '[a]: $(b)=c'",
		"cloud.zones=a,b":                                                base + "cloud: {zones: [a, b]}",
		"cloud.zones=[a, b]":                                             base + "cloud: {zones: [a, b]}",
		"cloud={provider: aws}":                                          base + "cloud: {provider: aws}",
		"pools[gpu].labels[example.com/X]=":                              components + "pools: [{name: gpu, labels: {a: b, example.com/X: ''}}]",
		"pools[0].labels[a]=null":                                        components + "pools: [{name: gpu}]",
		"pools[gpu]=null":                                                components,
		"pools[new].min=0":                                               components + "pools: [{name: gpu, labels: {a: b}}, {name: new, min: 0}]",
		"components.kubelet.flags[v]=a=b,c":                              pools + "components: {kubelet: {flags: {--v: 'a=b,c'}}}",
		"components.kubelet.flags.v=[1, 2]":                              pools + "components: {kubelet: {flags: {--v: [1, 2]}}}",
		"components.kubelet.flags[v]=[::]":                               pools + "components: {kubelet: {flags: {--v: '[::]'}}}",
		"passthrough.kops[spec.a][b.c]=1":                                base + "passthrough: {kops: {spec: {a: {b.c: 1}}}}",
		`passthrough.kops.spec="1"`:                                      base + "passthrough: {kops: {spec: '1'}}",
		"controlPlane.kubelet.featureGates[A]=on":                        base + "controlPlane: {kubelet: {featureGates: {A: true}}}",
		"controlPlane.kubelet.config[evictionHard.memory.available]=1Gi": base + "controlPlane: {kubelet: {config: {evictionHard: {memory.available: 1Gi}}}}",
	} {
		document := mustParse(t, base)
		if _, err := document.Override(nil, []string{assignment}); err != nil {
			t.Errorf("%s: %v", assignment, err)
		}
		if diff := cmp.Diff(mustParse(t, want).Profile, document.Profile, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s: %s", assignment, diff)
		}
		if diff := cmp.Diff(mustParse(t, base).Profile, document.saved); diff != "" {
			t.Errorf("%s changed the file's own profile: %s", assignment, diff)
		}
	}
}

func TestWrongOverridesSayWhy(t *testing.T) {
	for assignment, want := range map[string]string{
		"name":                 "expected PATH=VALUE",
		"cloud..region=a":      "is not a path",
		"cloud.provder=aws":    "did you mean provider?",
		"pools.max=1":          "pools[NAME].max",
		"pools[a].max=many":    "expected a whole number",
		"pools[a]=null":        "there is no pools[a]",
		"cloud.zones[0]=a":     "set it whole",
		"cloud.zones=[a":       "not well-formed",
		"cloud={provder: aws}": "unknown key",
	} {
		if _, err := mustParse(t, minimal).Override(nil, []string{assignment}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %q", assignment, err, want)
		}
	}
}

func TestTheEnvironmentIsLayeredAndNeverSaved(t *testing.T) {
	document := mustParse(t, minimal+"features: {audit: true}\n")
	notes, err := document.Override([]string{
		"KUBEWIZ_NAME=env", "KUBEWIZ_TARGET=kops", "KUBEWIZ_FEATURES_AUDIT=false", "KUBEWIZ_CONTROLPLANE_COUNT=3", "KUBEWIZ_CLOUD_REGION=env",
		"KUBEWIZ_REGISTRY=", "KUBEWIZ_NETWORKING=x", "KUBEWIZ_THEME=dark", "KUBEWIZ_CLOUD_PROVDER=aws", "HOME=/",
	}, []string{"target=plain"})
	testkit.Must(t, err)
	p := document.Profile
	if p.Name != "env" || p.Target != "plain" || p.Features.Audit || *p.ControlPlane.Count != 3 || p.Networking.Plugin != "calico" {
		t.Errorf("layered as %+v", p)
	}
	if len(notes) != 6 || notes[0].Fix != "did you mean KUBEWIZ_CLOUD_PROVIDER?" {
		t.Errorf("notes are %+v", notes)
	}
	p.Cloud.Region = "typed"
	text, err := document.Encode(p)
	want := strings.Replace(minimal, "networking:", "target: plain\ncloud:\n  region: typed\nnetworking:", 1) + "features: {audit: true}\n"
	if err != nil || string(text) != want {
		t.Errorf("saved as\n%s(%v)", text, err)
	}
}

func TestEachFieldHasItsOwnVariable(t *testing.T) {
	for _, field := range Fields() {
		if path, _ := fieldOfVariable(field.Variable); field.Variable != "" && path != field.Path {
			t.Errorf("%s sets %s, not %s", field.Variable, path, field.Path)
		}
	}
}

func FuzzOverride(f *testing.F) {
	for _, seed := range []string{"pools[gpu].labels[a/b]=c", "cloud={zones: [a]}", "components.kubelet.config[a.b][c]=[1]", "pools[0]=null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, assignment string) {
		document := mustParse(t, handWritten)
		if _, err := document.Override(nil, []string{assignment}); err == nil {
			checkRoundTrip(t, document, document.Profile)
		}
	})
}
