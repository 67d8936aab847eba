//go:build conformance

package edges

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// firstMinor is the oldest whose bounds are held against its programs.
const firstMinor = 29

func TestEdges(t *testing.T) {
	testkit.EachRelease(t, firstMinor, func(t *testing.T, release programs.Release) {
		for _, s := range setups {
			t.Run(strings.TrimRight(string(s.component)+"-"+s.prefix, "-."), func(t *testing.T) {
				t.Parallel()
				compare(t, bench{s, release})
			})
		}
	})
}

func compare(t *testing.T, b bench) {
	if b.flags["proxy-mode"] == "nftables" && b.release.Minor < 31 {
		t.Skip("skipped: the nftables mode is behind a gate")
	}
	if verdict := b.try(t); !verdict.Accepted || !b.accepts() {
		t.Fatalf("the setup itself is refused: %s%v", verdict.Reason, b.resolve().Diagnostics)
	}
	accepted, refused := b.edges()
	runs := b.pack(accepted)
	for _, run := range runs {
		for _, r := range b.refusals(t, run) {
			t.Errorf("kubewiz passes %v, which the program refuses: %s", r.edges, r.reason)
		}
	}
	listed := 0
	for _, e := range refused {
		if isDeliberate(e) {
			listed++
		} else if b.try(t, e).Accepted {
			t.Errorf("kubewiz refuses %v, which the program takes, and stricter does not list it", e)
		}
	}
	t.Logf("%d values accepted, in %d runs; %d refused by both; %d refused on purpose", len(accepted), len(runs), len(refused)-listed, listed)
}

// edges sorts the values of the bench's subjects by kubewiz's answer.
func (b bench) edges() (accepted, refused []edge) {
	spelt := map[string]bool{word: true}
	for _, s := range subjectsOf(catalog.For(string(b.component), b.release.Minor)) {
		if !b.takes(s.name) {
			continue
		}
		accepts := func(value string) bool { return b.accepts(edge{s, value}) }
		values := s.values(b.release.Minor, accepts)
		if b.prefix == "" && !spelt[s.kind] && (s.kind == "Level" || accepts(s.spell(1)) && accepts(s.spell(reach))) {
			spelt[s.kind] = true
			values = append(values, oddSpellings...)
		}
		for _, value := range values {
			switch e := (edge{s, value}); {
			case s.name == "cloud-provider" && value == "nonsense" && b.release.Minor < 31: // it would be looked up among the clouds
			case accepts(value):
				accepted = append(accepted, e)
			default:
				refused = append(refused, e)
			}
		}
	}
	return accepted, refused
}

// TestARefusalIsFound slips a value past kubewiz, among good ones, and expects the program to point at it.
func TestARefusalIsFound(t *testing.T) {
	testkit.EachRelease(t, firstMinor, func(t *testing.T, release programs.Release) {
		b := bench{setup{component: defaults.Kubelet}, release}
		number := func(name, value string) edge { return edge{subject{name: name, kind: "int32"}, value} }
		bad := number("oom-score-adj", "1001")
		found := b.refusals(t, []edge{number("max-pods", "1"), bad, number("event-qps", "0")})
		if len(found) != 1 || !slices.Equal(found[0].edges, []edge{bad}) {
			t.Errorf("found %v, want only %v", found, bad)
		}
		if isDeliberate(bad) || b.accepts(bad) {
			t.Errorf("%v is not among the values that both must refuse", bad)
		}
	})
}
