package profile

import (
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

const handWritten = `# Production. Ask before changing.

apiVersion: kubewiz/v1
name: prod # as in DNS
kubernetesVersion: 1.30

# Agreed with the network team.
cidrs:
  pods: 10.0.0.0/16 # not the VPN's
  reserved:
    - 10.50.0.0/16 # VPN
    - 10.60.0.0/16 # office

x-small: &small
  min: 1
  max: 3
pools:
  # For the web.
  - name: web
    <<: *small

  # Costly.
  - name: gpu
    labels: {Team: ml}
`

func checkRoundTrip(t *testing.T, document *Document, p defaults.Profile) string {
	t.Helper()
	text, err := document.Encode(p)
	testkit.Must(t, err)
	if diff := cmp.Diff(p, mustParse(t, string(text)).Profile, cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("written as\n%s\n%s", text, diff)
	}
	return string(text)
}

func TestEditsTouchOnlyWhatChanged(t *testing.T) {
	for _, c := range []struct{ path, value, before, after string }{
		{"name", "prod", "", ""},
		{"name", "test", "name: prod #", "name: test #"},
		{"target", "plain", "1.30\n", "1.30\ntarget: plain\n"},
		{"cidrs.pods", "10.1.0.0/16,10.2.0.0/16", "10.0.0.0/16 #", "[10.1.0.0/16, 10.2.0.0/16] #"},
		{"cidrs.pods", "10.1.0.0/16", "10.0.0.0/16 #", "10.1.0.0/16 #"},
		{"cidrs.reserved", "10.60.0.0/16", "    - 10.50.0.0/16 # VPN\n", ""},
		{"pools[gpu].name", "ml", "name: gpu", "name: ml"},
		{"pools[gpu].labels[Team]", "0755", "Team: ml", `Team: "0755"`},
		{"pools[web].max", "9", "name: web\n", "name: web\n    max: 9\n"},
		{"pools[gpu]", "null", "\n  # Costly.\n  - name: gpu\n    labels: {Team: ml}\n", ""},
		{"pools[new].max", "1", "{Team: ml}\n", "{Team: ml}\n  - name: new\n    max: 1\n"},
		{"cidrs.reserved", "10.50.0.0/16,10.55.0.0/16,10.60.0.0/16", "# VPN\n", "# VPN\n    - 10.55.0.0/16\n"},
		{"pools[web]", "null", "  # For the web.\n  - name: web\n    <<: *small\n\n", ""},
	} {
		document := mustParse(t, handWritten)
		p := document.Profile
		testkit.Must(t, Set(&p, c.path, c.value))
		if diff := cmp.Diff(strings.Replace(handWritten, c.before, c.after, 1), checkRoundTrip(t, document, p)); diff != "" {
			t.Errorf("%s=%s: %s", c.path, c.value, diff)
		}
	}
}

func TestAnEditUnderAnAnchorStaysThere(t *testing.T) {
	document := mustParse(t, "name: a\npools:\n  - &a\n    name: a\n    max: 3 # why\n  # Its twin.\n  - <<: *a\n    name: b # second\n")
	p := document.Profile.Clone()
	p.Pools[0].Max = new(4)
	if text := checkRoundTrip(t, document, p); !strings.Contains(text, "4 # why\n  # Its twin.\n  - name: b # second") {
		t.Errorf("comments were lost:\n%s", text)
	}
}

func TestCommentsOutliveTheirNeighbours(t *testing.T) {
	for text, want := range map[string]string{
		"name: a\n\n# why\ntarget: plain\n":                    "\n# why\ntarget: plain\n",
		"# top\n---\nname: a\ntarget: plain\n":                 "# top\n---\ntarget: plain\n",
		"target: plain\n# about\nname: a\n":                    "target: plain\n# about\n",
		"target: plain\nname: a\n\n# last\n---\n":              "target: plain\n\n# last\n---\n",
		"# first\n---\n# second\n---\nname: a\n---\n# third\n": "# first\n---\n# second\n---\ntarget: plain\n---\n# third\n",
	} {
		if got := checkRoundTrip(t, mustParse(t, text), defaults.Profile{Target: defaults.Plain}); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}

func TestCommentsStayWithTheirOwners(t *testing.T) {
	const (
		web    = "- name: web\n  min: 3\n  # max: 5\n"
		gpu    = "- name: gpu\n  # labels: {a: b}\n"
		spot   = "- # spot only\n  name: spot\n"
		script = "- name: script\n  labels:\n    a: |\n      x\n      # END\n"
	)
	for _, c := range []struct{ text, set, want string }{
		{"cidrs:\n  reserved: # peers\n  - a\n", "cidrs.reserved=[]", "cidrs:\n  reserved: [] # peers\n"},
		{"cidrs:\n  reserved: # peers\n  pods: a\n", "cidrs.reserved=a,b", "cidrs:\n  reserved: [a, b] # peers\n  pods: a\n"},
		{"cloud:\n  region: a # cheap\n  zones: b\n", "cloud.region=null", "cloud:\n  zones: b\n"},
		{"networking:\n  plugin: a\n  # topology: b\n", "cidrs.pods=c", "networking:\n  plugin: a\n  # topology: b\ncidrs:\n  pods: [c]\n"},
		{"cloud:\n  zones:\n  # old\n  - a\n  - b\n", "cloud.zones=b,a", "cloud:\n  zones:\n  - b\n  # old\n  - a\n"},
		{"pools:\n" + web + gpu + spot, "pools[gpu]=null", "pools:\n" + web + spot},
		{"pools:\n" + web + spot + gpu, "pools[web]=null", "pools:\n" + spot + gpu},
		{"pools:\n" + spot + web, "pools[spot]=null", "pools:\n" + web},
		{"pools:\n" + web + spot, "pools[web].min=4", "pools:\n" + strings.Replace(web, "3", "4", 1) + spot},
		{"pools:\n" + web, "pools[new].min=1", "pools:\n" + web + "- name: new\n  min: 1\n"},
		{"pools:\n" + script + web, "pools[script]=null", "pools:\n" + web},
		{"pools:\n" + script + web, "pools[web]=null", "pools:\n" + script},
		{"# pasted\u2028\nname: a # why\n", "name=b", "# pasted\nname: b # why\n"},
		{"# twice converted\r\r\nname: a\r\r\n", "name=b", "# twice converted\r\n\r\nname: b\r\n"},
		{"# old\rname: a\rpools:\r- name: b\r", "pools[b].min=1", "# old\nname: a\npools:\n  - name: b\n    min: 1\n"},
	} {
		document := mustParse(t, c.text)
		p := document.Profile
		path, value, _ := CutAssignment(c.set)
		testkit.Must(t, Set(&p, path, value))
		if got := checkRoundTrip(t, document, p); got != c.want {
			t.Errorf("with %s, %q became %q", c.set, c.text, got)
		}
	}
}

func TestAFileKeepsItsFormat(t *testing.T) {
	for format, save := range map[string]func(string) string{
		"CRLF":  strings.NewReplacer("\n", "\r\n").Replace,
		"wider": strings.NewReplacer("\n  ", "\n      ", "Version: ", "Version:   ").Replace,
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		document := mustParse(t, save(handWritten))
		p := document.Profile
		p.Name = "test"
		if got := checkRoundTrip(t, document, p); got != save(strings.Replace(handWritten, "name: prod", "name: test", 1)) {
			t.Errorf("%s became %q", format, got)
		}
	}
}

func TestJSONKeepsItsOrder(t *testing.T) {
	document := mustParse(t, `{"name": "a", "kubernetesVersion": 1.30}`)
	p := document.Profile
	p.Pools = []defaults.Pool{{Name: "b", Max: new(1), Labels: map[string]string{"on": "true"}}}
	if got, want := checkRoundTrip(t, document, p), `{"name":"a","kubernetesVersion":1.30,"pools":[{"name":"b","max":1,"labels":{"on":"true"}}]}`+"\n"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestSavingKeepsWhatCouldNotBeRead(t *testing.T) {
	document := Parse("p.yaml", []byte("name: a\ntypo: 1\n"))
	if text, err := document.Encode(defaults.Profile{Name: "b"}); err != nil || string(text) != "name: b\ntypo: 1\n" {
		t.Errorf("got %q, %v", text, err)
	}
	if _, err := Parse("p.yaml", []byte("name: [")).Encode(defaults.Profile{}); err == nil {
		t.Error("a broken file would be replaced")
	}
}

func TestVersionOneStaysReadable(t *testing.T) {
	frozen := string(testkit.Read(t, "testdata/v1.yaml"))
	text, err := Encode(mustParse(t, frozen).Profile)
	testkit.Must(t, err)
	if diff := cmp.Diff(frozen[strings.Index(frozen, "apiVersion"):], string(text)); diff != "" {
		t.Error(diff)
	}
}

func TestRandomProfilesSurviveSavingAndEditing(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	document := new(Document)
	for range 200 {
		var p defaults.Profile
		fillRandomly(random, reflect.ValueOf(&p).Elem())
		p.APIVersion, p.Extends = defaults.APIVersion, nil
		document = mustParse(t, checkRoundTrip(t, document, p))
	}
}

var awkward = []string{"a", "A", "a.b/c", "1.30", "0755", "12", "1e3", "true", "No", "y", "null", "~", "<<", "a: b", "a, b", "#c", " x ", "a\nb\n",
	"$(id)", `"'\`, "\x1b[31m", "日本", "[a]", "{a}", "*a", "&a", "!a", "- a", "1:30", "2024-01-02", "\u2028", "\u0085"}

func fillRandomly(random *rand.Rand, value reflect.Value) {
	text := func() string { return awkward[random.IntN(len(awkward))] }
	switch t := value.Type(); t.Kind() {
	case reflect.Struct:
		for i := range t.NumField() {
			if random.IntN(2) == 0 {
				fillRandomly(random, value.Field(i))
			}
		}
	case reflect.Pointer:
		value.Set(reflect.New(t.Elem()))
		fillRandomly(random, value.Elem())
	case reflect.Slice:
		value.Set(reflect.MakeSlice(t, 3, 3).Slice(0, random.IntN(4)))
		for i := range value.Len() {
			fillRandomly(random, value.Index(i))
		}
	case reflect.Map:
		value.Set(reflect.MakeMap(t))
		for range 1 + random.IntN(3) {
			entry := reflect.New(t.Elem()).Elem()
			fillRandomly(random, entry)
			value.SetMapIndex(reflect.ValueOf(text()), entry)
		}
	case reflect.Interface:
		choices := []any{text(), true, json.Number("12"), []any{text(), nil}, defaults.Tree{text(): text()}, defaults.Tree{}}
		value.Set(reflect.ValueOf(choices[random.IntN(len(choices))]))
	case reflect.Bool:
		value.SetBool(random.IntN(2) == 0)
	case reflect.Int:
		value.SetInt(random.Int64N(5) - 1)
	default:
		value.SetString(text())
	}
}

func TestTheFrozenProfileUsesEveryField(t *testing.T) {
	used := map[string]bool{}
	for key := range mustParse(t, string(testkit.Read(t, "testdata/v1.yaml"))).origins {
		used[strings.NewReplacer("pools.gpu.", "pools[].", "subnets.a.", "subnets[].", "groups.control-plane-a.", "groups[].").Replace(key)] = true
	}
	for _, field := range Fields() {
		// Every component has the same four fields, which the pool's kubelet shows.
		repeated := ComponentOf(field.Path) != "" && field.Type.Kind() != reflect.Struct && !strings.HasPrefix(field.Path, "pools")
		if !used[field.Path] && !repeated {
			t.Errorf("add %s to testdata/v1.yaml", field.Path)
		}
	}
}
