package catalog

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryRecentFlagHasASummary(t *testing.T) {
	for _, component := range components {
		for minor := 31; minor <= Newest(); minor++ {
			for _, flag := range For(component, minor).Flags {
				if Summary(component, flag.Name) == "" {
					t.Errorf("%s 1.%d: %s has no line in prose/summaries.tsv", component, minor, flag.Name)
				}
			}
		}
	}
}

func TestEveryRemovalHasAdvice(t *testing.T) {
	for _, component := range components {
		for minor := 24; minor <= Newest(); minor++ {
			for _, kind := range []Kind{FlagKind, GateKind, PluginKind} {
				kept := For(component, minor).Names(kind)
				for _, name := range For(component, minor-1).Names(kind) {
					if !slices.Contains(kept, name) && Advice(component, kind, name) == "" {
						t.Errorf("%s 1.%d: %s %s has no line in prose/removals.tsv", component, minor, kind, name)
					}
				}
			}
		}
	}
}

func TestProseNamesExist(t *testing.T) {
	exists := func(kind Kind, key string) bool {
		among := components
		if component, name, found := strings.Cut(key, "/"); found {
			among, key = []string{component}, name
		}
		return slices.ContainsFunc(among, func(component string) bool {
			_, known := History(component, kind, key)
			return known
		})
	}
	for key := range summaries() {
		if !exists(FlagKind, key) {
			t.Errorf("a summary is for %s, which no version has", key)
		}
	}
	for key, removal := range removals() {
		if !exists(key.kind, key.name) || !slices.Contains([]Fate{Graduated, Dropped, Replaced}, removal.fate) {
			t.Errorf("advice is for %s %s, with the fate %q: one of them is unknown", key.kind, key.name, removal.fate)
		}
	}
}

func TestFatesOfGatesDiffer(t *testing.T) {
	for gate, want := range map[string]removal{
		"EphemeralContainers":       {Graduated, "always on"},
		"NetworkPolicyStatus":       {Dropped, "given up"},
		"CSIMigrationAWS":           {Replaced, "EBS CSI driver"},
		"InTreePluginAWSUnregister": {Replaced, "EBS CSI driver"},
	} {
		if fate, advice := FateOf("kubelet", GateKind, gate), Advice("kubelet", GateKind, gate); fate != want.fate || !strings.Contains(advice, want.advice) {
			t.Errorf("%s: %s, %q", gate, fate, advice)
		}
	}
}
