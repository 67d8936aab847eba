package profile

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func TestAnEditWritesOutOnlyTheAnchorsThatItTouches(t *testing.T) {
	const text = `x-kubelet: &k {flags: {max-pods: 50}}
name: shop
pools:
- name: a
  labels: &labels {team: shop, tier: web}
  kubelet: *k
- name: b
  labels:
    <<: *labels
    disk: ssd
  kubelet: *k
`
	for edited, other := range []int{1, 0} {
		d := Parse("p.yaml", []byte(text))
		p := d.Profile.Clone()
		delete(p.Pools[edited].Labels, "tier")
		saved, err := d.Encode(p)
		testkit.Must(t, err)
		pools := Parse("p.yaml", saved).Profile.Pools
		if strings.Count(string(saved), "kubelet: *k") != 2 || pools[edited].Labels["tier"] != "" || pools[other].Labels["tier"] != "web" {
			t.Errorf("after an edit to pool %d:\n%s", edited, saved)
		}
	}
}
