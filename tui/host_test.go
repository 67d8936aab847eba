package tui

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// draftingHost is memoryHost as a Drafter, which kubewiz's own host is. If made is set, it counts the parts asked for, by file.
type draftingHost struct {
	memoryHost
	made map[string]int
}

func (h draftingHost) DraftFiles(plan *defaults.Plan) ([]defaults.Draft, error) {
	drafts, err := format.Drafts(plan)
	for _, draft := range drafts {
		h.watch(draft)
	}
	return drafts, err
}

func (h draftingHost) DraftProfile(p defaults.Profile) (string, defaults.Draft, error) {
	draft := draftNamed(p.Name+".yaml", func() ([]byte, error) { return profile.Encode(p) })
	h.watch(draft)
	return "out", draft, nil
}

func draftNamed(path string, parts ...func() ([]byte, error)) defaults.Draft {
	return defaults.Draft{Path: path, Parts: parts}
}

func (h draftingHost) watch(draft defaults.Draft) {
	var counting sync.Mutex
	for i, part := range draft.Parts {
		if h.made != nil {
			draft.Parts[i] = func() ([]byte, error) {
				counting.Lock()
				h.made[draft.Path]++
				counting.Unlock()
				return part()
			}
		}
	}
}

func manyPools(target defaults.Target, pools int) *defaults.Profile {
	answers := &defaults.Profile{Target: target, Cloud: defaults.Cloud{Provider: defaults.AWS}}
	for i := range pools {
		answers.Pools = append(answers.Pools, defaults.Pool{
			Name: fmt.Sprint("pool-", i), MachineType: "m6i.large", Labels: map[string]string{"team": fmt.Sprint("t", i)},
			Kubelet: defaults.Overrides{Flags: map[string]defaults.FlagValue{"max-pods": {fmt.Sprint(20 + i)}}},
		})
	}
	return answers
}

func TestOnlyTheFilesInViewAreMade(t *testing.T) {
	host := draftingHost{made: map[string]int{}}
	press(open(host, manyPools(defaults.Kubeadm, 3), 120, 40), "alt+8 down down")
	if made := slices.Sorted(maps.Keys(host.made)); !slices.Equal(made, []string{"join-pool-0.yaml", "kubeadm.yaml"}) {
		t.Errorf("made %v", made)
	}
}

func TestALongFileIsMadeAsItIsRead(t *testing.T) {
	host := draftingHost{made: map[string]int{}}
	m := open(host, manyPools(defaults.KopsTarget, 60), 120, 40)
	if press(m, "alt+8 down"); host.made["cluster.yaml"] > 10 || !regexp.MustCompile(`↓ \d+\+`).MatchString(screenOf(m)) {
		t.Errorf("%d parts were made for\n%s", host.made["cluster.yaml"], screenOf(m))
	}
	for _, keys := range []string{"end", strings.Repeat("pgdown ", 60), "t59"} {
		m := open(draftingHost{}, manyPools(defaults.KopsTarget, 60), 120, 40)
		if press(m, "alt+8 down ctrl+p "+keys); !strings.Contains(screenOf(m), "team: t59") {
			t.Errorf("%.20s does not reach the last pool:\n%s", keys, screenOf(m))
		}
	}
}

func TestDraftsShowAsFilesDo(t *testing.T) {
	answers := manyPools(defaults.Kubeadm, 2)
	drafted, made := open(draftingHost{}, answers, 120, 40), open(memoryHost{}, answers, 120, 40)
	for key := range strings.FieldsSeq("alt+7 ctrl+k yaml enter space right right alt+3 down alt+8 down down down end ctrl+p kubelet right") {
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
	return "out", draftNamed("lab.yaml", func() ([]byte, error) { return nil, errors.New("its layout is odd") }), nil
}

func TestADraftThatFailsSaysWhy(t *testing.T) {
	m := open(unsavableHost{}, &defaults.Profile{Name: "lab"}, 120, 40)
	if press(m, "alt+8 end"); !strings.Contains(screenOf(m), "✗ its layout is odd") {
		t.Error(screenOf(m))
	}
}
