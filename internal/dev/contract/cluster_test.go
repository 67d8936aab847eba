package contract

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/profile"
)

const minor = 34

// cloudAnswers are what a cluster needs in each cloud, on any target.
var cloudAnswers = map[defaults.Provider][]string{
	defaults.Metal:        {"controlPlane.endpoint=192.0.2.10"},
	defaults.AWS:          {"cloud.zones=eu-west-1a,eu-west-1b"},
	defaults.GCE:          {"cloud.zones=europe-west1-b", "cloud.project=shop"},
	defaults.Azure:        {"cloud.zones=eastus-1", "cloud.azure={subscriptionID: sub, tenantID: tenant, storageAccountID: /subscriptions/sub/state}"},
	defaults.OpenStack:    {"cloud.zones=nova", "cloud.externalNetwork=public", "kops.image=ubuntu-24.04"},
	defaults.Hetzner:      {"cloud.zones=fsn1"},
	defaults.DigitalOcean: {"cloud.zones=fra1"},
}

// cluster is a profile and all that comes of it.
type cluster struct {
	profile defaults.Profile
	plan    defaults.Plan
	// files is empty if the plan has errors.
	files map[string]string
	steps []string
}

func forEachTarget(t *testing.T, test func(t *testing.T, target string)) {
	for _, target := range defaults.Target("").Choices() {
		t.Run(target, func(t *testing.T) {
			t.Parallel()
			test(t, target)
		})
	}
}

// with returns a profile with each PATH=VALUE set.
func with(t *testing.T, p defaults.Profile, assignments ...string) defaults.Profile {
	t.Helper()
	for _, assignment := range assignments {
		path, value, _ := profile.CutAssignment(assignment)
		if err := profile.Set(&p, path, value); err != nil {
			t.Fatalf("%s: %v", assignment, err)
		}
	}
	return p
}

func inCloud(t *testing.T, target string, cloud defaults.Provider) defaults.Profile {
	t.Helper()
	p := with(t, defaults.Profile{APIVersion: defaults.APIVersion}, "name=shop.example.com", fmt.Sprintf("kubernetesVersion=1.%d.3", minor),
		"target="+target, "cloud.provider="+string(cloud), "networking.plugin=calico", "pools=[{name: workers}]")
	return with(t, p, cloudAnswers[cloud]...)
}

// start gives a profile without errors, in the first of the clouds that the target accepts, or else on metal.
func start(t *testing.T, target string, clouds ...defaults.Provider) defaults.Profile {
	t.Helper()
	var plan defaults.Plan
	for _, cloud := range append(clouds, defaults.Metal) {
		if cloud == "" {
			continue
		}
		p := inCloud(t, target, cloud)
		if plan = defaults.Resolve(p); !plan.HasErrors() {
			return p
		}
	}
	t.Fatalf("the target accepts no cluster to start from: %+v", plan.Diagnostics)
	return defaults.Profile{}
}

func build(t *testing.T, p defaults.Profile) *cluster {
	t.Helper()
	c := &cluster{profile: p, plan: defaults.Resolve(p), files: map[string]string{}}
	if c.plan.HasErrors() {
		return c
	}
	files, err := format.Render(&c.plan)
	testkit.Must(t, err)
	for _, file := range files {
		c.files[file.Path] = string(file.Content)
	}
	c.steps = format.Steps(&c.plan, "out")
	return c
}

// related reports whether one field path is the other, or lies below it.
func related(a, b string) bool {
	dotted := strings.NewReplacer("[", ".", "]", "")
	a, b = dotted.Replace(a)+".", dotted.Replace(b)+"."
	return strings.HasPrefix(a, b) || strings.HasPrefix(b, a)
}

// reports is true if the cluster is refused, or if it has something to say on the field that it had not before.
func (c *cluster) reports(field string, before *cluster) bool {
	return c.plan.HasErrors() || slices.ContainsFunc(c.plan.Diagnostics, func(d defaults.Diagnostic) bool {
		return related(d.Field, field) && (d.Code == "unused-setting" || d.Code == "left-out" || !slices.Contains(before.plan.Diagnostics, d))
	})
}
