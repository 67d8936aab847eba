package model

// Diagnostic is one finding about a profile.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	Code     Code     `json:"code"`
	// Field is the path of the profile field to look at.
	Field   string `json:"field"`
	Message string `json:"message"`
	Fix     string `json:"fix"`
	// Suggestion is a value for Field that fixes it, as --set would take it.
	Suggestion string `json:"suggestion,omitempty"`
	// Subject is the flag, field, gate, controller, admission plugin or API version that is missing or refused, if any.
	Subject string `json:"-"`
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
