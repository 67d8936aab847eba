package tui

import (
	"bytes"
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
		sheets[i] = &sheet{title: file.Path, build: func(*sheet, int) []row { return m.fileRows(file) }}
	}
	return sheets
}

func (m *Model) fileRows(file defaults.Draft) []row {
	content, err := file.Content()
	if err != nil {
		return m.problemRows([]defaults.Diagnostic{{Severity: defaults.Error, Message: err.Error()}})
	}
	rows := make([]row, 0, bytes.Count(content, []byte("\n")))
	for text := range strings.Lines(string(content)) {
		rows = append(rows, row{text: m.yamlLine(strings.TrimSuffix(text, "\n")), about: file.Path + ", line " + strconv.Itoa(len(rows)+1)})
	}
	return rows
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
