package tui

import (
	"os"
	"strings"
	"testing"
)

func TestManualListsTheKeys(t *testing.T) {
	const manual, begin, end = "../docs/wizard.md", "<!-- keys: go test ./tui -update -->\n", "<!-- end of keys -->\n"
	table := "| Where | Keys | Does |\n|---|---|---|\n"
	for _, g := range bindings() {
		where := g.title
		for _, b := range g.bindings {
			table += "| " + where + " | `" + strings.ReplaceAll(b.spelt(), " ", "` `") + "` | " + b.does + " |\n"
			where = ""
		}
	}
	page, err := os.ReadFile(manual)
	if err != nil {
		t.Fatal(err)
	}
	before, rest, _ := strings.Cut(string(page), begin)
	listed, after, _ := strings.Cut(rest, end)
	if *update {
		if err := os.WriteFile(manual, []byte(before+begin+table+end+after), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if listed != table {
		t.Errorf("%s is behind the bindings: run go test ./tui -update", manual)
	}
}

func TestEveryBoundKeyExists(t *testing.T) {
	for _, g := range bindings() {
		for _, b := range g.bindings {
			for name := range strings.FieldsSeq(b.keys) {
				if msg := keyNamed(name); len(msg.Runes) > 1 {
					t.Errorf("%q, of %q, is no key that a terminal sends", name, b.does)
				}
			}
		}
	}
}
