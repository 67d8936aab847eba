// Package report prints what the commands, line mode and the wizard's host all tell the user, safely for a terminal.
package report

import (
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
)

// Diagnostics prints each as "file:line: severity: field: message [code]", with its fix below.
func Diagnostics(w io.Writer, diagnostics []defaults.Diagnostic) {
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

// SafeLines is preview.Safe for text of several lines.
func SafeLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = preview.Safe(line)
	}
	return strings.Join(lines, "\n")
}

// ControlsText gives a table of benchmark controls, under a count of each state.
func ControlsText(controls []defaults.Control) string {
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
