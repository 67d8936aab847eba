package tui

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/golden"
	"github.com/kubewiz/kubewiz/internal/dev/keypress"
)

func TestManualListsTheKeys(t *testing.T) {
	table := "| Where | Keys | Does |\n|---|---|---|\n"
	for _, g := range bindings() {
		where := g.title
		for _, b := range g.bindings {
			table += "| " + where + " | `" + strings.ReplaceAll(b.spelt(), " ", "` `") + "` | " + b.does + " |\n"
			where = ""
		}
	}
	golden.Section(t, "../docs/wizard.md", "<!-- keys: go test ./tui -update -->\n", "<!-- end of keys -->\n", table)
}

func TestEveryBoundKeyExists(t *testing.T) {
	for _, g := range bindings() {
		for _, b := range g.bindings {
			for name := range strings.FieldsSeq(b.keys) {
				if msg := keypress.Named(name); len(msg.Runes) > 1 {
					t.Errorf("%q, of %q, is no key that a terminal sends", name, b.does)
				}
			}
		}
	}
}
