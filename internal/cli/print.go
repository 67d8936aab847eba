package cli

import (
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/kubewiz/kubewiz/defaults"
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
