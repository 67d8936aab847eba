package yamlfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubewiz/kubewiz/defaults"
)

func parseOne(t *testing.T, text string) any {
	t.Helper()
	documents, err := Parse("f.yaml", []byte(text))
	if err != nil || len(documents) != 1 {
		t.Fatalf("Parse(%q) = %d documents, %v", text, len(documents), err)
	}
	return Value(documents[0])
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "a:\n  url: https://x/😀\n  n: 2\n"
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(clean)
	want := defaults.Tree{"a": defaults.Tree{"url": "https://x/😀", "n": json.Number("2")}}
	for name, text := range map[string]string{
		"clean":           clean,
		"UTF-16LE":        little,
		"UTF-16BE":        big,
		"BOM":             "\ufeff" + clean,
		"empty documents": "---\n# nothing\n---\n" + clean + "---\n",
		"JSON":            "\ufeff{\r\n\t\"a\": {\"url\": \"https:\\/\\/x\\/\\ud83d\\ude00\", \"n\":2}\r\n}",
		"merges":          "a:\n  <<: [{n: &n 2}, {n: 3, url: old}]\n  url: https://x/😀\n",
	} {
		if diff := cmp.Diff(want, parseOne(t, text)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestFaultsNameLineAndCause(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 9; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, c := range []struct{ text, want string }{
		{"a: 1\nb: 2\na: 3\n", `f.yaml:3: duplicate key "a", first given on line 1`},
		{"{\"a\": 1,\n\"a\": 2}", `f.yaml:2: duplicate key "a"`},
		{"a:\n  b: 1\n\tc: 2\n", "f.yaml:3: not valid YAML: a tab"},
		{"a:\n  b:\n    c: 1\n    d: 1\n   e: 2\nf: 1\n", "f.yaml:5: not valid YAML"},
		{"a: 1\nb: [1, 2\nc: 3\n", "f.yaml:2: not valid YAML"},
		{"a: 1\nb: *nowhere\n", "f.yaml:2: not valid YAML: unknown anchor"},
		{"a: 1\n# caf\xe9 au lait\n", "f.yaml:2: this is not UTF-8"},
		{"```yaml\na: 1\n```\n", "f.yaml:1: not valid YAML: the file holds a Markdown code fence"},
		{"a: 1\nb:\u00a02\nc: 3\n", "f.yaml:2: not valid YAML: the line holds a no-break space"},
		{"a:\n  b:2\n  c: 3\n", "f.yaml:2: not valid YAML: there is no space after the colon"},
		{"// note\n{\n\"a\": 1}", "f.yaml:1: not valid YAML: this is not how YAML spells a comment"},
		{"a: 1\n<<<<<<< HEAD\nb: 1\n=======\n", "f.yaml:2: not valid YAML: the file holds a merge conflict"},
		{"a: {{ .Name }}\n", "f.yaml:1: a key must be plain text"},
		{"a:\n  <<: 1\n", "f.yaml:2: << can merge only mappings"},
		{"a: 1\nb: &b [*b]\n", "f.yaml:2: the alias *b contains itself"},
		{"a: &a {<<: *a}\n", "f.yaml:1: the alias *a contains itself"},
		{"? " + strings.Repeat("k", MaxKeyBytes+1) + "\n: 1", "f.yaml:1: a key is longer"},
		{bomb, "expands past the limit"},
		{"a: &a " + strings.Repeat("x", 1<<20) + "\nb: [*a, *a, *a, *a, *a]", "f.yaml:2: the alias *a"},
		{strings.Repeat("[", 200) + strings.Repeat("]", 200), "nested more than 100 levels"},
		{strings.Repeat("[", 20000), "nested more than 100 levels"},
		{strings.Repeat("- a\n", MaxEntries+5), "f.yaml:100001: the file has more than"},
		{strings.Repeat(" ", MaxBytes+1), "larger than 4 MiB"},
	} {
		_, err := Parse("f.yaml", []byte(c.text))
		fault, ok := errors.AsType[*Error](err)
		if !ok || !strings.Contains(err.Error(), c.want) || fault.Fix == "" {
			t.Errorf("Parse(%.40q) = %v, want %q and a fix", c.text, err, c.want)
		}
	}
}

func TestScalarsKeepTheirText(t *testing.T) {
	got := parseOne(t, `[1.30, 0755, 1e3, 0x1F, 2024-01-02, "12", 'yes', 1.5, -3, 12345678901234567890123, yes, Off, ~]`)
	want := []any{"1.30", "0755", "1e3", "0x1F", "2024-01-02", "12", "yes", json.Number("1.5"), json.Number("-3"),
		json.Number("12345678901234567890123"), true, false, nil}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	tree := defaults.Tree{"<<": append(want, "null", "", " a", "a\n b\n", "\x1b[31m", defaults.Tree{}, []any{})}
	text, err := Encode(Node(tree))
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(tree, parseOne(t, string(text))); diff != "" {
		t.Errorf("written as %s: %s", text, diff)
	}
}

func TestEncodeKeepsCommentsAndMerges(t *testing.T) {
	const text = "# head\na: &a\n  b: 1.30 # why\nc:\n  <<: *a\n---\nd: 1\n"
	documents, err := Parse("f.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	if got, err := Encode(documents...); err != nil || string(got) != text {
		t.Errorf("Encode = %q, %v", got, err)
	}
	if got := Get(documents[0], "c", "b"); got == nil || got.Line != 3 {
		t.Errorf("Get through a merge = %v", got)
	}
}

// FuzzParse holds that any bytes give an error with a line, or data that survives being written again.
func FuzzParse(f *testing.F) {
	for _, seed := range []string{"a: &a {b: [1.30, yes]}\nc: {<<: *a}\n--- |\n text\n", `{"a": "\/\ud83d\ude00"}`, "\xff\xfea\x00", "? a\n: !!str 1\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		documents, err := Parse("f.yaml", data)
		if fault, ok := errors.AsType[*Error](err); err != nil && (!ok || fault.Line < 1) {
			t.Fatalf("%v has no line", err)
		}
		for _, document := range documents {
			text, err := Encode(Node(Value(document)))
			if err != nil {
				t.Fatal(err)
			}
			if diff := cmp.Diff(Value(document), parseOne(t, string(text))); diff != "" {
				t.Fatalf("written as %q: %s", text, diff)
			}
		}
	})
}
