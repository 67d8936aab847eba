// Package diag counts and orders diagnostics.
package diag

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// Count returns how many of the diagnostics have that severity.
func Count(diagnostics []defaults.Diagnostic, severity defaults.Severity) int {
	count := 0
	for _, d := range diagnostics {
		if d.Severity == severity {
			count++
		}
	}
	return count
}

// HasErrors reports whether any of the diagnostics is an error.
func HasErrors(diagnostics []defaults.Diagnostic) bool { return Count(diagnostics, defaults.Error) > 0 }

// Sorted orders diagnostics by file and line, and keeps one of those that say the same there.
func Sorted(diagnostics []defaults.Diagnostic) []defaults.Diagnostic {
	order := func(a, b defaults.Diagnostic) int {
		return cmp.Or(strings.Compare(a.File, b.File), a.Line-b.Line, strings.Compare(a.Message, b.Message))
	}
	slices.SortStableFunc(diagnostics, order)
	return slices.CompactFunc(diagnostics, func(a, b defaults.Diagnostic) bool { return order(a, b) == 0 })
}
