package tui

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// detail fills the strip under the boxes, which speaks of whatever has the keyboard.
func (m *Model) detail(width int) []line {
	var parts []line
	switch m.scope() {
	case inPrompt:
		return m.promptLines(width)
	case inMenu, inFinder:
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
	if spare := m.detailHeight() - len(lines); spare > 0 && m.roomy() {
		lines = append(append(lines, make([]line, spare-1)...), m.hints(width))
	}
	return lines
}

// hints names, where there is room, the keys that the footer has none for.
func (m *Model) hints(width int) line {
	var hints line
	for _, b := range m.offered(func(b *binding) string { return b.hint }) {
		if more := append(hints, m.ink.plain.say(b.Help().Key), m.ink.muted.say(" "+b.Help().Desc+"  ")); more.width() <= width {
			hints = more
		}
	}
	return hints
}

func (m *Model) questionDetail() []line {
	var parts []line
	option, _ := m.form.highlighted()
	if problems := m.fieldProblems(); len(problems) > 0 && problems[0].Fix != "" && problems[0].Suggestion == "" && problems[0].Severity != defaults.Note {
		parts = append(parts, m.fixLine(problems[0]))
	}
	var help line
	if !m.roomy() {
		help = line{m.ink.plain.say(m.form.question.Help + " ")}
	}
	if option.Note != "" {
		help = append(help, m.ink.title.say(option.Value+": "), m.ink.plain.say(option.Note+"."))
	}
	parts = append(parts, help)
	if m.look.after != nil && !m.look.stale && option.Refused == "" {
		if broken := slices.DeleteFunc(wizard.Breaks(m.wizard.Plan(), m.look.after), m.concerns); len(broken) > 0 {
			parts = append(parts, m.diagnosticLine(broken[0]))
		}
	}
	if !m.look.stale && (m.look.after != nil || m.changedAt == m.wizard.Step()) {
		parts = append(parts, m.changeDetail()...)
	}
	return parts
}

// changeDetail gives the reasons for the marked rows in view.
func (m *Model) changeDetail() []line {
	var parts []line
	for _, i := range m.pane.inView() {
		s := m.pane.sheets[i]
		if s.panel == nil || s.panel.Change != preview.Same {
			continue
		}
		for _, r := range s.panel.Rows {
			if r.Setting == nil || r.Kind == preview.ItemRow || r.Change == preview.Same || r.Change == preview.Removed {
				continue
			}
			part := line{m.ink.ofChange(r.Change).say(string(r.Change) + " " + r.Name), m.ink.muted.say(": " + r.Setting.Reason)}.clip(m.width - 2)
			if !slices.ContainsFunc(parts, func(l line) bool { return slices.Equal(l, part) }) {
				parts = append(parts, part)
			}
			if len(parts) == m.detailHeight() {
				return parts
			}
		}
	}
	return parts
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

func (m *Model) problemDetail(d defaults.Diagnostic) []line {
	fix := m.fixLine(d)
	if wizard.Mend(d) != nil {
		fix = slices.Concat(fix, line{gap(2)}, m.offer(d))
	}
	return []line{m.diagnosticLine(d), fix}
}

// rowDetail says what a row is, why it has its value, and what it replaced.
func (m *Model) rowDetail(r *row) []line {
	switch {
	case r == nil:
		return nil
	case r.problem != nil:
		return m.problemDetail(*r.problem)
	case r.Setting == nil:
		return []line{{m.ink.plain.say(cmp.Or(r.about, r.String()))}}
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
	if s.Input != "" && s.Source != defaults.FromUser {
		more = append(more, m.ink.accent.say("i"), m.ink.muted.say(fmt.Sprintf(" goes to %s.  ", s.Input)))
	}
	more = append(more, m.ink.accent.say("x"), m.ink.muted.say(" unsets.  "), m.ink.accent.say("a"), m.ink.muted.say(" adds."))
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
