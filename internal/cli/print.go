package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/preview"
)

// printDiagnostics prints each as "file:line: severity: field: message [code]", with its fix below.
func printDiagnostics(w io.Writer, diagnostics []defaults.Diagnostic) {
	var text strings.Builder
	for _, d := range diagnostics {
		var parts []string
		switch {
		case d.File != "" && d.Line > 0:
			parts = append(parts, d.File+":"+strconv.Itoa(d.Line))
		case d.File != "":
			parts = append(parts, d.File)
		}
		parts = append(parts, string(d.Severity))
		if d.Field != "" {
			parts = append(parts, d.Field)
		}
		text.WriteString(preview.Safe(strings.Join(append(parts, d.Message), ": ")) + " [" + string(d.Code) + "]\n")
		if d.Fix != "" {
			text.WriteString("  fix: " + preview.Safe(d.Fix) + "\n")
		}
	}
	_, _ = io.WriteString(w, text.String()) // The exit status tells of errors even where they cannot be printed.
}

// printJSON prints an indented value, with < and & left readable.
func printJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// safeLines is preview.Safe for text of several lines.
func safeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = preview.Safe(line)
	}
	return strings.Join(lines, "\n")
}

// textDiff gives a unified diff of a file, safe to print, or "" if nothing differs. Nil stands for no file.
func textDiff(name string, before, after []byte) string {
	beforeName, afterName := name, name
	if before == nil {
		beforeName = "/dev/null"
	}
	if after == nil {
		afterName = "/dev/null"
	}
	_, hunks, _ := strings.Cut(string(diff.Diff(beforeName, before, afterName, after)), "\n")
	return safeLines(hunks)
}

// printFindings is printDiagnostics for existing files beside profiles. Those have no such field as
// components.kubelet.flags[max-pods], so it is left out where the message names the flag anyway.
func printFindings(w io.Writer, diagnostics []defaults.Diagnostic, profiles []importer.Input) {
	isProfile := map[string]bool{}
	for _, in := range profiles {
		isProfile[in.Path] = true
	}
	diagnostics = slices.Clone(diagnostics)
	for i, d := range diagnostics {
		name, isItem := strings.CutSuffix(d.Field[strings.LastIndex(d.Field, "[")+1:], "]")
		if isItem && d.Line > 0 && !isProfile[d.File] && strings.Contains(d.Message, name) {
			diagnostics[i].Field = ""
		}
	}
	printDiagnostics(w, diagnostics)
}

func tally(diagnostics []defaults.Diagnostic) string {
	return counted(importer.Count(diagnostics, defaults.Error), "error") + ", " + counted(importer.Count(diagnostics, defaults.Warning), "warning")
}

func counted(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}

// controlsText gives a table of benchmark controls, under a count of each state.
func controlsText(controls []defaults.Control) string {
	count := map[defaults.ControlStatus]int{}
	for _, control := range controls {
		count[control.Status]++
	}
	var text strings.Builder
	fmt.Fprintf(&text, "CIS controls on flags: %d met, %d unmet, %d manual. This is no statement of compliance.\n",
		count[defaults.Met], count[defaults.Unmet], count[defaults.Manual])
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, control := range controls {
		where := strings.TrimSuffix(string(control.Component)+"@"+control.Pool, "@")
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", control.ID, control.Status, preview.Safe(where), preview.Safe(control.Detail))
	}
	_ = table.Flush() // A strings.Builder never fails.
	return text.String()
}
