package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
)

// valueLines is the most lines that one row's value takes. The whole of it is in the explanation.
const valueLines = 4

func (m *Model) paneBoxes(width, height int) []line {
	var boxes []line
	columns := m.columns()
	for i := range columns {
		share := width / (columns - i)
		boxes, width = beside(boxes, m.sheetBox(m.pane.first+i, share, height, i == columns-1)), width-share
	}
	return boxes
}

// sheetBox draws the rows that are in view, and no others.
func (m *Model) sheetBox(at, width, height int, last bool) []line {
	s := m.pane.sheets[at]
	focused := m.pane.focused && at == m.pane.at && m.menu == nil
	rows, room := m.rowsOf(s, width-2-margin-1), height-2
	m.scroll(s, focused, room)
	lines, end := make([]line, 0, room+valueLines), s.top
	for ; end < len(rows) && len(lines) < room; end++ {
		lines = append(lines, m.rowLines(s, end, focused)...)
	}

	f := m.frame(focused, s.title)
	f.topLeft = append(f.topLeft, s.tally...)
	switch {
	case m.look.stale && s.title != addressSheet || m.look.stale && m.pane.view.mapped == m.pane.view.after:
		f.topRight = line{m.ink.caution.say("stale")}
	case len(m.pane.sheets) > 1:
		f.topRight = line{m.ink.muted.say(fmt.Sprintf("%d/%d", at+1, len(m.pane.sheets)))}
	}
	f.bottomLeft, f.bottomRight = m.sheetState(s), m.outOfView(s, end, last)
	if f.bottomLeft.width()+f.bottomRight.width() > width-8 && m.pane.filter == "" {
		f.bottomLeft = nil
	}
	return f.box(lines, width, height)
}

// scroll brings the cursor, or the first change, into view, and leaves no room unused at the end.
func (m *Model) scroll(s *sheet, focused bool, room int) {
	// reach is the topmost row from which a given one is still seen whole.
	reach := func(last int) int {
		used := 0
		for i := last; i >= 0; i-- {
			if used += len(m.rowLines(s, i, false)); used > room {
				return min(i+1, last)
			}
		}
		return 0
	}
	changed := slices.IndexFunc(s.rows, func(r row) bool { return r.Change != preview.Same })
	switch {
	case focused && len(s.rows) > 0:
		s.top = min(max(s.top, reach(min(s.cursor+2, len(s.rows)-1))), s.cursor)
		if s.top == s.cursor && s.top > reach(s.cursor) {
			s.top--
		}
	case s.follow && changed >= 0:
		last := changed
		for i, r := range s.rows {
			if r.Change != preview.Same {
				last = i
			}
		}
		s.top = min(max(s.top, reach(min(last+1, len(s.rows)-1))), changed)
	}
	if s.follow = false; s.top > 0 && len(s.rows)-s.top < room {
		s.top = min(s.top, reach(len(s.rows)-1))
	}
}

func (m *Model) sheetState(s *sheet) line {
	switch {
	case m.pane.filter != "":
		return line{m.ink.accent.say("/" + m.pane.filter)}
	case m.pane.all && s.panel != nil:
		return line{m.ink.accent.say("v"), m.ink.muted.say(" every value")}
	case s.folded > 0 && m.scope()&typing != 0:
		return line{m.ink.muted.say(fmt.Sprintf("%d %s folded", s.folded, plural(s.folded, "path")))}
	case s.folded > 0:
		return line{m.ink.accent.say("f"), m.ink.muted.say(fmt.Sprintf(" %d %s folded", s.folded, plural(s.folded, "path")))}
	}
	return nil
}

// outOfView counts the changes that cannot be seen or, failing any, the rows.
func (m *Model) outOfView(s *sheet, end int, last bool) line {
	count := func(rows []row) (changes int) {
		for _, r := range rows {
			if r.Change != preview.Same && r.Kind != preview.ListRow {
				changes++
			}
		}
		return changes
	}
	var parts []string
	if here := beyond(count(s.rows[:s.top]), count(s.rows[end:])); here != "" {
		parts = append(parts, here+" changed")
	}
	elsewhere := 0
	for i, other := range m.pane.sheets {
		if last && (i < m.pane.first || i >= m.pane.first+m.columns()) {
			elsewhere += other.changes
		}
	}
	if elsewhere > 0 {
		parts = append(parts, fmt.Sprintf("%d changed elsewhere", elsewhere))
	}
	if len(parts) > 0 {
		return line{m.ink.caution.say(strings.Join(parts, " · "))}
	}
	if rest := beyond(s.top, len(s.rows)-end); rest != "" {
		return line{m.ink.muted.say(rest)}
	}
	return nil
}

