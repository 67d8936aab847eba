package profile

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

const baseText = `name: base
kubernetesVersion: 1.34.3
networking: {plugin: calico}
features: {audit: true}
cidrs: {reserved: [192.168.7.0/24]}
pools:
- {name: web, max: 3, labels: {tier: web, team: a}}
- {name: batch}
components:
  kubelet: {flags: {max-pods: 77, v: 3}}
`

// layOut writes files, given as name and text in turn, into a new working folder, and parses the first.
func layOut(t *testing.T, files ...string) *Document {
	t.Helper()
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		testkit.Must(t, os.MkdirAll(filepath.Dir(files[i]), 0o755))
		testkit.Must(t, os.WriteFile(files[i], []byte(files[i+1]), 0o644))
	}
	return Parse(files[0], []byte(files[1]))
}

func textOf(t *testing.T, p model.Profile) string {
	t.Helper()
	p.Extends = nil
	text, err := Encode(p)
	testkit.Must(t, err)
	return string(text)
}

func TestLayersMerge(t *testing.T) {
	for overlay, sets := range map[string][]string{
		"features: {audit: false}":                           {"features.audit=false"},
		"features: null":                                     {"features=null"},
		"features:\npools:":                                  nil,
		"cidrs: {reserved: [10.9.0.0/16]}":                   {"cidrs.reserved=10.9.0.0/16"},
		"pools: [{name: web, max: 9, labels: {team: ~}}]":    {"pools[web].max=9", "pools[web].labels[team]=null"},
		"pools: [{name: gpu}, {name: web, $patch: delete}]":  {"pools[web]=null", "pools[gpu].name=gpu"},
		"components: {kubelet: {flags: {--max_pods: null}}}": {"components.kubelet.flags[max-pods]=null"},
		"components: {kube-proxy: {flags: {v: null}}}":       nil,
		"x-p: &p {max: 4}\npools: [{<<: *p, name: batch}]":   {"pools[batch].max=4"},
	} {
		got, want := layOut(t, "dev/p.yaml", "extends: ../base.yaml\n"+overlay, "base.yaml", baseText), Parse("", []byte(baseText))
		_, err := want.Override(nil, sets)
		testkit.Must(t, err)
		if len(got.Diagnostics) > 0 || textOf(t, got.Profile) != textOf(t, want.Profile) {
			t.Errorf("%s gives %v\n%s", overlay, got.Diagnostics, textOf(t, got.Profile))
		}
	}
}

func TestALaterBaseWinsAndASharedOneCountsOnce(t *testing.T) {
	d := layOut(t, "p.yaml", "extends: [a.yaml, b.yaml]", "base.yaml", baseText,
		"a.yaml", "extends: base.yaml\nname: a\nregistry: a.example.com", "b.yaml", "extends: base.yaml\nregistry: b.example.com")
	if p := d.Profile; p.Name != "a" || p.Registry != "b.example.com" || fmt.Sprint(d.Bases()) != "[base.yaml a.yaml b.yaml]" {
		t.Errorf("got %s and %s from %v", p.Name, p.Registry, d.Bases())
	}
}

func TestFindingsAndReasonsNameTheirLayer(t *testing.T) {
	d := layOut(t, "p.yaml", "extends: base.yaml\npools:\n- {name: web, min: x}\ncomponents: {kubelet: {flags: {nope: 1}}}",
		"base.yaml", baseText+"  kube-proxy: {flags: {nope: 1}}\nacess: {}\n")
	plan := d.Resolve()
	var places []string
	for _, found := range plan.Diagnostics {
		places = append(places, fmt.Sprint(found.Code, " ", found.File, ":", found.Line))
	}
	if want := "[wrong-type p.yaml:3 unknown-key base.yaml:12 unknown-flag p.yaml:4 unknown-flag base.yaml:11]"; fmt.Sprint(places) != want {
		t.Errorf("got %v, want %s", places, want)
	}
	if reason := plan.Component(model.Kubelet, "web").Setting("max-pods").Reason; !strings.HasSuffix(reason, "(base.yaml:10)") {
		t.Errorf("the reason is %q", reason)
	}
	if base, own := d.Inherited("pools[web].max"), d.Inherited("pools[web].min"); base != "base.yaml:7" || own != "" {
		t.Errorf("max is from %q, and min from %q", base, own)
	}
}

