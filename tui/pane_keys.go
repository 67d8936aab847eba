package tui

import (
	"slices"

	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// current is the sheet with the cursor, built.
func (m *Model) current() *sheet {
	m.refresh()
	s := m.pane.sheets[m.pane.at]
	m.rowsOf(s, m.pane.size.textWidth())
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
	m.makeRows(s, s.cursor+by+1)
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
	shown := p.inView()
	edge := shown[0]
	if by > 0 {
		edge = shown[len(shown)-1]
	}
	m.turnTo((edge+by+len(p.sheets))%len(p.sheets), by)
	p.at, p.following = p.first, false
}

// enterPane starts on the first change in view.
func (m *Model) enterPane(string) {
	m.keepTyped()
	s := m.current()
	m.pane.focused, m.pane.following = true, false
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
