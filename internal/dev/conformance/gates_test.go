//go:build conformance

package conformance

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// gateGroups is how many runs share the flips of one direction. Two gates that need each other seldom meet in one.
const gateGroups = 5

// TestEveryGateFlips flips each gate that kubewiz lets a profile flip. The flips share a few runs, and a refused run is halved.
func TestEveryGateFlips(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: the differential run flips some")
	}
	testkit.EachRelease(t, catalog.OldestInDepth, func(t *testing.T, release programs.Release) {
		for _, name := range programs.Components() {
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				flipper := flipper{t, release, defaults.ComponentName(name)}
				groups := make([][]catalog.Gate, 2*gateGroups)
				for i, gate := range catalog.For(name, release.Minor).Gates {
					group := i % gateGroups
					if gate.Default {
						group += gateGroups
					}
					if !gate.Locked && gate.Name != "AllAlpha" && gate.Name != "AllBeta" {
						groups[group] = append(groups[group], gate)
					}
				}
				for _, group := range groups {
					for _, fault := range flipper.refusals(group) {
						t.Error(fault)
					}
				}
			})
		}
	})
}

type flipper struct {
	t         *testing.T
	release   programs.Release
	component defaults.ComponentName
}

func (f flipper) refusals(gates []catalog.Gate) []error {
	p := choice{string(defaults.Plain), string(defaults.Metal), string(defaults.Calico), string(defaults.IPv4)}.profile(f.release)
	flipped := map[string]bool{}
	p.Components.Of(f.component).FeatureGates = flipped
	for _, gate := range gates {
		flipped[gate.Name] = !gate.Default
		if plan := defaults.Resolve(p); plan.HasErrors() {
			delete(flipped, gate.Name)
		}
	}
	err := newCluster(f.t, "gates", f.release, p).componentAccepted(f.t, f.component)
	if err == nil {
		return nil
	}
	if half := len(gates) / 2; half > 0 {
		if found := slices.Concat(f.refusals(gates[:half]), f.refusals(gates[half:])); len(found) > 0 {
			return found
		}
	}
	return []error{fmt.Errorf("flipping %v: %w", slices.Sorted(maps.Keys(flipped)), err)}
}
