package tui

import (
	"slices"

	"github.com/charmbracelet/bubbles/textinput"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/wizard"
)

// prompt is a text field in the strip under the boxes, which leaves the preview in view.
type prompt struct {
	label, about string
	input        textinput.Model
	// whole is true while the offered value is selected, so that typing replaces it.
	whole   bool
	verdict line
	// typed follows each change of the text. accept says whether the prompt is done.
	typed  func()
	accept func() bool
	// cancel and widen may be nil.
	cancel, widen func()
}

// editing is what a prompt changes: how, which diagnostics are its own, and how to bring its row into view.
type editing struct {
	edit     func(text string) wizard.Edit
	concerns func(defaults.Diagnostic) bool
	show     func()
}

// askEdit previews and checks an edit as it is typed.
func (m *Model) askEdit(p *prompt, e editing) {
	p.typed = func() {
		tried, err := m.wizard.Try(e.edit(p.input.Value()))
		if err != nil {
			p.verdict = line{m.ink.bad.say("✗ " + err.Error())}
			m.holdLook()
			return
		}
		m.look, p.verdict = look{before: m.wizard.Plan(), after: tried}, line{m.ink.good.say("✓ no new problem")}
		if broken := append(wizard.Problems(tried, e.concerns), wizard.Breaks(m.wizard.Plan(), tried)...); len(broken) > 0 {
			p.verdict = slices.Concat(m.diagnosticLine(broken[0]), line{gap(2)}, m.fixLine(broken[0]))
		}
		e.show()
	}
	p.accept = func() bool {
		if !m.apply(e.edit(p.input.Value())) {
			return false
		}
		e.show()
		return true
	}
	p.cancel = m.sync
	m.prompt = p
	p.typed()
}

func (m *Model) askSearch(string) {
	p := &prompt{label: "Search", input: newInput(m.pane.filter), about: "Names and values, in every panel. v takes in the values that nothing sets."}
	p.typed = func() { m.pane.filter = p.input.Value() }
	p.accept = func() bool { return true }
	p.cancel = m.clearSearch
	m.prompt = p
}

func (m *Model) acceptPrompt(string) {
	if m.prompt.accept() {
		m.prompt = nil
	}
}

func (m *Model) closePrompt() {
	if m.prompt.cancel != nil {
		m.prompt.cancel()
	}
	m.prompt = nil
}

func (m *Model) canWiden() bool { return m.prompt.widen != nil }

func (m *Model) widen(string) {
	m.prompt.widen()
	m.prompt.typed()
}

func (m *Model) promptLines(width int) []line {
	p := m.prompt
	label := line{m.ink.accent.say(p.label + " › ")}.clip(width * 2 / 3)
	field := m.inputLine(&p.input, "")
	if p.whole {
		field = field.in(m.ink.cursor)
	}
	lines := m.aroundCursor(append(label, field...).wrap(width, 2), m.detailHeight()-1)
	if p.verdict != nil {
		lines = append(lines, p.verdict.wrap(width, 2)...)
	}
	if len(lines) < m.detailHeight() {
		lines = append(lines, line{m.ink.muted.say(p.about)}.wrap(width, 0)...)
	}
	return lines
}
