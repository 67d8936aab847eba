// Package conformance puts the files that kubewiz writes before the real Kubernetes programs.
// It has tests only, which carry the build tag conformance. docs/conformance.md says what they prove.
package conformance
