package tui

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/bubbles/key"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/kubewiz/kubewiz/wizard"
)

// scope is what has the keyboard. A binding names a set of them.
type scope uint16

const (
	inText scope = 1 << iota
	inSearch
	inChoice
	inSeveral
	inToggle
	inPools
	inReview
	inPane
	inMenu
	inFinder
	inPrompt
	inPager

	// Where typing, a printable key always types.
	typing     = inText | inSearch | inFinder | inPrompt
	inQuestion = inText | inSearch | inChoice | inSeveral | inToggle | inPools
	inForm     = inQuestion | inReview
	inWizard   = inForm | inPane
	inList     = inSearch | inChoice | inSeveral | inPools | inReview | inPane | inMenu | inFinder | inPager
	anywhere   = inWizard | inMenu | inFinder | inPrompt | inPager
)

func (m *Model) scope() scope {
	switch {
	case m.pager != nil:
		return inPager
	case m.prompt != nil:
		return inPrompt
	case m.menu != nil && m.menu.find != nil:
		return inFinder
	case m.menu != nil:
		return inMenu
	case m.pane.focused:
		return inPane
	case m.wizard.Step() == wizard.Review:
		return inReview
	case m.form.filtering:
		return inSearch
	}
	return [...]scope{
		wizard.Text: inText, wizard.Search: inSearch, wizard.Choice: inChoice,
		wizard.Several: inSeveral, wizard.Toggle: inToggle, wizard.PoolList: inPools,
	}[m.form.question.Kind]
}

// binding is one row of the table that handlers, footer, help and manual share.
type binding struct {
	in scope
	// keys are parted by spaces. The footer shows the first that works, and the manual all, or else label.
	keys, label string
	// short is the footer's word for it, or empty to leave it to the help. The first five that apply are shown.
	short string
	// hint is the same for the spare line above the footer.
	hint string
	does string
	when func(*Model) bool
	do   func(m *Model, key string)
}

type group struct {
	title    string
	bindings []binding
}

