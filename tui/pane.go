package tui

import (
	"math"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// pane is the preview: a list of sheets, of which those that fit are in view.
type pane struct {
	focused, zoomed bool
	all, paths      bool
	// yaml shows the files before Review, and flags the flags on it.
	yaml, flags bool
	filter      string

	view   view
	sheets []*sheet
	// first is the sheet that the user last turned to, and at the one with the cursor.
	first, at int
	// columns holds the sheets in view, as they were arranged for size.
	columns [][]slot
	size    paneSize
	// following is true until the user turns from the sheets that the last change brought into view.
	following bool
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
	switch {
	case v != p.view:
		m.rebuild(v)
	case p.size != m.paneSize():
		m.rearrange(p.inView(), true)
	}
	if shown := p.inView(); p.at < shown[0] {
		m.turnTo(p.at, -1)
	} else if !slices.Contains(shown, p.at) {
		m.turnTo(p.at, 1)
	}
	if r := &m.review; v.files && m.wizard.Step() == wizard.Review && r.cursor < len(r.files) {
		r.cursor = p.at
	}
}

func (m *Model) rebuild(v view) {
	p := &m.pane
	old := *p
	p.view = v
	p.sheets = m.makeSheets(v)
	if v.filter != "" {
		p.sheets = slices.DeleteFunc(p.sheets, func(s *sheet) bool { return len(m.rowsOf(s, p.size.textWidth())) == 0 })
	}
	if len(p.sheets) == 0 {
		p.sheets = []*sheet{{title: "nothing matches", build: func(*sheet, int) []row { return nil }}}
	}
	moved, led := v.before != old.view.before || v.after != old.view.after, v.lead != old.view.lead
	for _, s := range p.sheets {
		s.follow = moved && !p.focused && v.against == ""
	}
	p.following = p.following || moved || led || old.view.files
	m.rearrange(p.inherit(&old), led || !moved)
}

// inherit carries each place over to the sheet of the same title, and lists those that were in view. A new search starts at the top.
func (p *pane) inherit(old *pane) (shown []int) {
	if p.first, p.at = 0, 0; p.view.filter != old.view.filter && p.view.filter != "" {
		return nil
	}
	places := make(map[string]int, len(old.sheets))
	for i, s := range old.sheets {
		places[s.title] = i
	}
	wereShown := old.inView()
	for i, s := range p.sheets {
		was, found := places[s.title]
		if !found {
			continue
		}
		s.cursor, s.top = old.sheets[was].cursor, old.sheets[was].top
		// The map and the report stand first only while they lead.
		if was == old.first && (was > 0 || s.title != old.view.lead) {
			p.first = i
		}
		if was == old.at {
			p.at = i
		}
		if slices.Contains(wereShown, was) {
			shown = append(shown, i)
		}
	}
	return shown
}

// rearrange follows the last change or, while the user looks around, keeps in view what was.
func (m *Model) rearrange(shown []int, leadFirst bool) {
	p := &m.pane
	if p.following = p.following && !p.focused && !p.view.files; p.following {
		lead := slices.IndexFunc(p.sheets, func(s *sheet) bool { return s.title == p.view.lead })
		m.follow(lead, leadFirst || lead == 0)
		return
	}
	kept := slices.Insert(slices.DeleteFunc(shown, func(i int) bool { return i == p.at }), 0, p.at)
	m.arrange(kept, slices.DeleteFunc(p.from(p.at, 1), func(i int) bool { return slices.Contains(kept, i) }))
}

func (m *Model) rowsOf(s *sheet, width int) []row {
	built := s.width == width
	if !built {
		s.rows, s.width = s.build(s, width), width
	}
	if m.makeRows(s, max(s.cursor, s.top)+m.bodyHeight()+rowsAhead); built {
		return s.rows
	}
	if m.pane.filter != "" {
		m.makeRows(s, math.MaxInt)
		s.rows = matching(s.rows, m.pane.filter)
	}
	s.cursor = clamp(s.cursor, 0, len(s.rows)-1)
	if len(s.rows) > 1 && s.cursor == 0 && s.rows[0].Kind == preview.HeadingRow {
		s.cursor = 1
	}
	return s.rows
}
