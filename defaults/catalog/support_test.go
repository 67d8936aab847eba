package catalog

import (
	"strings"
	"testing"
)

func TestTheThreeNewestMinorsHaveAnEndOfSupport(t *testing.T) {
	for minor := Newest() - 2; minor <= Newest(); minor++ {
		if got := Support(minor); !strings.HasPrefix(got, "until ") {
			t.Errorf("1.%d: %q; add its date to supportEnds", minor, got)
		}
	}
	if got := Support(34) + ", " + Support(30); got != "ended 2026-10-27, unsupported" {
		t.Error(got)
	}
}