// bindings is the table. Where two rows take a key, the first that applies has it.
func bindings() []group {
	return []group{
		{"Questions", []binding{
			{in: inWizard, keys: "ctrl+f", short: "fix", does: "Take the suggested value, or drop the setting at fault", when: (*Model).canMend, do: (*Model).mend},
			{in: inSeveral | inToggle, keys: "space", short: "tick", does: "Tick or untick", do: (*Model).toggle},
			{in: inPools, keys: "enter e", short: "edit", does: "Edit the highlighted pool", when: (*Model).onPool, do: (*Model).editPool},
			{in: inQuestion, keys: "enter", short: "next", does: "Accept, and go on", do: (*Model).accept},
			{in: inPools, keys: "a", short: "add", does: "Add a pool", do: (*Model).addPool},
			{in: inPools, keys: "c", short: "copy", does: "Copy the highlighted pool", when: (*Model).onPool, do: (*Model).copyPool},
			{in: inPools, keys: "x delete", short: "remove", does: "Remove the highlighted pool", when: (*Model).onPool, do: (*Model).removePool},
			{in: inText, keys: "right", short: "edit default", does: "Copy the default into an empty field, to edit it", when: (*Model).onDefault, do: (*Model).editDefault},
			{in: inForm, keys: "tab shift+tab", does: "Next and previous question", do: (*Model).tab},
			{in: inText | inToggle, keys: "down up j k", label: "↓ ↑", does: "The same, outside lists", do: (*Model).tab},
			{in: inQuestion, keys: "ctrl+o", does: "Show or fold the advanced questions", do: (*Model).unfold},
			{in: inQuestion, keys: "ctrl+r", does: "Return this answer to its default", do: (*Model).resetAnswer},
			{in: inChoice, keys: "/", does: "Filter the options", do: (*Model).filterOptions},
		}},
		{"Review", []binding{
			{in: inReview, keys: "enter", short: "go to it", does: "With errors: go to the highlighted one", when: (*Model).blocked, do: (*Model).gotoProblem},
			{in: inReview, keys: "enter", short: "write", does: "Write the files and save the profile", do: (*Model).write},
			{in: inReview, keys: "o", short: "folder", does: "Change the output folder", do: (*Model).askFolder},
			{in: inReview, keys: "i", short: "go to it", does: "Go to the question behind the highlighted warning", when: (*Model).onWarning, do: (*Model).gotoProblem},
		}},
		{"Preview", []binding{
			{in: inForm, keys: "p ctrl+p", short: "preview", does: "Move into the preview", do: (*Model).enterPane},
			{in: inPane, keys: "enter e", short: "edit", does: "Override the selected row, for a pool or for the cluster", when: (*Model).onSetting, do: (*Model).editRow},
			{in: inPane, keys: "r", short: "reset", does: "Take your override away", when: (*Model).onOverride, do: (*Model).resetRow},
			{in: inPane, keys: "x X", does: "Unset it here, or in every pool", when: (*Model).onSetting, do: (*Model).unsetRow},
			{in: inPane, keys: "w", short: "why", does: "Explain the row: meaning, default, history and reason", when: (*Model).onSetting, do: (*Model).explainRow},
			{in: inPane, keys: "i", does: "Go to the question that decided it", do: (*Model).gotoInput},
			{in: inWizard, keys: "a ctrl+n", hint: "add a flag", does: "Add any flag, field, gate, controller or admission plugin", do: (*Model).openCatalog},
			{in: inPane, keys: "/", short: "search", does: "Search every panel", do: (*Model).askSearch},
			{in: inPane, keys: "] [ right left l h tab shift+tab", label: "] [ → ← l h", short: "panel", does: "Next and previous panel", do: (*Model).turnPanel},
			{in: inForm, keys: "] [ ctrl+right ctrl+left", short: "panel", does: "The same, from the form", do: (*Model).turnPanel},
			{in: inWizard, keys: "v", hint: "every value", does: "Switch between what is set and every effective value", do: (*Model).showAll},
			{in: inWizard, keys: "y", hint: "YAML", does: "Switch between flags and the YAML to be written", do: (*Model).showYAML},
			{in: inWizard, keys: "f", does: "Show or fold the installer's file paths", do: (*Model).showPaths},
			{in: inWizard, keys: "c ctrl+g", hint: "compare", does: "Compare with another version, cloud, plugin or profile", do: (*Model).openCompare},
			{in: inWizard, keys: "+", hint: "zoom", does: "Zoom the preview", do: (*Model).zoom},
			{in: inPane, keys: "p ctrl+p", does: "Return to the form", do: (*Model).leavePane},
		}},
		{"Lists and dialogs", []binding{
			{in: inMenu | inFinder, keys: "enter", short: "choose", does: "Choose", do: (*Model).choose},
			{in: inPager, keys: "enter", short: "close", does: "Close a page", do: (*Model).retreat},
			{in: inPrompt, keys: "enter", short: "accept", does: "Accept", do: (*Model).acceptPrompt},
			{in: inPrompt, keys: "tab", short: "this pool or all", does: "Switch between this pool and every pool", when: (*Model).canWiden, do: (*Model).widen},
			{in: inList, keys: "down up j k", label: "↓ ↑ j k", short: "move", does: "Move", do: (*Model).move},
			{in: inList, keys: "g G home end", does: "To the first and the last", do: (*Model).move},
			{in: inList &^ typing, keys: "ctrl+d ctrl+u", does: "Half a page down and up", do: (*Model).move},
			{in: inList, keys: "pgdown pgup", does: "A page down and up", do: (*Model).move},
		}},
		{"Everywhere", []binding{
			{in: anywhere, keys: "esc", short: "back", does: "Back one level: filter, dialog, preview, step. Answers stay", do: (*Model).retreat},
			{in: inWizard, keys: "1 2 3 4 5 6 7 8 alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+7 alt+8", label: "1…8 alt+1…8", does: "Go to that step", do: (*Model).openStep},
			{in: inWizard, keys: "z ctrl+z", hint: "undo", does: "Undo", do: (*Model).undo},
			{in: inWizard, keys: "Z ctrl+y", does: "Redo", do: (*Model).redo},
			{in: inWizard, keys: "t ctrl+t", hint: "theme", does: "Choose a theme", do: (*Model).openThemes},
			{in: anywhere, keys: "? f1", short: "keys", does: "Show these keys", do: (*Model).openHelp},
			{in: inWizard | inMenu | inPager, keys: "q", does: "Close a page or dialog, or else quit", do: (*Model).quit},
			{in: anywhere, keys: "ctrl+c", does: "Quit at once, keeping the answers for next time", do: func(m *Model, _ string) { m.end(Interrupted) }},
		}},
	}
}

