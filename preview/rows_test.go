package preview

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
)

func kubeletWith(pool string, pairs ...string) defaults.Component {
	c := defaults.Component{Name: defaults.Kubelet, Pool: pool}
	for i := 0; i < len(pairs); i += 2 {
		c.Settings = append(c.Settings, defaults.Setting{Flag: pairs[i], Value: pairs[i+1], Via: defaults.ViaFlag, Source: defaults.FromUser, Reason: "asked for"})
	}
	return c
}

func TestDiffTextGoesByPoolAndByItem(t *testing.T) {
	before := &defaults.Plan{
		Components: []defaults.Component{
			kubeletWith("a", "feature-gates", "A=true,B=true,C=true", "max-pods", "110", "node-labels", "x=1,y=2", "v", "2"),
			kubeletWith("old", "v", "2"),
		},
		Resources: []defaults.Resource{{Kind: "pool", Name: "a", Tags: map[string]string{"Team": "web", "Kept": "yes"}}},
	}
	after := &defaults.Plan{
		Components: []defaults.Component{
			kubeletWith("a", "address", "", "feature-gates", "A=true,B=false,D=true", "max-pods", "50", "node-labels", "y=2,x=1"),
			kubeletWith("new", "v", "2"),
		},
		Resources: []defaults.Resource{{Kind: "pool", Name: "a", Tags: map[string]string{"Team": "ml", "Kept": "yes"}}},
	}
	want := `kubelet (a)
  + address: ""
  ~ feature-gates
      ~ B: true -> false
      + D: true
      - C: true
  ~ max-pods: 110 -> 50
  - v: 2

kubelet (new), added
  + v: 2

kubelet (old), removed
  - v: 2

cloud resources
  ~ pool a
      ~ Team: web -> ml
`
	if got := DiffText(before, after); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
	if got := DiffText(after, after); got != "" {
		t.Errorf("a plan differs from itself:\n%s", got)
	}
	if added, removed, altered := Panels(before, after)[0].Changes(); added != 2 || removed != 2 || altered != 2 {
		t.Errorf("changes are +%d -%d ~%d, want two of each", added, removed, altered)
	}
}

func TestUsersTextCannotDriveTheTerminal(t *testing.T) {
	plan := &defaults.Plan{Name: "a\x1b[2J", Components: []defaults.Component{kubeletWith("p\u202e", "x", "one\ntwo\u009b東京")}}
	for _, text := range []string{Text(plan), DiffText(&defaults.Plan{}, plan)} {
		if strings.ContainsAny(text, "\x1b\u202e\u009b") || !strings.Contains(text, `one\ntwo\u009b東京`) {
			t.Errorf("not made safe: %q", text)
		}
	}
}
