package defaults

import "slices"

// Diagnostic is one finding about a profile.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	// Field is the path of the profile field to look at.
	Field   string `json:"field"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Suggestion is a value for Field that mends it, as --set would take it.
	Suggestion string `json:"suggestion,omitempty"`
	// File and Line are left to whoever read the profile.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
}

// Severity says whether a diagnostic blocks writing: only an error does.
type Severity string

// The severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Note    Severity = "note"
)

// Code is the stable name of a kind of diagnostic. Each is a constant whose comment goes into the manual.
type Code string

// report gathers diagnostics. One that several pools would repeat is kept once.
type report struct {
	diagnostics []Diagnostic
	seen        map[Diagnostic]bool
}

func (r *report) add(d Diagnostic) {
	if r.seen[d] {
		return
	}
	if r.seen == nil {
		r.seen = map[Diagnostic]bool{}
	}
	r.seen[d] = true
	r.diagnostics = append(r.diagnostics, d)
}

func (r *report) fail(code Code, field, message, fix string) {
	r.add(Diagnostic{Severity: Error, Code: code, Field: field, Message: message, Fix: fix})
}

func (r *report) warn(code Code, field, message, fix string) {
	r.add(Diagnostic{Severity: Warning, Code: code, Field: field, Message: message, Fix: fix})
}

func (r *report) note(code Code, field, message, fix string) {
	r.add(Diagnostic{Severity: Note, Code: code, Field: field, Message: message, Fix: fix})
}

// bySeverity lists errors, then warnings, then notes, each in the order found. It is never nil.
func (r *report) bySeverity() []Diagnostic {
	order := []Severity{Error, Warning, Note}
	sorted := append([]Diagnostic{}, r.diagnostics...)
	slices.SortStableFunc(sorted, func(a, b Diagnostic) int { return slices.Index(order, a.Severity) - slices.Index(order, b.Severity) })
	return sorted
}
