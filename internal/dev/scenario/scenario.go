// Package scenario is the table harness for the engine's rules: a profile in, settings and diagnostics out.
package scenario

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// Case is a profile, and what must come of it.
type Case struct {
	Name string
	// Profile is as the function of that name takes it.
	Profile  string
	Values   Values
	Carriers Carriers
	// Findings are each "SEVERITY CODE FIELD". The plan may have no error besides these.
	Findings []string
	// Says is in the message or fix of one of them. Suggests, if given, is the first one's suggestion, or - for none.
	Says, Suggests string
	// Only is a field within which the plan may have no other warning or note either.
	Only string
	// Besides are the codes that Only lets pass.
	Besides []model.Code
}

// Run checks each case as a subtest.
func Run(t *testing.T, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(cmp.Or(c.Name, c.Profile), c.Check)
	}
}

// Check checks one case.
func (c Case) Check(t *testing.T) {
	t.Helper()
	plan := Plan(t, c.Profile)
	c.Values.check(t, plan)
	c.Carriers.check(t, plan)

	var all []string
	said, suggested := c.Says == "", c.Suggests == ""
	for _, d := range plan.Diagnostics {
		finding := fmt.Sprint(d.Severity, " ", d.Code, " ", d.Field)
		all = append(all, finding)
		switch i := slices.Index(c.Findings, finding); {
		case i >= 0:
			said = said || strings.Contains(d.Message+"; "+d.Fix, c.Says)
			suggested = suggested || i == 0 && c.Suggests == cmp.Or(d.Suggestion, "-")
		case d.Severity == model.Error || c.Only != "" && model.Within(d.Field, c.Only) && !slices.Contains(c.Besides, d.Code):
			t.Errorf("unexpected %q: %s", finding, d.Message)
		}
	}
	for _, want := range c.Findings {
		if !slices.Contains(all, want) {
			t.Errorf("no %q among %q", want, all)
		}
	}
	if !said || !suggested {
		t.Errorf("want a finding that says %q and suggests %q among %+v", c.Says, c.Suggests, plan.Diagnostics)
	}
}

// Plan resolves a profile that is given as for Profile.
func Plan(t *testing.T, yaml string) *model.Plan {
	t.Helper()
	return new(defaults.Resolve(Profile(t, yaml)))
}

// Profile reads lines of YAML, or one line with commas between its fields. It fills in a name, a version and a plugin,
// and the ids that the target needs of the cloud.
func Profile(t *testing.T, yaml string) model.Profile {
	t.Helper()
	text := "apiVersion: " + model.APIVersion + "\n" + yaml
	if !strings.Contains(yaml, "\n") {
		text = "{apiVersion: " + model.APIVersion + ", " + yaml + "}"
	}
	document := profile.Parse("scenario.yaml", []byte(text))
	if len(document.Diagnostics) > 0 {
		t.Fatalf("the scenario cannot be read: %v", document.Diagnostics)
	}
	p := document.Profile
	p.Name, p.KubernetesVersion = cmp.Or(p.Name, "case.example.com"), cmp.Or(p.KubernetesVersion, "1.34.3")
	p = defaults.Complete(p)
	if fill := accounts[p.Cloud.Provider]; fill != nil && new(defaults.Resolve(p)).Writes("cloud.project") {
		fill(&p)
	}
	return p
}

var accounts = map[model.Provider]func(*model.Profile){
	model.GCE: func(p *model.Profile) { p.Cloud.Project = "project" },
	model.Azure: func(p *model.Profile) {
		p.Cloud.Azure = model.AzureAccount{
			SubscriptionID: "sub", TenantID: "tenant",
			StorageAccountID: "/subscriptions/sub/resourceGroups/group/providers/Microsoft.Storage/storageAccounts/state",
		}
	},
	model.OpenStack: func(p *model.Profile) { p.Cloud.ExternalNetwork, p.Kops.Image = "public", "ubuntu" },
}
