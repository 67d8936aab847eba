package report

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
	"github.com/charmbracelet/x/ansi"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/importer/redact"
	"github.com/kubewiz/kubewiz/internal/pattern"
	"github.com/kubewiz/kubewiz/preview"
	"github.com/kubewiz/kubewiz/themes"
)

// Terminal prints findings for a person: by file, each with its line, and a repeated one once.
type Terminal struct {
	Theme themes.Theme
	Width int
	// Sources is nil where the findings' lines may no longer be those of the files.
	Sources *Sources
}

// finding is a diagnostic, and the other places that have the same.
type finding struct {
	defaults.Diagnostic
	others []string
}

// maxOthers is how many more places of a finding are named.
const maxOthers = 5

func place(d defaults.Diagnostic) string {
	if d.Line > 0 {
		return d.File + ":" + strconv.Itoa(d.Line)
	}
	return d.File
}

// fold keeps the first of the diagnostics that say the same, and puts those of a file together.
func fold(diagnostics []defaults.Diagnostic) []finding {
	var findings []finding
	firsts, files := map[defaults.Diagnostic]int{}, map[string]int{}
	for _, d := range diagnostics {
		said := defaults.Diagnostic{Severity: d.Severity, Code: d.Code, Message: d.Message, Fix: d.Fix}
		if d.Code == importer.CodePlaceholder { // Which placeholder it is does not matter.
			said.Message = ""
		}
		if i, repeated := firsts[said]; repeated && d.File != "" {
			findings[i].others = append(findings[i].others, place(d))
			continue
		}
		firsts[said], findings = len(findings), append(findings, finding{Diagnostic: d})
		files[d.File] = cmp.Or(files[d.File], len(findings))
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return files[a.File] - files[b.File] })
	return findings
}

// Print prints the findings. Files come in the order of their first.
func (t Terminal) Print(w io.Writer, diagnostics []defaults.Diagnostic) {
	var text strings.Builder
	file := ""
	for _, f := range fold(diagnostics) {
		if f.File != file && f.File != "" {
			text.WriteString(t.Theme.Accent.Render(preview.Safe(f.File)) + "\n\n")
		}
		file = f.File
		text.WriteString(t.finding(f) + "\n")
	}
	_, _ = io.WriteString(w, text.String()) // The exit status tells of errors even where they cannot be printed.
}

func (t Terminal) finding(f finding) string {
	style := map[defaults.Severity]lipgloss.Style{defaults.Error: t.Theme.Bad, defaults.Warning: t.Theme.Caution, defaults.Note: t.Theme.Muted}[f.Severity]
	message := strings.TrimPrefix(f.Field+": "+f.Message, ": ")
	text := t.wrap("  ", style.Bold(true).Render(fmt.Sprintf("%s[%s]", f.Severity, f.Code))+": "+preview.Safe(message), "    ")
	number := strconv.Itoa(f.Line)
	gutter := "    " + strings.Repeat(" ", len(number))
	if f.Line > 0 {
		text += gutter + t.Theme.Muted.Render("--> "+preview.Safe(place(f.Diagnostic))) + "\n"
	}
	if line, start, end := t.quote(f.Diagnostic, t.Width-len(gutter+" | ")); line != "" {
		text += "    " + t.Theme.Muted.Render(number+" |") + " " + line + "\n"
		text += gutter + t.Theme.Muted.Render(" |") + " " + strings.Repeat(" ", start) + style.Render(strings.Repeat("^", end-start)) + "\n"
	}
	if f.Fix != "" {
		text += t.wrap(gutter+" ", t.Theme.Good.Render("fix:")+" "+preview.Safe(f.Fix), gutter+"      ")
	}
	if others := slices.Compact(f.others); len(others) > 0 {
		list := strings.Join(others[:min(len(others), maxOthers)], "\n")
		if len(others) > maxOthers {
			list += fmt.Sprintf("\nand %d more; --format text lists them all", len(others)-maxOthers)
		}
		text += gutter + " " + t.Theme.Muted.Render("also:") + " " + strings.ReplaceAll(SafeLines(list), "\n", "\n"+gutter+"       ") + "\n"
	}
	return text
}

// wrap breaks text between words, never at the hyphen of a flag.
func (t Terminal) wrap(first, text, indent string) string {
	lines := []string{first}
	for i, word := range strings.Split(text, " ") {
		switch last := &lines[len(lines)-1]; {
		case i == 0:
			*last += word
		case ansi.StringWidth(*last+" "+word) > t.Width:
			lines = append(lines, indent+word)
		default:
			*last += " " + word
		}
	}
	return strings.Join(lines, "\n") + "\n"
}

// quote returns a finding's line, cut to a width, and the columns to mark. A note has none.
func (t Terminal) quote(d defaults.Diagnostic, width int) (line string, start, end int) {
	if t.Sources == nil || d.Severity == defaults.Note {
		return "", 0, 0
	}
	lines := t.Sources.upTo(d)
	if lines == nil {
		return "", 0, 0
	}
	line, _ = redact.Line(lines)
	if line = strings.TrimSpace(preview.Safe(strings.ReplaceAll(line, "\t", " "))); line == "" {
		return "", 0, 0
	}
	from, to := marked(line, d)
	start, end = ansi.StringWidth(line[:from]), ansi.StringWidth(line[:to])
	if cut := min(end-width+1, start-1); cut > 0 {
		line, start, end = ansi.TruncateLeft(line, cut+1, "…"), start-cut, end-cut
	}
	return ansi.Truncate(line, width, "…"), start, max(min(end, width), start+1)
}

var (
	// namedInMessage matches what a message quotes, and the flags, paths, ranges and versions in it.
	namedInMessage = pattern.Lazy(`"([^"]+)"|([\w./:]*[\w][-./:A-Z\d][\w./:-]*\w)`)
	lineValue      = pattern.Lazy(`^(?:- +)?(?:[\w."-]+: +)?([^#\s].*?)(?: +#.*)?$`)
)

// marked finds the place in a line that a finding is about: what it names, or else the line's value.
func marked(line string, d defaults.Diagnostic) (from, to int) {
	names := []string{d.Subject}
	for _, match := range namedInMessage().FindAllStringSubmatch(d.Message, -1) {
		if match[1] != "" {
			names = append(names, match[1])
		}
	}
	setting, _ := model.ParseSettingPath(d.Field)
	names = append(names, setting.Name[strings.LastIndex(setting.Name, ".")+1:])
	for _, match := range namedInMessage().FindAllStringSubmatch(d.Message, -1) {
		names = append(names, match[2])
	}
	for _, name := range names {
		if i := indexOfWord(line, name); i >= 0 {
			return i, i + len(name)
		}
	}
	if at := lineValue().FindStringSubmatchIndex(line); at != nil {
		return at[2], at[3]
	}
	return 0, len(line)
}

// indexOfWord finds a name where it is no part of a longer one, or returns -1.
func indexOfWord(line, name string) int {
	inName := func(c byte) bool { return c == '-' || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z' }
	for from := 0; name != ""; from++ {
		i := strings.Index(line[from:], name)
		if i < 0 {
			break
		}
		from += i
		before, after := strings.TrimSuffix(line[:from], "--"), line[from+len(name):]
		if (before == "" || !inName(before[len(before)-1])) && (after == "" || !inName(after[0])) {
			return from
		}
	}
	return -1
}
