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

// current is the sheet with the cursor, built.
func (m *Model) current() *sheet {
	m.refresh()
	s := m.pane.sheets[m.pane.at]
	if s.width == 0 {
		m.rowsOf(s, columnWidth)
	}
	return s
}

func (m *Model) selected() *row {
	if s := m.current(); len(s.rows) > 0 {
		return &s.rows[s.cursor]
	}
	return nil
}

// selectRow puts the cursor on a row of a component, if the preview has it.
func (m *Model) selectRow(o wizard.Override) {
	m.refresh()
	for i, s := range m.pane.sheets {
		if s.panel == nil || s.panel.Component == nil {
			continue
		}
		here := m.current().panel
		stay := o.Pool == "" && here != nil && here.Component != nil && here.Component.Name == o.Component
		if c := s.panel.Component; c.Name == o.Component && (c.Pool == o.Pool || o.Pool == "") && (!stay || i == m.pane.at) {
			m.pane.at = i
			if at := slices.IndexFunc(m.current().rows, func(r row) bool {
				return r.Setting != nil && (r.Name == o.Name || r.Name == "-"+o.Name || r.Setting.Field == o.Name)
			}); at >= 0 {
				s.cursor = at
			}
			return
		}
	}
}

func (m *Model) moveRow(by int) {
	s := m.current()
	s.cursor = clamp(s.cursor+by, 0, len(s.rows)-1)
	if s.cursor < len(s.rows)-1 && s.rows[s.cursor].Kind == preview.HeadingRow {
		if by < 0 && s.cursor > 0 {
			s.cursor--
		} else {
			s.cursor, s.top = s.cursor+1, min(s.top, s.cursor)
		}
	}
}

// turnPanel moves the cursor to the next sheet or, from the form, the view.
func (m *Model) turnPanel(key string) {
	p, by := &m.pane, 1
	if backwards(key) {
		by = -1
	}
	if p.focused {
		from := m.selected()
		p.at = (p.at + by + len(p.sheets)) % len(p.sheets)
		// From pool to pool, the cursor stays on its setting.
		s := m.current()
		if i := slices.IndexFunc(s.rows, func(r row) bool { return from != nil && r.Setting != nil && r.Name == from.Name }); i >= 0 {
			s.cursor = i
		}
		return
	}
	stops := len(p.sheets) - m.columns() + 1
	p.first = (p.first + by + stops) % stops
	p.at = p.first
}

// enterPane starts on the first change in view.
func (m *Model) enterPane(string) {
	m.keepTyped()
	s := m.current()
	m.pane.focused = true
	s.cursor = clamp(s.top, 0, len(s.rows)-1)
	if i := slices.IndexFunc(s.rows[s.cursor:], func(r row) bool { return r.Change != preview.Same }); i >= 0 {
		s.cursor += i
	}
	m.moveRow(0)
}

func (m *Model) leavePane(string) {
	m.pane.focused, m.pane.zoomed, m.pane.filter = false, false, ""
	m.tryPending()
}

func (m *Model) zoom(string) {
	if !m.pane.focused {
		m.enterPane("")
	}
	m.pane.zoomed = !m.pane.zoomed
}

func (m *Model) showAll(string) {
	if m.showsFiles() {
		m.showYAML("")
		m.pane.all = false
	}
	m.pane.all = !m.pane.all
	m.keepRow()
}

func (m *Model) clearSearch() {
	m.pane.filter = ""
	m.keepRow()
}

func (m *Model) showPaths(string) {
	m.pane.paths = !m.pane.paths
	m.keepRow()
}

// keepRow keeps the cursor on its setting while rows come and go around it.
func (m *Model) keepRow() {
	if s := m.pane.sheets[m.pane.at]; s.cursor < len(s.rows) && s.rows[s.cursor].Setting != nil && m.pane.focused {
		m.selectRow(s.rows[s.cursor].override())
	}
}

func (m *Model) showYAML(string) {
	switch {
	case m.wizard.Step() != wizard.Review:
		m.pane.yaml = !m.pane.yaml
	case m.blocked():
		m.object("There are no files while errors remain.")
	default:
		m.pane.flags = !m.pane.flags
	}
}
