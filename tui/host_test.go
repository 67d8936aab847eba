package tui

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// draftingHost is memoryHost as a Drafter, which kubewiz's own host is. If made is set, it lists the files whose content was asked for.
type draftingHost struct {
	memoryHost
	made *[]string
}

func (h draftingHost) DraftFiles(plan *defaults.Plan) ([]defaults.Draft, error) {
	drafts, err := export.Drafts(plan)
	for i := range drafts {
		drafts[i] = h.watched(drafts[i])
	}
	return drafts, err
}

func (h draftingHost) DraftProfile(p defaults.Profile) (string, defaults.Draft, error) {
	return "out", h.watched(defaults.Draft{Path: p.Name + ".yaml", Content: func() ([]byte, error) { return profile.Encode(p) }}), nil
}

func (h draftingHost) watched(draft defaults.Draft) defaults.Draft {
	if h.made == nil {
		return draft
	}
	return defaults.Draft{Path: draft.Path, Content: func() ([]byte, error) {
		*h.made = append(*h.made, draft.Path)
		return draft.Content()
	}}
}

func TestOnlyTheFileInViewIsMade(t *testing.T) {
	var made []string
	m := open(draftingHost{made: &made}, &defaults.Profile{Name: "lab"}, 120, 40)
	press(m, "alt+8 down")
	if want := []string{"kubeadm.yaml", "join-workers.yaml"}; !slices.Equal(made, want) {
		t.Errorf("made %v, want %v", made, want)
	}
}

func TestDraftsShowAsFilesDo(t *testing.T) {
	answers := &defaults.Profile{Name: "lab", Pools: []defaults.Pool{{Name: "a", Labels: map[string]string{"x": "y"}}}}
	drafted, made := open(draftingHost{}, answers, 120, 40), open(memoryHost{}, answers, 120, 40)
	for key := range strings.FieldsSeq("alt+7 y space ] ] alt+3 down alt+8 down down down G p / kubelet enter ]") {
		press(drafted, key)
		press(made, key)
		if diff := cmp.Diff(screenOf(made), screenOf(drafted)); diff != "" {
			t.Fatalf("after %s: %s", key, diff)
		}
	}
}

// unsavableHost drafts a profile that turns out not to encode.
type unsavableHost struct{ draftingHost }

func (unsavableHost) DraftProfile(defaults.Profile) (string, defaults.Draft, error) {
	return "out", defaults.Draft{Path: "lab.yaml", Content: func() ([]byte, error) { return nil, errors.New("its layout is odd") }}, nil
}

func TestADraftThatFailsSaysWhy(t *testing.T) {
	m := open(unsavableHost{}, &defaults.Profile{Name: "lab"}, 120, 40)
	if press(m, "alt+8 G"); !strings.Contains(screenOf(m), "✗ its layout is odd") {
		t.Error(screenOf(m))
	}
}
