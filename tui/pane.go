package tui

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// pane is the preview: a row of sheets, of which a few are in view.
type pane struct {
	focused, zoomed bool
	all, paths      bool
	// yaml shows the files before Review, and flags the flags on it.
	yaml, flags bool
	filter      string

	view   view
	sheets []*sheet
	// first is the leftmost sheet in view, and at the one with the cursor.
	first, at int
}

// view is all that the sheets depend on. They are built again when it changes.
type view struct {
	before, after, mapped *defaults.Plan
	against, filter       string
	// lead is the title of the sheet that the question in hand is about.
	lead, theme       string
	files, all, paths bool
}

func (m *Model) shown() (before, after *defaults.Plan) {
	if m.look.after != nil {
		return m.look.before, m.look.after
	}
	return m.wizard.Before(), m.wizard.Plan()
}

// showsFiles is so by default on Review, and on request elsewhere.
func (m *Model) showsFiles() bool {
	switch {
	case m.look.against != "":
		return false
	case m.wizard.Step() == wizard.Review:
		return !m.pane.flags && !m.blocked()
	}
	return m.pane.yaml
}

func (m *Model) lead() string {
	pool, open := m.wizard.OpenPool()
	switch q := m.form.question; {
	case m.menu != nil && m.look.after != nil:
		return ""
	case m.wizard.Step() == wizard.CIDRs:
		return addressSheet
	case q.Path == "features.hardening":
		return reportSheet
	case q.Kind == wizard.PoolList && m.onPool():
		pool = m.wizard.Pools()[m.form.cursor].Name
	case !open:
		return ""
	}
	return "kubelet (" + pool + ")"
}

// mapped is the plan whose addresses are drawn: that of the typed text as soon as it can be read, overlaps and all.
func (m *Model) mapped(after *defaults.Plan) *defaults.Plan {
	ranges := func(a defaults.Addresses) int {
		return len(a.Network) + len(a.Pods) + len(a.Services) + len(a.Reserved)
	}
	if tried := m.form.tried; m.look.stale && tried != nil && ranges(tried.Addresses) >= ranges(after.Addresses) {
		return tried
	}
	return after
}

// refresh builds the sheets if their view has changed, and keeps the place in them.
func (m *Model) refresh() {
	p := &m.pane
	v := view{against: m.look.against, filter: p.filter, lead: m.lead(), theme: m.theme.Name, files: m.showsFiles(), all: p.all, paths: p.paths}
	v.before, v.after = m.shown()
	v.mapped = m.mapped(v.after)
	if v != p.view {
		m.rebuild(v)
	}
	p.at = clamp(p.at, 0, len(p.sheets)-1)
	p.first = window(p.first, p.at, len(p.sheets), m.columns())
	if r := &m.review; v.files && m.wizard.Step() == wizard.Review && r.cursor < len(r.files) {
		r.cursor = p.at
	}
}

func (m *Model) rebuild(v view) {
	p := &m.pane
	was, old := p.view, p.sheets
	p.view = v
	p.sheets = m.makeSheets(v)
	if v.filter != "" {
		p.sheets = slices.DeleteFunc(p.sheets, func(s *sheet) bool { return len(m.rowsOf(s, columnWidth)) == 0 })
	}
	if len(p.sheets) == 0 {
		p.sheets = []*sheet{{title: "nothing matches", build: func(*sheet, int) []row { return nil }}}
	}
	places := make(map[string]int, len(p.sheets))
	moved := v.before != was.before || v.after != was.after
	for i, s := range p.sheets {
		places[s.title], s.follow = i, moved && !p.focused && v.against == ""
	}
	first, at := 0, 0
	for i, s := range old {
		if now, kept := places[s.title]; kept && v.filter == was.filter {
			p.sheets[now].cursor, p.sheets[now].top = s.cursor, s.top
			if i == p.first {
				first = now
			}
			if i == p.at {
				at = now
			}
		}
	}
	p.first, p.at = first, at
	lead, led := places[v.lead]
	switch {
	case p.focused || v.filter != "":
	case led && (v.lead != was.lead || moved && (lead == 0 || p.sheets[lead].changes > 0)):
		p.first, p.at = lead, lead
	case v.lead != was.lead && (was.lead == addressSheet || was.lead == reportSheet):
		p.first, p.at = 0, 0
		m.followChanges()
	case moved:
		m.followChanges()
	}
}

// followChanges turns to the first component that changed, unless one is in view already.
func (m *Model) followChanges() {
	p := &m.pane
	component := func(s *sheet) bool { return s.changes > 0 && s.panel.Component != nil }
	p.first = window(p.first, p.at, len(p.sheets), m.columns())
	if slices.ContainsFunc(p.sheets[p.first:p.first+m.columns()], component) {
		return
	}
	to := slices.IndexFunc(p.sheets, component)
	if to < 0 {
		// A pool's own panel says more than the cluster's line about it.
		to = slices.IndexFunc(p.sheets, func(s *sheet) bool { return s.changes > 0 && (p.view.lead == "" || s.title != "cluster") })
	}
	if to >= 0 {
		p.first, p.at = to, to
	}
}

func (m *Model) rowsOf(s *sheet, width int) []row {
	if s.width == width {
		return s.rows
	}
	s.rows, s.width, s.nameWidth = s.build(s, width), width, 0
	if m.pane.filter != "" {
		s.rows = matching(s.rows, m.pane.filter)
	}
	for _, r := range s.rows {
		if r.Kind == preview.ValueRow {
			s.nameWidth = max(s.nameWidth, len(r.Name))
		}
	}
	s.cursor = clamp(s.cursor, 0, len(s.rows)-1)
	if len(s.rows) > 1 && s.cursor == 0 && s.rows[0].Kind == preview.HeadingRow {
		s.cursor = 1
	}
	return s.rows
}
