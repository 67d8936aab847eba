package document

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

func parse(t *testing.T, text string) *File {
	t.Helper()
	file, err := Parse("f.yaml", []byte(text))
	testkit.Must(t, err)
	return file
}

func rewritten(t *testing.T, file *File) string {
	t.Helper()
	text, err := file.Rewrite()
	testkit.Must(t, err)
	return string(text)
}

func TestEditsChangeOnlyTheirLines(t *testing.T) {
	for name, c := range map[string]struct {
		before, after string
		edit          func(root *Node)
	}{
		"a removed entry leaves its comments": {
			"# top\na:    1\n\nb:\n    # why\n    x: 1 # needed\n    y:   [1,2]\n---\nc: 3",
			"# top\na:    1\n\nb:\n    # why\n    # needed\n    y:   [1,2]\n---\nc: 3",
			func(root *Node) { root.Get("b", "x").Remove() },
		},
		"text keeps its quotes": {
			"a: 'x' # old\nb:   2\n", "a: 'y' # old\nb:   2\n",
			func(root *Node) { root.Get("a").SetText("y") },
		},
		"mixed line ends stay": {
			"a: 1\r\nb: x\nc: 3\nd: 4\r\ne: 5\n", "a: 1\r\nb: z\nc: 3\nd: 4\r\ne: 5\n",
			func(root *Node) { root.Get("b").SetText("z") },
		},
		"text that looks like a number gets quotes": {
			"a: x\n", "a: \"1.30\"\n",
			func(root *Node) { root.Get("a").SetText("1.30") },
		},
		"an emptied mapping goes": {
			"a:\n  b: 1\nc: 2\n", "c: 2\n",
			func(root *Node) { root.Get("a", "b").Prune() },
		},
		"an item of an unindented list": {
			"l:\n- name: a\n  value: b\n- name: c\nz: 1\n", "l:\n- name: c\nz: 1\n",
			func(root *Node) { root.Get("l").Items()[0].Remove() },
		},
		"the entry beside a dash": {
			"l:\n  - a: 1\n    b: 2\n  - c:   3\n", "l:\n  - b: 2\n  - c:   3\n",
			func(root *Node) { root.Get("l").Items()[0].Get("a").Remove() },
		},
		"a flow mapping": {
			"a: {b: 1, c: 2}\nd:   1\n", "a: {c: 2}\nd:   1\n",
			func(root *Node) { root.Get("a", "b").Remove() },
		},
		"a new entry after a last line without an end": {
			"a:   1", "a:   1\nb:\n  c: x\n",
			func(root *Node) { root.Put("x", "b", "c") },
		},
		"pairs": {
			"args:\n  # first\n  a: \"1\" # one\n  b: x\nz:  1\n",
			"args:\n  # first\n  - name: a\n    value: \"1\" # one\n  - name: b\n    value: x\nz:  1\n",
			func(root *Node) { root.Get("args").ToPairs() },
		},
		"an anchor's other users keep their value": {
			"a: &s\n  x: 1\n  z: 2\nb: *s\n", "a: &s\n  z: 2\nb:\n  x: 1\n  z: 2\n",
			func(root *Node) { root.Get("a", "x").Remove() },
		},
		"an edit through an alias leaves the anchor": {
			"a: &s\n  x: 1\n  z: 2\nb: *s\n", "a: &s\n  x: 1\n  z: 2\nb:\n  z: 2\n",
			func(root *Node) { root.Get("b", "x").Remove() },
		},
		"an edit through a merge leaves the anchor": {
			"a: &s\n  x: 1\n  z: 2\nb:\n  <<: *s\n  w: 3\n", "a: &s\n  x: 1\n  z: 2\nb:\n  w: 3\n  z: 2\n",
			func(root *Node) { root.Get("b", "x").Remove() },
		},
		"JSON stays JSON": {
			"{\n    \"b\": \"<\",\n    \"a\": [1, true]\n}\n", "{\n    \"b\": \"<\",\n    \"a\": [\n        true\n    ]\n}\n",
			func(root *Node) { root.Get("a").Items()[0].Remove() },
		},
		"an embedded file": {
			"data:\n  inner: |\n    # note\n    a: 1\n    b: 2\nkind:   ConfigMap\n", "data:\n  inner: |\n    # note\n    b: 2\nkind:   ConfigMap\n",
			func(root *Node) {
				documents, _ := root.Get("data", "inner").Embedded()
				documents[0].Get("a").Remove()
			},
		},
		"a rewritten block scalar that ends like a comment": {
			"l:\n- a: 1\n  b: |\n    x\n    # END\n", "l:\n- b: |\n    x\n    # END\n",
			func(root *Node) { root.Get("l").Items()[0].Get("a").Remove() },
		},
		"a dash on a line of its own": {
			"l:\n-\n  a: 1 # keep\n-\n  b: 2\n", "l:\n-\n  a: 1 # keep\n",
			func(root *Node) { root.Get("l").Items()[1].Remove() },
		},
	} {
		t.Run(name, func(t *testing.T) {
			file := parse(t, c.before)
			c.edit(file.Documents[0])
			if diff := cmp.Diff(c.after, rewritten(t, file)); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestRewriteKeepsEncodingAndLineEndings(t *testing.T) {
	encode := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	for before, after := range map[string]string{
		"\ufeffa: 1\r\nb: é\r\n":   "\ufeffb: é\r\n",
		encode("a: 1\r\nb: é\r\n"): encode("b: é\r\n"),
	} {
		file := parse(t, before)
		file.Documents[0].Get("a").Remove()
		if got := rewritten(t, file); got != after {
			t.Errorf("got %q, want %q", got, after)
		}
	}
}

func TestRestIsWhatWasNotRead(t *testing.T) {
	root := parse(t, "a: {b: x, c: z}\nd: []\ne: {f: 1}\n").Documents[0]
	root.Get("a", "b").Text()
	root.Get("e", "f").Int()
	if diff := cmp.Diff(defaults.Tree{"a": defaults.Tree{"c": "z"}, "d": []any{}}, root.Rest()); diff != "" {
		t.Error(diff)
	}
}

func TestWrongTypesAreFaults(t *testing.T) {
	root := parse(t, "a: [1]\nb: x\nc: maybe\nd: text\n").Documents[0]
	root.Get("a").Text()
	root.Get("b").Int()
	root.Get("c").Bool()
	root.Get("d", "e")
	var lines []int
	for _, fault := range root.Faults() {
		lines = append(lines, fault.Line)
	}
	if !slices.Equal(lines, []int{1, 2, 3, 4}) {
		t.Errorf("faults: %v", root.Faults())
	}
}

func TestEmbeddedValuesGiveOuterLines(t *testing.T) {
	root := parse(t, "kind: x\ndata:\n  good: |\n    a: 1\n    b: 2\n  bad: |\n    a: 1\n    a: 2\n").Documents[0]
	if documents, err := root.Get("data", "good").Embedded(); err != nil || documents[0].Get("b").Line() != 5 {
		t.Errorf("got %v, %v", documents, err)
	}
	_, err := root.Get("data", "bad").Embedded()
	if fault, ok := errors.AsType[*yamlfile.Error](err); !ok || fault.Line != 8 {
		t.Errorf("got %v", err)
	}
}

func TestFlagsFiles(t *testing.T) {
	for _, c := range []struct{ path, text, words, withoutB string }{
		{"flags.env", "# --no\nKUBELET_ARGS=\"--a=1 --b=2\"\nOTHER=x\n", "--a=1|--b=2", "# --no\nKUBELET_ARGS=\"--a=1\"\nOTHER=x\n"},
		{"flags.env", "KUBELET_ARGS=\"--b=2 \\\n  \\\"--a=x \\$y\\\"\"\n", "--b=2|--a=x $y", "KUBELET_ARGS=\"\\\n  \\\"--a=x \\$y\\\"\"\n"},
		{"kubelet", "KUBELET_EXTRA_ARGS=--b=2 --v 4\n", "--b=2|--v|4", "KUBELET_EXTRA_ARGS=--v 4\n"},
		{"10.conf", "[Service]\nEnvironment=\"A=--a=1 --b=2\"\nEnvironmentFile=-/etc/x\nExecStart=/bin/kubelet $A\n", "--a=1|--b=2",
			"[Service]\nEnvironment=\"A=--a=1\"\nEnvironmentFile=-/etc/x\nExecStart=/bin/kubelet $A\n"},
		{"k.service", "Description=the node's agent\nExecStartPre=/bin/mkdir -p /x\nExecStart=/bin/kubelet \\\n  --a=\"1\" \\\n  --b=2\nRestart=always\n", "--a=1|--b=2",
			"Description=the node's agent\nExecStartPre=/bin/mkdir -p /x\nExecStart=/bin/kubelet \\\n  --a=\"1\"\nRestart=always\n"},
		{"flags.env", "KUBELET_ARGS=\"max-pods=9 --b=2\"\n", "max-pods=9|--b=2", "KUBELET_ARGS=\"max-pods=9\"\n"},
		{"flags", "--b=2\n--a\n", "--b=2|--a", "--a\n"},
		{"f.ps1", "$KubeletArgs = @(\n  '--a=c:\\it''s'\n  '--b=2'\n)\n", `--a=c:\it's|--b=2`, "$KubeletArgs = @(\n  '--a=c:\\it''s'\n)\n"},
	} {
		file, err := parseFlags(c.path, []byte(c.text), c.path == "f.ps1")
		if err != nil {
			t.Errorf("%q: %v", c.text, err)
			continue
		}
		if got := strings.Join(file.Documents[0].Texts(), "|"); got != c.words {
			t.Errorf("%q has the words %q, want %q", c.text, got, c.words)
		}
		for _, item := range file.Documents[0].Items() {
			if item.Peek() == "--b=2" {
				item.Prune()
			}
		}
		if got := rewritten(t, file); got != c.withoutB {
			t.Errorf("got %q, want %q", got, c.withoutB)
		}
	}
	if _, err := ParseFlags("f", []byte(strings.Repeat("--a=1 ", maxFlagsBytes))); err == nil {
		t.Error("a file past the limit was read")
	}
	_, err := ParseFlags("f", []byte("\nA=\"--a=1\n"))
	if fault, ok := errors.AsType[*yamlfile.Error](err); !ok || fault.Line != 2 {
		t.Errorf("an open quote gave %v", err)
	}
}
