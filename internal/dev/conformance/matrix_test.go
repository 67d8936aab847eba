//go:build conformance

package conformance

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// files holds contents by path.
type files = map[string][]byte

// cluster is a profile that resolved without errors, and what was written for it.
type cluster struct {
	name    string
	release programs.Release
	profile defaults.Profile
	plan    *defaults.Plan
	written files
}

func newCluster(t *testing.T, name string, release programs.Release, p defaults.Profile) *cluster {
	t.Helper()
	plan := defaults.Resolve(p)
	c := &cluster{name: name, release: release, profile: p, plan: &plan, written: files{}}
	if plan.HasErrors() {
		t.Errorf("%s is refused: %v", name, plan.Diagnostics[0])
		return c
	}
	rendered, err := format.Render(&plan)
	c.check(t, err)
	for _, file := range rendered {
		c.written[file.Path] = file.Content
	}
	return c
}

// check ends the test on a fault, and shows the profile that replays it.
func (c *cluster) check(t *testing.T, fault error) {
	t.Helper()
	if fault != nil {
		text, err := profile.Encode(c.profile)
		testkit.Must(t, err)
		t.Fatalf("%v\n\nprofile:\n%s", fault, text)
	}
}

// onNode gives the files of a pool's folder by their paths on the node.
func (c *cluster) onNode(pool string) files {
	node := files{}
	for name, content := range c.written {
		if rest, found := strings.CutPrefix(name, pool+"/"); found {
			node["/"+rest] = content
		}
	}
	return node
}

func chosenReleases(t *testing.T) []programs.Release {
	t.Helper()
	releases, err := programs.Chosen()
	testkit.Must(t, err)
	return releases
}

// choice is a target, cloud, plugin and IP family.
type choice [4]string

func (c choice) profile(release programs.Release) defaults.Profile {
	p := defaults.Profile{Name: "prod.example.com", KubernetesVersion: release.String(), Target: defaults.Target(c[0])}
	p.Cloud.Provider = defaults.Provider(c[1])
	p.Networking = defaults.Networking{Plugin: defaults.Plugin(c[2]), IPFamily: defaults.IPFamily(c[3])}
	if harnessOf(p.Target).inCloud {
		describeAccount(&p.Cloud)
	}
	return p
}

// describeAccount gives what kOps cannot do without on each cloud.
func describeAccount(cloud *defaults.Cloud) {
	const id = "00000000-0000-0000-0000-000000000000"
	switch cloud.Provider {
	case defaults.GCE:
		cloud.Project = "example"
	case defaults.Azure:
		cloud.Azure = defaults.AzureAccount{SubscriptionID: id, TenantID: id}
	case defaults.OpenStack:
		cloud.Region, cloud.Zones, cloud.ExternalNetwork = "one", []string{"nova"}, "public"
	}
}

// pairs names each two of its values, and each value alone.
func (c choice) pairs() []string {
	var pairs []string
	for i := range c {
		for j := i; j < len(c) && (j == i || !testing.Short()); j++ {
			pairs = append(pairs, fmt.Sprint(i, c[i], j, c[j]))
		}
	}
	return pairs
}

// allowedChoices lists every combination that kubewiz takes for a release.
func allowedChoices(release programs.Release) []choice {
	var allowed []choice
	for _, target := range targetsOf(release) {
		for _, cloud := range defaults.Metal.Choices() {
			for _, plugin := range defaults.Calico.Choices() {
				for _, family := range defaults.IPv4.Choices() {
					c := choice{string(target), cloud, plugin, family}
					if plan := defaults.Resolve(c.profile(release)); !plan.HasErrors() {
						allowed = append(allowed, c)
					}
				}
			}
		}
	}
	return allowed
}

// pairwise picks choices until each pair of values that any of them has is there. With -short, each value is.
func pairwise(choices []choice) []choice {
	var picked []choice
	covered := map[string]bool{}
	for {
		var best choice
		var gained []string
		for _, c := range choices {
			if fresh := slices.DeleteFunc(c.pairs(), func(pair string) bool { return covered[pair] }); len(fresh) > len(gained) {
				best, gained = c, fresh
			}
		}
		if len(gained) == 0 {
			return picked
		}
		picked = append(picked, best)
		for _, pair := range gained {
			covered[pair] = true
		}
	}
}

// variant is a profile in testdata, for what the four choices do not reach.
type variant struct {
	name    string
	oldest  int
	targets []defaults.Target
}

var selfRun = []defaults.Target{defaults.Kubeadm, defaults.Plain}

// variants run on every target unless they name some.
var variants = []variant{
	{name: "pools", oldest: 18},
	{name: "overrides"},
	{name: "features"},
	{name: "structured", oldest: 25, targets: selfRun},
	{name: "azure-windows", targets: selfRun},
	{name: "external-etcd", targets: selfRun},
	{name: "hosted", targets: selfRun},
}

// loadVariant fills in $VERSION and $OLDER, the release before it that has programs.
func loadVariant(t *testing.T, name string, release programs.Release, target defaults.Target) *cluster {
	t.Helper()
	file := filepath.Join("testdata", name+".yaml")
	text := testkit.Read(t, file)
	all := programs.Releases()
	older := all[max(0, slices.Index(all, release)-1)]
	if oldest, _ := target.Minors(); release.Minor-older.Minor > 2 || older.Minor < oldest || harnessOf(target).inCloud {
		older = release
	}
	document := profile.Parse(file, []byte(strings.NewReplacer("$VERSION", release.String(), "$OLDER", older.String()).Replace(string(text))))
	if len(document.Diagnostics) > 0 {
		t.Fatal(document.Diagnostics)
	}
	document.Profile.Target = target
	return newCluster(t, string(target)+","+name, release, document.Profile)
}

// matrix is every cluster that is checked on a release.
func matrix(t *testing.T, release programs.Release) []*cluster {
	t.Helper()
	var clusters []*cluster
	for _, c := range pairwise(allowedChoices(release)) {
		clusters = append(clusters, newCluster(t, strings.Join(c[:], ","), release, c.profile(release)))
	}
	for _, v := range variants {
		for _, target := range targetsOf(release) {
			if release.Minor >= v.oldest && (v.targets == nil || slices.Contains(v.targets, target)) {
				clusters = append(clusters, loadVariant(t, v.name, release, target))
			}
		}
	}
	slices.SortFunc(clusters, func(a, b *cluster) int { return cmp.Compare(a.name, b.name) })
	return clusters
}

// A fault that made kubewiz refuse a whole cloud or plugin would otherwise only shrink the matrix.
func TestMatrixHasEveryChoice(t *testing.T) {
	testkit.EachRelease(t, oldestBooted, func(t *testing.T, release programs.Release) {
		picked := pairwise(allowedChoices(release))
		var targets []string // The others are in packages of their own.
		for _, h := range harnesses() {
			targets = append(targets, string(h.target))
		}
		for i, values := range [][]string{targets, defaults.Metal.Choices(), defaults.Calico.Choices(), defaults.IPv4.Choices()} {
			for _, value := range values {
				if !slices.ContainsFunc(picked, func(c choice) bool { return c[i] == value }) {
					t.Errorf("no cluster has %s", value)
				}
			}
		}
	})
}
