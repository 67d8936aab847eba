// Package termguard keeps bubbletea from asking the terminal for its colours before main runs, which
// swallows type-ahead and stalls every command for five seconds on a terminal that does not answer.
//
// Go initialises packages in the order of their import paths as soon as their imports are ready. This
// one imports only os, so it runs before bubbletea, which waits for github.com/muesli/termenv.
package termguard

import "os"

var term, hasTerm = os.LookupEnv("TERM")

// A dumb terminal is never queried.
func init() { _ = os.Setenv("TERM", "dumb") } //nolint:gochecknoinits // Running before main is this package's job.

// Restore gives TERM its value back. It must be called before anything looks at the terminal.
func Restore() {
	if hasTerm {
		_ = os.Setenv("TERM", term)
	} else {
		_ = os.Unsetenv("TERM")
	}
}
