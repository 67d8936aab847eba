package main

import (
	"errors"
	"slices"
	"testing"
)

func TestLimits(t *testing.T) {
	const known = `"z.big": {ENILimit: 8, IPv4Limit: 30, Other: 1}, "a.small": {
		ENILimit:  2,
		IPv4Limit: 4,
	},`
	if rows, err := limits(known); err != nil || !slices.Equal(rows, []string{"a.small 2 4", "z.big 8 30"}) {
		t.Errorf("got %q, %v", rows, err)
	}
	for _, source := range []string{"", known + `"b.new": {IPv4Limit: 4, ENILimit: 2},`} {
		if _, err := limits(source); !errors.Is(err, errNewForm) {
			t.Errorf("limits(%q) gives %v", source, err)
		}
	}
}
