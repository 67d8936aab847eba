package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
)

var (
	githubLevels   = map[defaults.Severity]string{defaults.Error: "error", defaults.Warning: "warning", defaults.Note: "notice"}
	githubMessage  = strings.NewReplacer("%", "%25", "\n", "%0A")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub prints each finding as a workflow command, of which GitHub Actions makes an annotation.
func GitHub(w io.Writer, diagnostics []defaults.Diagnostic) error {
	var text strings.Builder
	for _, d := range diagnostics {
		properties := "title=kubewiz " + string(d.Code)
		if d.Line > 0 {
			properties = fmt.Sprintf("file=%s,line=%d,%s", githubProperty.Replace(preview.Safe(repositoryPath(d.File))), d.Line, properties)
		}
		fmt.Fprintf(&text, "::%s %s::%s\n", githubLevels[d.Severity], properties, githubMessage.Replace(wholeMessage(d)))
	}
	_, err := io.WriteString(w, text.String())
	return err
}

// wholeMessage is all that a finding says but its line: its field and message, and its fix on a second line.
func wholeMessage(d defaults.Diagnostic) string {
	message := strings.TrimPrefix(d.Field+": "+d.Message, ": ")
	if d.File != "" && d.Line == 0 {
		message = d.File + ": " + message
	}
	if d.Fix != "" {
		return preview.Safe(message) + "\nFix: " + preview.Safe(d.Fix)
	}
	return preview.Safe(message)
}

// repositoryPath gives a file as CI services want it: with slashes and, if it lies below the working folder, relative to that.
func repositoryPath(file string) string {
	if here, err := os.Getwd(); err == nil && filepath.IsAbs(file) {
		if relative, err := filepath.Rel(here, file); err == nil && filepath.IsLocal(relative) {
			file = relative
		}
	}
	return filepath.ToSlash(filepath.Clean(file))
}
