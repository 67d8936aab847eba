package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// sheet is what one box of the preview shows. Its rows are built when it first comes into view.
type sheet struct {
	title string
	// counters stands beside the title.
	counters line
	// panel is set for a component or an add-on. leads is true for what the question in hand changes or decides.
	panel  *preview.Panel
	pools  []string
	leads  bool
	isFile bool
	build  func(s *sheet, width int) []row

	rows []row
	// unmade are the parts of a file that follow its rows.
	unmade      []func() ([]byte, error)
	width       int
	folded      int
	cursor, top int
	// scrolled is false until the first change has been brought into view.
	scrolled bool
}

// id stays the same while the sheet's title changes.
func (s *sheet) id() string {
	switch {
	case s.leads:
		return "lead"
	case s.panel != nil:
		return s.panel.Title
	}
	return s.title
}

// row is a preview.Row, or else ready text.
type row struct {
	preview.Row
	component *defaults.Component
	// pools are those of a kubelet's row.
	pools []string
	text  line
	// about goes under the boxes when the row is highlighted, and reason under the row itself.
	about, reason string
	problem       *defaults.Diagnostic
	unset         bool
	// lines is the row as it was laid out.
	lines []line
}

func heading(name string) row { return row{Row: preview.Row{Kind: preview.HeadingRow, Name: name}} }

const (
	addressSheet = "addresses"
	reportSheet  = "CIS report"
	summaryTitle = "summary"
	// clusterPanel is the preview's panel that the summary replaces.
	clusterPanel = "cluster"
)

// makeSheets lists the sheets, those that the question in hand is about first.
func (m *Model) makeSheets(v view) []*sheet {
	switch {
	case v.text != "":
		return []*sheet{m.textSheet("about", v.text)}
	case v.against != "":
		return []*sheet{m.differenceSheet(v)}
	case v.files && m.wizard.Step() == wizard.Review:
		return append([]*sheet{m.summarySheet(v)}, m.fileSheets(v.after)...)
	case v.files:
		return m.fileSheets(v.after)
	}
	panels := slices.DeleteFunc(preview.Panels(v.before.WithEtcd(), v.after.WithEtcd()), func(p preview.Panel) bool {
		// A pool that was only renamed leaves no panel behind.
		renamed := p.Change == preview.Removed && p.Component != nil && p.Component.Pool != "" && len(v.before.Components) == len(v.after.Components)
		return renamed || p.Title == clusterPanel
	})
	var leading, trailing []*sheet
	add := func(s *sheet, leads bool) {
		if leads {
			leading = append(leading, s)
		} else {
			trailing = append(trailing, s)
		}
	}
	add(&sheet{title: addressSheet, build: func(_ *sheet, width int) []row { return m.addressRows(v.mapped, width) }}, strings.HasPrefix(v.topic, "cidrs."))
	if len(v.after.Controls) > 0 {
		add(m.reportSheet(v.after), v.topic == model.FieldHardening)
	}
	if lead := m.leadSheet(v, panels); lead != nil {
		add(lead, true)
		add(m.summarySheet(v), false)
	} else {
		add(m.summarySheet(v), true)
	}
	return slices.Concat(leading, m.panelSheets(panels, v.topic), trailing)
}

// panelSheets gives equal panels once. The open pool's comes first.
func (m *Model) panelSheets(panels []preview.Panel, topic string) []*sheet {
	var sheets []*sheet
	for _, g := range groupAlike(panels) {
		sheets = append(sheets, &sheet{title: g.title(), panel: g.Panel, pools: g.pools, counters: m.counters([]preview.Panel{*g.Panel}), build: m.panelRows})
	}
	pool, _, _ := strings.Cut(strings.TrimPrefix(topic, "pools["), "]")
	if at := slices.IndexFunc(sheets, func(s *sheet) bool { return slices.Contains(s.pools, pool) }); at > 0 {
		sheets = slices.Concat(sheets[at:at+1], sheets[:at], sheets[at+1:])
	}
	return sheets
}

