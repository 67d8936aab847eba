package defaults

import "slices"

// report gathers diagnostics. One that several pools would repeat is kept once.
type report struct {
	diagnostics []Diagnostic
	seen        map[Diagnostic]bool
}

// add keeps a diagnostic, unless it has it already.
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

// fail adds an error.
func (r *report) fail(code Code, field, message, fix string) {
	r.add(Diagnostic{Severity: Error, Code: code, Field: field, Message: message, Fix: fix})
}

// warn adds a warning.
func (r *report) warn(code Code, field, message, fix string) {
	r.add(Diagnostic{Severity: Warning, Code: code, Field: field, Message: message, Fix: fix})
}

// note adds a note.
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
