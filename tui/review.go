package tui

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/wizard"
)

// review is the last step: what would be written, and what stands in its way.
type review struct {
	cursor, top int
	// chosenFolder is the output folder, if the user changed it.
	chosenFolder string

	// The rest is of the plan named here.
	plan     *defaults.Plan
	folder   string
	files    []defaults.Draft
	problems []defaults.Diagnostic
}

// reviewed gives the files of the present answers, the profile last. With errors there are none.
func (m *Model) reviewed() *review {
	r, plan := &m.review, m.wizard.Plan()
	if r.plan == plan {
		return r
	}
	folder, saved, err := m.drafter().DraftProfile(m.wizard.Profile())
	var files []defaults.Draft
	if err == nil && !plan.HasErrors() {
		files, err = m.drafter().DraftFiles(plan)
	}
	r.plan, r.folder, r.files, r.cursor = plan, folder, nil, 0
	// Saving pins the cluster's patch.
	r.problems = wizard.Problems(plan, func(d defaults.Diagnostic) bool {
		return d.Code != "unpinned-version" || d.Field != "kubernetesVersion"
	})
	if err != nil {
		r.problems = slices.Insert(r.problems, 0, defaults.Diagnostic{Severity: defaults.Error, Message: err.Error()})
	} else if !plan.HasErrors() {
		r.files = append(files, saved)
	}
	return r
}

func (m *Model) blocked() bool { return len(m.reviewed().files) == 0 }

func (m *Model) folder() string { return cmp.Or(m.review.chosenFolder, m.reviewed().folder) }

// highlightedProblem is nil while the cursor is on a file.
func (m *Model) highlightedProblem() *defaults.Diagnostic {
	r := m.reviewed()
	if r.cursor < len(r.files) {
		return nil
	}
	return &r.problems[r.cursor-len(r.files)]
}

func (m *Model) onProblem() bool { return m.highlightedProblem() != nil }

func (m *Model) onWarning() bool { return m.onProblem() && !m.blocked() }

func (m *Model) moveInReview(by int) {
	r := m.reviewed()
	if r.cursor = clamp(r.cursor+by, 0, len(r.files)+len(r.problems)-1); !m.onProblem() && m.showsFiles() {
		m.pane.at = r.cursor
	}
}

func (m *Model) gotoProblem(string) {
	if d := m.highlightedProblem(); d.Field != "" {
		m.jump(d.Field)
	}
}

func (m *Model) askFolder(string) {
	p := &prompt{label: "Output folder", input: newInput(m.folder()), about: "It is made if it does not exist.", typed: func() {}}
	p.accept = func() bool {
		m.review.chosenFolder = strings.TrimSpace(p.input.Value())
		return true
	}
	m.prompt = p
}

func (m *Model) write(string) { m.writeFiles(false) }

func (m *Model) writeFiles(overwrite bool) {
	inTheWay, err := m.host.Write(m.wizard.Profile(), m.folder(), overwrite)
	switch {
	case err != nil:
		m.object("Not written: " + err.Error() + ". Your answers are kept: enter tries again, and o changes the folder.")
	case len(inTheWay) > 0:
		list := strings.Join(inTheWay, ", ")
		m.openMenu(&menu{
			title: "Overwrite?", intro: fmt.Sprintf("This would replace %d edited or unrelated %s: %s", len(inTheWay), plural(len(inTheWay), "file"), list),
			items: []item{
				{label: "No, go back", about: "Nothing is written.", choose: func() { m.tell("Nothing was written. o changes the folder, and step 1 the name.") }},
				{label: "Yes, overwrite", about: "What is lost: " + list, choose: func() { m.writeFiles(true) }},
			},
		})
	default:
		m.end(Written)
	}
}

func (m *Model) reviewBox(width, height int) []line {
	r, inner := m.reviewed(), width-3
	var head []line
	if height >= 14 {
		head = append(head, nil)
	}
	if m.blocked() {
		head = append(head, m.paragraph(m.ink.bad, "", "Mend the errors, and the files can be written.", inner)...)
	} else {
		count := len(r.files) - 1
		head = append(head, line{gap(margin), m.ink.accent.say("enter"), m.ink.plain.say(fmt.Sprintf(" writes %d %s to", count, plural(count, "file")))})
		head = append(head, atMost(m.paragraph(m.ink.value, "", path.Clean(m.folder())+"/", inner), 2, inner)...)
	}
	if height >= 14 {
		head = append(head, nil)
	}
	list := m.reviewList(inner, height-2-len(head))
	f := m.frame(m.scope() == inReview, "Review")
	for _, severity := range []defaults.Severity{defaults.Error, defaults.Warning, defaults.Note} {
		if count := len(slices.DeleteFunc(slices.Clone(r.problems), func(d defaults.Diagnostic) bool { return d.Severity != severity })); count > 0 {
			tone, _ := m.ink.ofSeverity(severity)
			f.bottomRight = append(f.bottomRight, gap(min(len(f.bottomRight), 2)), tone.say(fmt.Sprintf("%d %s", count, plural(count, string(severity)))))
		}
	}
	return f.box(append(head, list...), width, height)
}

// reviewList gives the files, then the problems on up to three lines each.
func (m *Model) reviewList(width, room int) []line {
	r := m.reviewed()
	var lines []line
	first, last := 0, 0
	add := func(i int, entry ...line) {
		if i == r.cursor {
			first, last = len(lines), len(lines)+len(entry)-1
		}
		for j, l := range entry {
			lines = append(lines, m.listLine(l, i == r.cursor && j == 0, width))
		}
	}
	shownFolder := ""
	for i, file := range r.files {
		folder, rest, nested := strings.Cut(file.Path, "/")
		switch {
		case i == len(r.files)-1:
			add(i, line{m.ink.muted.say("and saves "), m.ink.plain.say("the profile")})
		case !nested:
			add(i, line{m.ink.plain.say(file.Path)})
		default:
			if folder != shownFolder {
				lines, shownFolder = append(lines, line{gap(margin), m.ink.muted.say(folder + "/")}), folder
			}
			add(i, line{gap(1), m.ink.plain.say(shortened(rest, width-margin-1))})
		}
	}
	for i, d := range r.problems {
		if len(lines) > 0 {
			lines = append(lines, nil)
		}
		add(len(r.files)+i, atMost(m.diagnosticLine(d).wrap(width-margin, 2), 3, width-margin)...)
	}
	r.top = window(window(r.top, last, len(lines), room), first, len(lines), room)
	return lines[min(r.top, len(lines)):]
}

// shortened drops a path's first folders until it fits, but keeps the last, which tells one config.yaml from another.
func shortened(file string, width int) string {
	for lost := ""; strings.Count(file, "/") > 1; lost = "…/" {
		if cells(lost+file) <= width {
			return lost + file
		}
		_, file, _ = strings.Cut(file, "/")
	}
	return file
}

func (m *Model) reviewDetail() []line {
	r := m.reviewed()
	switch {
	case m.onProblem():
		return m.problemDetail(*m.highlightedProblem())
	case r.cursor == len(r.files)-1:
		return []line{{m.ink.title.say(r.files[r.cursor].Path)}, {m.ink.plain.say("Your answers. kubewiz replay writes the same files from them, asking nothing.")}}
	}
	about := "y shows the text that will be written."
	if m.showsFiles() {
		about = "The very text that will be written. p scrolls, + zooms, y shows the flags."
	}
	return []line{{m.ink.title.say(path.Join(m.folder(), r.files[r.cursor].Path))}, {m.ink.plain.say(about)}}
}
