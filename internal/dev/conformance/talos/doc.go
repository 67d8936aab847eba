// Package talos holds the written Talos patches against the real talosctl, and the previewed flags against the real components.
// Its tests need the conformance build tag.
package talos