func (m *Model) textSheet(title, text string) *sheet {
	return &sheet{title: title, build: func(_ *sheet, width int) []row {
		var rows []row
		for paragraph := range strings.SplitSeq(text, "\n") {
			rows = append(rows, row{text: line{gap(0)}, lines: append([]line{nil}, line{m.style.plain.span(paragraph)}.wrap(width, 0)...)})
		}
		return rows
	}}
}

func (m *Model) counters(panels []preview.Panel) (counters line) {
	var counts [3]int
	for _, panel := range panels {
		added, removed, altered := panel.Changes()
		counts = [3]int{counts[0] + added, counts[1] + removed, counts[2] + altered}
	}
	for i, change := range []preview.Change{preview.Added, preview.Removed, preview.Altered} {
		if counts[i] > 0 {
			counters = append(counters, gap(1), m.style.ofChange(change).span(fmt.Sprint(change, counts[i])))
		}
	}
	return counters
}

// isFixed is true for what the installer sets whatever the answers are.
func isFixed(s *defaults.Setting) bool {
	return s.Plumbing || s.Source == defaults.FromInstaller && s.Input == ""
}

func (m *Model) panelRows(s *sheet, _ int) []row {
	source, c := s.panel.Rows, s.panel.Component
	if m.pane.all {
		source = s.panel.Effective()
	}
	rows := make([]row, 0, len(source))
	s.folded = 0
	for _, r := range source {
		// Another installer moves every path, which would bury what else it changes.
		quiet := r.Change == preview.Same || s.panel.Change != preview.Same || m.pane.view.before.Target != m.pane.view.after.Target
		if r.Setting == nil || !isFixed(r.Setting) || !quiet || m.pane.unfolded || m.pane.all || m.pane.view.filter != "" {
			rows = append(rows, row{Row: r, component: c, pools: s.pools})
		} else if r.Kind != preview.ItemRow {
			s.folded++
		}
	}
	if c == nil {
		return rows
	}
	// What was unset has no setting, but needs a row from which to take that back.
	for _, name := range m.wizard.Unset(c) {
		if name = catalog.FlagName(name); c.Setting(name) == nil {
			unset := row{Row: preview.Row{Name: name}, component: c, pools: s.pools, unset: true}
			unset.Setting = &defaults.Setting{Flag: name, Source: defaults.FromUser, Reason: "unset, so the program's own default is used"}
			if i := slices.IndexFunc(rows, func(r row) bool { return r.Kind != preview.ItemRow && r.Name == name }); i >= 0 {
				rows[i].unset = true
			} else if i = slices.IndexFunc(rows, func(r row) bool { return r.Kind != preview.ItemRow && r.Name > name }); i >= 0 {
				rows = slices.Insert(rows, i, unset)
			} else {
				rows = append(rows, unset)
			}
		}
	}
	m.attachProblems(rows, c)
	if len(rows) == 0 {
		return []row{{text: line{m.style.muted.span("Nothing but the installer's settings.")}}}
	}
	return rows
}

// attachProblems marks the rows whose overrides have a diagnostic.
func (m *Model) attachProblems(rows []row, c *defaults.Component) {
	diagnostics := m.pane.view.after.Diagnostics
	for i := range diagnostics {
		d := &diagnostics[i]
		o, isOverride := wizard.OverrideAt(d.Field)
		if !isOverride || d.Severity == defaults.Note || o.Component != c.Name || o.Pool != "" && o.Pool != c.Pool {
			continue
		}
		for j := range rows {
			if r := &rows[j]; r.Setting != nil && (r.Name == catalog.FlagName(o.Name) || r.Kind != preview.ItemRow && r.Setting.Field == o.Name) && r.problem == nil {
				r.problem = d
			}
		}
	}
}

func (m *Model) differenceSheet(v view) *sheet {
	panels := preview.Differences(v.before, v.after)
	s := &sheet{title: "now → " + v.against}
	s.counters = m.counters(panels)
	s.build = func(*sheet, int) []row {
		var rows []row
		if broken := wizard.Breaks(v.before, v.after); len(broken) > 0 {
			rows = append([]row{heading("would break")}, m.problemRows(broken)...)
		}
		for _, panel := range append(panels, preview.Upstream(v.before, v.after)...) {
			rows = append(rows, heading(panel.Title))
			for _, r := range panel.Rows {
				rows = append(rows, row{Row: r, component: panel.Component})
			}
		}
		if rows == nil {
			return []row{{text: line{m.style.muted.span("Nothing differs.")}}}
		}
		return rows
	}
	return s
}