func TestBasesThatCannotBeRead(t *testing.T) {
	var deep, wide []string
	for i := range MaxBases + 1 {
		deep = append(deep, fmt.Sprint(i), fmt.Sprint("extends: ", i+1))
		wide = append(wide, fmt.Sprint(i), "name: a")
	}
	var all []string
	for i := 0; i < len(wide); i += 2 {
		all = append(all, wide[i])
	}
	for want, files := range map[string][]string{
		"b:1 these profiles extend each other in a circle: a → b → a": {"a", "extends: b", "b", "extends: ./a"},
		"a:2 there is no file gone.yaml":                              {"a", "name: a\nextends: gone.yaml"},
		"a:1 there is no file . ":                                     {"a", "extends: ."},
		"a:1 extends takes a path":                                    {"a", "extends: {path: b}"},
		"b:1 the file is empty":                                       {"a", "extends: b", "b", ""},
		"10:1 profiles extend each other more than 10 deep":           deep,
		"a:1 a builds on more than 50 files":                          append([]string{"a", "extends: [" + strings.Join(all, ", ") + "]"}, wide...),
	} {
		found := layOut(t, files...).Resolve().Diagnostics
		if len(found) != 1 || !strings.HasPrefix(fmt.Sprint(found[0].File, ":", found[0].Line, " ", found[0].Message), want) {
			t.Errorf("want %s, got %v", want, found)
		}
	}
	if found := layOut(t, "a", "extends: a").Diagnostics; found[0].Code != codeExtends {
		t.Errorf("got %v", found)
	}
}

func edited(t *testing.T, d *Document, sets ...string) model.Profile {
	t.Helper()
	p := d.Profile.Clone()
	for _, set := range sets {
		path, value, _ := CutAssignment(set)
		testkit.Must(t, Set(&p, path, value))
	}
	return p
}

func TestAnOverlaySavesOnlyTheDifference(t *testing.T) {
	const overlay = "extends: ../base.yaml\n# Stays, though the base says the same.\nkubernetesVersion: 1.34.3\n"
	d := layOut(t, "dev/p.yaml", overlay, "base.yaml", baseText)
	got, err := d.Encode(edited(t, d, "features.audit=false", "pools[web].max=9", "pools[batch]=null"))
	testkit.Must(t, err)
	want := overlay + "pools:\n  - name: web\n    max: 9\n  - name: batch\n    $patch: delete\nfeatures:\n  audit: null\n"
	if string(got) != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
	got, err = d.EncodeAt("a/b/p.yaml", d.Profile)
	testkit.Must(t, err)
	if want := strings.Replace(overlay, "../", "../../", 1); string(got) != want {
		t.Errorf("moved, it is\n%s", got)
	}
}

func TestAnyEditOfAnOverlayReadsBack(t *testing.T) {
	sets := []string{
		"name=dev", "features.audit=false", "features.audit=true", "cidrs=null", "cidrs.reserved=10.9.0.0/16,10.8.0.0/16", "pools[web].max=9",
		"pools[web].labels[team]=null", "pools[gpu].min=1", "pools=null", "components=null", "components.kubelet.flags[v]=1",
		"components.kubelet.flags[max-pods]=null", "components.kubelet.config[logging.format]=json",
	}
	random := rand.New(rand.NewPCG(1, 2))
	d := layOut(t, "p.yaml", "extends: base.yaml\n", "base.yaml", baseText)
	for i := range 300 {
		p := edited(t, d, sets[random.IntN(len(sets))], sets[random.IntN(len(sets))])
		text, err := d.Encode(p)
		if err != nil {
			t.Fatalf("%v\n%s\nto\n%s", err, d.source, textOf(t, p))
		}
		if d = Parse("p.yaml", text); len(d.Diagnostics) > 0 || !d.readsAs(p) {
			t.Fatalf("%v\n%s\nis not\n%s", d.Diagnostics, text, textOf(t, p))
		}
		if i%6 == 0 {
			d = Parse("p.yaml", []byte("extends: base.yaml\n"))
		}
	}
}
