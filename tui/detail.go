package tui

import (
	"cmp"
	"path/filepath"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// detail fills the strip under the boxes, which speaks of whatever has the keyboard.
func (m *Model) detail(width int) []line {
	var parts []line
	switch m.scope() {
	case inMenu:
		parts = m.menuDetail()
	case inPane:
		parts = m.rowDetail(m.selected())
	case inReview:
		parts = m.reviewDetail()
	default:
		parts = m.questionDetail()
	}
	var lines []line
	for _, part := range append([]line{m.notice}, parts...) {
		if wrapped := part.wrap(width, 0); len(part) > 0 && len(lines) < m.detailHeight() {
			lines = append(lines, atMost(wrapped, m.detailHeight()-len(lines), width)...)
		}
	}
	return lines
}

func (m *Model) questionDetail() []line {
	var parts []line
	option, _ := m.form.highlighted()
	if problems := m.fieldProblems(); len(problems) > 0 && problems[0].Fix != "" && problems[0].Suggestion == "" && problems[0].Severity != defaults.Note {
		parts = append(parts, m.fixLine(problems[0]))
	}
	var help line
	if !m.roomy() && option.About == "" {
		help = line{m.ink.plain.say(m.form.question.Help + " ")}
	}
	if option.About != "" {
		help = append(help, m.ink.plain.say(option.About))
	} else if option.Note != "" && !noteFits(option, m.formWidth()-3-margin) {
		help = append(help, m.ink.title.say(option.Value+": "), m.ink.plain.say(option.Note+"."))
	}
	return append(parts, help)
}

func (m *Model) diagnosticLine(d defaults.Diagnostic) line {
	tone, sign := m.ink.ofSeverity(d.Severity)
	return line{tone.say(sign + d.Message)}
}

func (m *Model) fixLine(d defaults.Diagnostic) line {
	if d.Fix == "" {
		return line{m.ink.muted.say(d.Field)}
	}
	return line{m.ink.title.say("Fix: "), m.ink.plain.say(d.Fix)}
}

// problemDetail leads with the fix: the message is in view already.
func (m *Model) problemDetail(d defaults.Diagnostic) []line {
	if wizard.Mend(d) != nil {
		return []line{m.offer(d), m.fixLine(d)}
	}
	return []line{m.fixLine(d)}
}

// rowDetail says what a row is, why it has its value, and what it replaced.
func (m *Model) rowDetail(r *row) []line {
	switch {
	case r == nil:
		return nil
	case r.problem != nil && r.Setting != nil:
		return []line{m.diagnosticLine(*r.problem), m.fixLine(*r.problem)}
	case r.problem != nil:
		return m.problemDetail(*r.problem)
	case r.Setting == nil:
		return []line{{m.ink.plain.say(cmp.Or(r.about, r.Reason, r.String()))}}
	}
	s := r.Setting
	what := line{m.ink.title.say(preview.Spelling(s))}
	why := line{m.ink.accent.say(sourceWords(s.Source) + ": "), m.ink.plain.say(s.Reason)}
	if r.Change == preview.Removed {
		return []line{what.clip(m.width - 2), {m.ink.bad.say("No longer set. "), m.ink.muted.say("Its reason was: " + s.Reason)}}
	}
	var more line
	if s.Replaced != "" && s.Replaced != s.Value {
		more = line{m.ink.muted.say("Replaces "), m.ink.value.say(s.Replaced), m.ink.muted.say(".  ")}
	}
	if s.Input != "" {
		more = append(more, m.ink.muted.say("Set by "+s.Input))
		if fleet, ok := m.host.(wizard.Fleet); ok && fleet.Inherited(s.Input) != "" {
			more = append(more, m.ink.muted.say(", inherited from "+filepath.Base(fleet.Inherited(s.Input))))
		}
	}
	return []line{what.clip(m.width - 2), why, more.clip(m.width - 2)}
}

func sourceWords(source defaults.Source) string {
	switch source {
	case defaults.FromInstaller:
		return "From the installer"
	case defaults.FromRule:
		return "From your answers"
	case defaults.FromFeature:
		return "From a feature"
	case defaults.FromUser:
		return "Yours"
	case defaults.Enforced:
		return "Enforced"
	}
	return "Not set"
}