// usable gives the keys of a binding that work in a scope.
func (b *binding) usable(in scope) []string {
	if b.in&in == 0 {
		return nil
	}
	return slices.DeleteFunc(strings.Fields(b.keys), func(name string) bool {
		return in&typing != 0 && (utf8.RuneCountInString(name) == 1 || name == "space" || name == "home" || name == "end")
	})
}

// bound finds the first binding that takes a key now.
func (m *Model) bound(msg tea.KeyMsg) *binding {
	name, in := msg.String(), m.scope()
	if name == " " {
		name = "space"
	}
	for _, g := range m.keys {
		for i := range g.bindings {
			if b := &g.bindings[i]; slices.Contains(b.usable(in), name) && (b.when == nil || b.when(m)) {
				return b
			}
		}
	}
	return nil
}

const footerKeys = 6

// offered lists the bindings that would act now and have a word to show, each under its first key that works.
func (m *Model) offered(word func(*binding) string) []key.Binding {
	var shown []key.Binding
	taken, in := map[string]bool{}, m.scope()
	for _, g := range m.keys {
		for i := range g.bindings {
			b := &g.bindings[i]
			if b.in&in == 0 || b.short+b.hint == "" {
				continue
			}
			keys := b.usable(in)
			if len(keys) == 0 || taken[keys[0]] || b.when != nil && !b.when(m) {
				continue
			}
			if taken[keys[0]] = true; word(b) != "" {
				shown = append(shown, key.NewBinding(key.WithKeys(keys...), key.WithHelp(keyName(keys[0]), word(b))))
			}
		}
	}
	return shown
}

// footer lists the keys that matter most now. The way back and the way to all the others always end it.
func (m *Model) footer() []key.Binding {
	shown := m.offered(func(b *binding) string { return b.short })
	if len(shown) > footerKeys {
		shown = slices.Delete(shown, footerKeys-2, len(shown)-2)
	}
	return shown
}

func keyName(name string) string {
	if sign, found := map[string]string{"down": "↑↓", "right": "→", "]": "[/]", "ctrl+right": "ctrl+←→", "f1": "F1"}[name]; found {
		return sign
	}
	return name
}

func (b *binding) spelt() string {
	if b.label != "" {
		return b.label
	}
	return strings.NewReplacer("right", "→", "left", "←", "f1", "F1").Replace(b.keys)
}

// backwards reports whether a key goes up or left.
func backwards(key string) bool {
	return slices.Contains([]string{"up", "k", "shift+tab", "[", "left", "h", "ctrl+left", "g", "home", "ctrl+u", "pgup"}, key)
}

// move serves every list.
func (m *Model) move(key string) {
	by := 1
	switch key {
	case "g", "G", "home", "end":
		by = 1 << 20
	case "ctrl+d", "ctrl+u":
		by = m.bodyHeight()/2 - 1
	case "pgdown", "pgup":
		by = m.bodyHeight() - 3
	}
	if backwards(key) {
		by = -by
	}
	switch m.scope() {
	case inPager:
		m.pager.page.SetYOffset(m.pager.page.YOffset + by)
	case inMenu, inFinder:
		m.highlight(m.menu.cursor + by)
	case inPane:
		m.moveRow(by)
	case inReview:
		m.moveInReview(by)
	default:
		m.moveOption(by)
	}
}

// retreat leaves one level.
func (m *Model) retreat(string) {
	switch in := m.scope(); {
	case in == inPager:
		m.pager = nil
	case in == inPrompt:
		m.closePrompt()
	case in == inMenu || in == inFinder:
		m.closeMenu()
	case in == inPane && m.pane.filter != "":
		m.clearSearch()
	case in == inPane && m.pane.zoomed:
		m.zoom("")
	case in == inPane:
		m.leavePane("")
	case in == inSearch && (m.form.filtering || m.form.input.Value() != ""):
		m.sync()
	default:
		m.back()
	}
}
