// Package edges holds kubewiz's bounds and allowed values against the real programs.
// Its tests need the build tag conformance; K8S_MINORS picks the minors.
package edges
