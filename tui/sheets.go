package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/wizard"
)

// sheet is what one box of the preview shows. Its rows are built when it first comes into view.
type sheet struct {
	title string
	// tally stands beside the title.
	tally   line
	changes int
	panel   *preview.Panel
	build   func(s *sheet, width int) []row

	rows []row
	// unmade are the parts of a file that follow its rows.
	unmade      []func() ([]byte, error)
	width       int
	folded      int
	cursor, top int
	// follow asks the next drawing to bring the first change into view.
	follow bool
}

// row is a preview.Row, or else ready text.
type row struct {
	preview.Row
	component *defaults.Component
	text      line
	about     string
	problem   *defaults.Diagnostic
	unset     bool
	// lines is the row as it was laid out.
	lines []line
}

func heading(name string) row { return row{Row: preview.Row{Kind: preview.HeadingRow, Name: name}} }

const (
	addressSheet = "addresses"
	reportSheet  = "CIS report"
)

func (m *Model) makeSheets(v view) []*sheet {
	switch {
	case v.against != "":
		return []*sheet{m.differenceSheet(v)}
	case v.files:
		return m.fileSheets(v.after)
	}
	panels := preview.Panels(v.before.WithEtcd(), v.after.WithEtcd())
	if len(v.before.Components) == len(v.after.Components) {
		// A pool that was only renamed leaves no panel behind.
		panels = slices.DeleteFunc(panels, func(p preview.Panel) bool {
			return p.Change == preview.Removed && (p.Component == nil || p.Component.Pool != "")
		})
	}
	sheets := make([]*sheet, len(panels), len(panels)+3)
	for i := range panels {
		sheets[i] = &sheet{title: panels[i].Title, panel: &panels[i], build: m.panelRows}
		sheets[i].tally, sheets[i].changes = m.tally(panels[i : i+1])
	}
	others := []*sheet{{title: addressSheet, build: func(_ *sheet, width int) []row { return m.addressRows(v.mapped, width) }}}
	if len(v.after.Controls) > 0 {
		others = append(others, m.reportSheet(v.after))
	}
	if len(v.after.Diagnostics) > 0 {
		others = append(others, &sheet{title: "problems", build: func(*sheet, int) []row {
			return m.problemRows(v.after.Diagnostics)
		}})
	}
	for _, s := range others {
		if s.title == v.lead {
			sheets = slices.Insert(sheets, 0, s)
		} else {
			sheets = append(sheets, s)
		}
	}
	return sheets
}

func (m *Model) tally(panels []preview.Panel) (tally line, changes int) {
	var counts [3]int
	for _, panel := range panels {
		added, removed, altered := panel.Changes()
		counts = [3]int{counts[0] + added, counts[1] + removed, counts[2] + altered}
	}
	for i, change := range []preview.Change{preview.Added, preview.Removed, preview.Altered} {
		if counts[i] > 0 {
			tally = append(tally, gap(1), m.ink.ofChange(change).say(fmt.Sprint(change, counts[i])))
		}
	}
	return tally, counts[0] + counts[1] + counts[2]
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
		if r.Setting != nil && r.Setting.Plumbing && quiet && !m.pane.paths && !m.pane.all && m.pane.filter == "" {
			s.folded++
			continue
		}
		rows = append(rows, row{Row: r, component: c})
	}
	if c == nil {
		return rows
	}
	// What was unset has no setting, but needs a row from which to take that back.
	for _, name := range m.wizard.Unset(c) {
		if name = catalog.FlagName(name); c.Setting(name) == nil {
			unset := row{Row: preview.Row{Name: name}, component: c, unset: true}
			unset.Setting = &defaults.Setting{Flag: name, Source: defaults.FromUser, Reason: "unset, so the program's own default holds"}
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
	s.tally, _ = m.tally(panels)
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
			return []row{{text: line{m.ink.muted.say("Nothing differs.")}}}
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
	tones := map[preview.AddressRole]ink{
		preview.AddressFaint: m.ink.muted, preview.AddressMachines: m.ink.focus, preview.AddressPods: m.ink.value,
		preview.AddressServices: m.ink.yours, preview.AddressReserved: m.ink.muted, preview.AddressWarning: m.ink.caution, preview.AddressError: m.ink.bad,
	}
	var rows []row
	add := func(lines []preview.AddressLine) {
		for _, spans := range lines {
			text := line{gap(0)}
			for _, s := range spans {
				text = append(text, tones[s.Role].say(s.Text))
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
	signs := []span{m.ink.bad.say("✗"), m.ink.caution.say("?"), m.ink.good.say("✓")}
	counts := map[defaults.ControlStatus]int{}
	for _, control := range plan.Controls {
		counts[control.Status]++
	}
	s := &sheet{title: reportSheet}
	for i, status := range statuses {
		s.tally = append(s.tally, gap(1), signs[i].say(fmt.Sprint(signs[i].text, counts[status])))
	}
	s.build = func(*sheet, int) []row {
		var rows []row
		for i, status := range statuses {
			if counts[status] > 0 {
				rows = append(rows, heading(fmt.Sprintf("%d %s", counts[status], status)))
			}
			for _, control := range plan.Controls {
				if control.Status == status {
					text := line{signs[i], m.ink.muted.say(fmt.Sprintf(" %-7s", control.ID)), m.ink.plain.say(control.Flag)}
					if control.Pool != "" {
						text = append(text, m.ink.muted.say(" "+control.Pool))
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
	filter = strings.ToLower(filter)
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
