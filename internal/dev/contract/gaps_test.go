package contract

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// promise is one part of the contract.
type promise int

const (
	fieldIsWritten promise = iota
	overrideIsWritten
	importKeepsFiles
	fixIsTrue
	judgedAlike
	fixFitsFile
)

type gap struct {
	broken        promise
	name, targets string
}

// knownGaps are where kubewiz breaks the contract today.
var knownGaps = []gap{}

// breaches say what went wrong on one target, by the name of the case.
type breaches map[string]string

// expect fails on a breach that is not known, and on a known one that is gone.
func (b breaches) expect(t *testing.T, target string, p promise) {
	t.Helper()
	for _, known := range knownGaps {
		if known.broken != p || !slices.Contains(strings.Fields(known.targets), target) {
			continue
		}
		if b[known.name] == "" {
			t.Errorf("%s now holds on %s: take it out of knownGaps", known.name, target)
		}
		delete(b, known.name)
	}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		t.Errorf("%s on %s: %s", name, target, b[name])
	}
}
