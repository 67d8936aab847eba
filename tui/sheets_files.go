package tui

import (
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/wizard"
)

// fileSheets shows the files of a plan, and the profile unless an answer is only being tried.
func (m *Model) fileSheets(plan *defaults.Plan) []*sheet {
	// Whatever keeps a plan from having files is shown beside its field, or on Review.
	var files []defaults.Draft
	switch {
	case plan != m.wizard.Plan():
		files, _ = m.drafter.DraftFiles(plan)
	case m.wizard.Step() == wizard.Review:
		files = m.reviewed().files
	default:
		_, files, _ = m.draft(m.wizard.Profile(), plan)
	}
	if len(files) == 0 {
		return []*sheet{{title: "YAML", build: func(*sheet, int) []row {
			errors := wizard.Problems(plan, func(d defaults.Diagnostic) bool { return d.Severity == defaults.Error })
			return append([]row{heading("There are no files while errors remain.")}, m.problemRows(errors)...)
		}}}
	}
	sheets := make([]*sheet, len(files))
	for i, file := range files {
		sheets[i] = &sheet{title: file.Path, build: func(s *sheet, _ int) []row {
			s.unmade = file.Parts
			return nil
		}}
	}
	return sheets
}

// makeRows adds parts of a sheet's file until it has that many rows, or all.
func (m *Model) makeRows(s *sheet, count int) {
	for ; len(s.unmade) > 0 && len(s.rows) < count; s.unmade = s.unmade[1:] {
		lines, err := s.unmade[0]()
		if err != nil {
			s.rows = append(s.rows, m.problemRows([]defaults.Diagnostic{{Severity: defaults.Error, Message: err.Error()}})...)
		}
		for text := range strings.Lines(string(lines)) {
			s.rows = append(s.rows, row{text: m.yamlLine(strings.TrimSuffix(text, "\n")), about: s.title + ", line " + strconv.Itoa(len(s.rows)+1)})
		}
	}
}

func (m *Model) yamlLine(text string) line {
	body := strings.TrimLeft(text, " ")
	indent := gap(len(text) - len(body))
	key, value, isPair := strings.Cut(body, ": ")
	switch {
	case strings.HasPrefix(body, "#") || body == "---":
		return line{indent, m.ink.muted.say(body)}
	case isPair:
		return line{indent, m.ink.plain.say(key + ": "), m.ink.value.say(value)}
	case strings.HasSuffix(body, ":"):
		return line{indent, m.ink.plain.say(body)}
	}
	return line{indent, m.ink.value.say(body)}
}