func (m *Model) problemRows(problems []defaults.Diagnostic) []row {
	rows := make([]row, len(problems))
	for i := range problems {
		rows[i] = row{text: m.diagnosticLine(problems[i]), problem: &problems[i]}
	}
	return rows
}

func (m *Model) addressRows(plan *defaults.Plan, width int) []row {
	roleStyles := map[preview.AddressRole]textStyle{
		preview.AddressFaint: m.style.muted, preview.AddressMachines: m.style.focus, preview.AddressPods: m.style.value,
		preview.AddressServices: m.style.yours, preview.AddressReserved: m.style.muted, preview.AddressWarning: m.style.caution, preview.AddressError: m.style.bad,
	}
	var rows []row
	add := func(lines []preview.AddressLine) {
		for _, spans := range lines {
			text := line{gap(0)}
			for _, s := range spans {
				text = append(text, roleStyles[s.Role].span(s.Text))
			}
			rows = append(rows, row{text: text})
		}
	}
	add(preview.AddressGauges(plan.Addresses, width))
	rows = append(rows, row{text: line{gap(0)}})
	add(preview.AddressMap(plan.Addresses, width))
	return rows
}

// reportSheet puts what is left to do first.
func (m *Model) reportSheet(plan *defaults.Plan) *sheet {
	statuses := []defaults.ControlStatus{defaults.Unmet, defaults.Manual, defaults.Met}
	signs := []span{m.style.bad.span("✗"), m.style.caution.span("?"), m.style.good.span("✓")}
	counts := map[defaults.ControlStatus]int{}
	for _, control := range plan.Controls {
		counts[control.Status]++
	}
	s := &sheet{title: reportSheet}
	for i, status := range statuses {
		s.counters = append(s.counters, gap(1), signs[i].span(fmt.Sprint(signs[i].text, counts[status])))
	}
	s.build = func(*sheet, int) []row {
		var rows []row
		for i, status := range statuses {
			if counts[status] > 0 {
				rows = append(rows, heading(fmt.Sprintf("%d %s", counts[status], status)))
			}
			for _, control := range plan.Controls {
				if control.Status == status {
					text := line{signs[i], m.style.muted.span(fmt.Sprintf(" %-7s", control.ID)), m.style.plain.span(control.Flag)}
					if control.Pool != "" {
						text = append(text, m.style.muted.span(" "+control.Pool))
					}
					rows = append(rows, row{text: text, about: fmt.Sprintf("%s: %s", control.Component, control.Detail)})
				}
			}
		}
		return rows
	}
	return s
}

// matching keeps the rows that hold the text, under their headings and lists.
func matching(rows []row, filter string) []row {
	filter = strings.ToLower(strings.TrimLeft(filter, "-"))
	holds := func(text string) bool { return strings.Contains(strings.ToLower(text), filter) }
	var kept, parents []row
	wholeList := false
	for _, r := range rows {
		var text strings.Builder
		for _, s := range r.text {
			text.WriteString(s.text)
		}
		match := holds(r.Name+" "+r.Value+text.String()) || r.Kind != preview.ItemRow && r.Setting != nil && holds(r.Setting.Field)
		if r.Kind != preview.ItemRow {
			wholeList = match && r.Kind == preview.ListRow
			parents = slices.DeleteFunc(parents, func(p row) bool { return p.Kind == preview.ListRow || r.Kind == preview.HeadingRow })
		}
		switch {
		case match && r.Kind != preview.HeadingRow || wholeList:
			kept, parents = append(append(kept, parents...), r), nil
		case r.Kind == preview.HeadingRow || r.Kind == preview.ListRow:
			parents = append(parents, r)
		}
	}
	return kept
}
