// Package tui is the wizard on a terminal: bubbletea models that hold presentation state only.
package tui

import (
	"github.com/charmbracelet/bubbles/textinput"
	tea "github.com/charmbracelet/bubbletea"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/themes"
	"github.com/kubewiz/kubewiz/wizard"
)

// Outcome is how the wizard ended.
type Outcome int

// The outcomes. Interrupted is any end but the other two, a signal included: the answers are worth keeping.
const (
	Interrupted Outcome = iota
	discarded
	Written
)

// Model is the wizard as a bubbletea model.
type Model struct {
	host   Host
	wizard *wizard.Wizard
	theme  themes.Theme
	ink    inks
	keys   []group

	width, height int
	form          form
	pane          pane
	review        review
	// The overlays, topmost first. Each is nil unless open.
	pager  *pager
	prompt *prompt
	menu   *menu
	// look is what the preview shows in place of the answers, if anything.
	look look
	// changedAt is the step of the last change, whose reasons are told for as long as it is in hand.
	changedAt wizard.Step
	// notice answers the last key, until the next.
	notice line

	ended   bool
	outcome Outcome
}

// New opens the wizard on a profile or, if that is nil, on the start screen where there are saved ones.
func New(host Host, theme themes.Theme, opened *defaults.Profile) *Model {
	m := &Model{host: host, keys: bindings()}
	m.wear(theme)
	if opened != nil {
		m.begin(*opened)
		return m
	}
	m.begin(defaults.Profile{})
	m.openStart()
	return m
}

func (m *Model) begin(answers defaults.Profile) {
	m.wizard = wizard.New(answers)
	m.sync()
}

func (m *Model) wear(theme themes.Theme) { m.theme, m.ink = theme, inksOf(theme) }

// Finish says how the wizard ended, and gives its state with any half-typed answer in it.
func (m *Model) Finish() (Outcome, *wizard.Wizard) {
	m.keepTyped()
	return m.outcome, m.wizard
}

func (m *Model) end(outcome Outcome) { m.ended, m.outcome = true, outcome }

// Init starts nothing: all that happens is an answer to a key.
func (m *Model) Init() tea.Cmd { return nil }

// Update takes keys and sizes.
func (m *Model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
	case tea.KeyMsg:
		if msg.Type != tea.KeyRunes || msg.Paste {
			m.press(msg)
			break
		}
		// Fast typing arrives in one message, whose letters could spell the name of a key.
		for _, r := range msg.Runes {
			m.press(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune{r}, Alt: msg.Alt})
		}
	}
	if m.ended {
		return m, tea.Quit
	}
	return m, nil
}

func (m *Model) press(msg tea.KeyMsg) {
	if m.ended || m.tooSmall() && msg.Type != tea.KeyCtrlC {
		return
	}
	m.notice = nil
	if b := m.bound(msg); b != nil {
		b.do(m, msg.String())
	} else if m.scope()&typing != 0 {
		m.typeIn(msg)
	}
	m.refresh()
}

// typeIn gives a key to the text field that has the keyboard.
func (m *Model) typeIn(msg tea.KeyMsg) {
	input, changed := &m.form.input, m.typedInForm
	switch {
	case m.prompt != nil:
		input, changed = &m.prompt.input, m.prompt.typed
	case m.menu != nil:
		input, changed = &m.menu.input, m.searchMenu
	}
	was := input.Value()
	if p := m.prompt; p != nil && p.whole {
		if p.whole = false; msg.Type == tea.KeyRunes {
			input.Reset()
		}
	}
	if *input, _ = input.Update(msg); input.Value() != was {
		changed()
	}
}

// longestInput bounds a paste, which is drawn and resolved at every key that follows.
const longestInput = 8192

func newInput(value string) textinput.Model {
	input := textinput.New()
	input.CharLimit = max(longestInput, len(value))
	input.SetValue(value)
	input.Focus()
	return input
}

func (m *Model) tell(text string) { m.notice = line{m.ink.accent.say(text)} }

func (m *Model) object(text string) { m.notice = line{m.ink.bad.say("✗ " + text)} }

// apply commits an edit, or says why the profile cannot hold it.
func (m *Model) apply(edit wizard.Edit) bool {
	if err := m.wizard.Apply(edit); err != nil {
		m.object(err.Error())
		return false
	}
	if edit != nil {
		m.changedAt = m.wizard.Step()
	}
	m.sync()
	return true
}

func (m *Model) undo(string) { m.travel(m.wizard.Undo, "Undid", "undo") }

func (m *Model) redo(string) { m.travel(m.wizard.Redo, "Redid", "redo") }

func (m *Model) travel(move func() (wizard.Step, bool), did, do string) {
	m.keepTyped()
	at, onPool := m.form.cursor, m.form.question.Kind == wizard.PoolList && m.onPool()
	step, moved := move()
	if !moved {
		m.tell("There is nothing to " + do + ".")
		return
	}
	m.changedAt = m.wizard.Step()
	m.sync()
	if onPool {
		m.form.cursor = min(at, len(m.wizard.Pools())-1)
	}
	m.tell(did + " a change made on the " + step.String() + " step.")
}
