package model

// The codes of diagnostics about what only Talos needs.
const (
	// CodeTalosRefuses: Talos keeps this flag or field to itself, and refuses a machine configuration that sets it.
	CodeTalosRefuses Code = "talos-refuses"
	// CodeTalosFile: A flag names a file or folder that a Talos node does not have there.
	CodeTalosFile Code = "talos-file"
)