// rowLines draws a row with its cursor and mark.
func (m *Model) rowLines(s *sheet, i int, focused bool) []line {
	r := &s.rows[i]
	if r.Kind == preview.HeadingRow {
		title := line{gap(1), m.ink.title.say(r.Name)}
		if i == 0 {
			return []line{title}
		}
		return []line{nil, title}
	}
	mark := gap(1)
	switch {
	case r.problem != nil && r.text == nil:
		tone, sign := m.ink.ofSeverity(r.problem.Severity)
		mark = tone.say(strings.TrimSpace(sign))
	case r.Change != preview.Same:
		mark = m.ink.ofChange(r.Change).say(string(r.Change))
	case r.Setting != nil && r.Setting.Source == defaults.FromUser && r.Kind != preview.ItemRow:
		mark = m.ink.yours.say("*")
	}
	lines := m.rowText(s, r)
	for j, l := range lines {
		lead := line{gap(1), mark, gap(1)}
		if j > 0 {
			lead = line{gap(margin)}
		}
		if lines[j] = append(lead, l...); focused && i == s.cursor {
			if j == 0 {
				lines[j][0] = m.ink.plain.say("›")
			}
			lines[j] = lines[j].fit(s.width + margin + 1).in(m.ink.selected)
		}
	}
	return lines
}

// rowText sets a value beside its name or, where that would cut it, below. Values stand in a column,
// or along the right edge if the names leave too little room for one.
func (m *Model) rowText(s *sheet, r *row) []line {
	if r.text != nil {
		indent := 2
		if first := r.text[0]; strings.TrimSpace(first.text) == "" {
			indent += first.width
		}
		return r.text.wrap(s.width, min(indent, s.width/2))
	}
	name, value := m.nameAndValue(r)
	column := s.nameWidth + 2
	if column > s.width*3/5 {
		column = s.width
	}
	switch spare := s.width - name.width() - value.width(); {
	case value == nil:
		return atMost(name.wrap(s.width, 2), valueLines, s.width)
	case spare >= 1:
		return []line{append(append(name, gap(clamp(column-name.width(), min(spare, 2), spare))), value...)}
	case value.width() <= s.width:
		return append(name.wrap(s.width, 2), append(line{gap(min(column, s.width-value.width()))}, value...))
	}
	// An old and a new value share the lines that are left.
	lines, indent := name.wrap(s.width, 2), line{gap(2)}
	for _, part := range value {
		lines = append(lines, atMost(append(indent, part).wrap(s.width, 2), valueLines/len(value), s.width)...)
		indent = nil
	}
	return lines
}

func (m *Model) nameAndValue(r *row) (name, value line) {
	nameTone, valueTone := m.ink.plain, m.ink.value
	switch {
	case r.Change != preview.Same:
		nameTone, valueTone = m.ink.ofChange(r.Change), m.ink.ofChange(r.Change)
	case r.Setting == nil:
	case r.Setting.Source == "":
		nameTone, valueTone = m.ink.muted, m.ink.muted
	case r.Setting.Source == defaults.FromUser:
		valueTone = m.ink.yours
	}
	name = line{nameTone.say(r.Name)}
	if r.Kind == preview.ItemRow {
		name = line{m.ink.border.say("· "), name[0]}
	}
	quoted := func(text string) string {
		if text == "" {
			return `""`
		}
		return text
	}
	switch {
	case r.unset && r.Value == "":
		value = line{m.ink.yours.say("(unset)")}
	case r.Change == preview.Altered && r.Kind != preview.ListRow:
		value = line{m.ink.muted.say(quoted(r.Old) + " "), valueTone.say("→ " + quoted(r.Value))}
	case r.Value != "" || r.Kind == preview.ValueRow && r.Setting != nil:
		value = line{valueTone.say(quoted(r.Value))}
	}
	return name, value
}
