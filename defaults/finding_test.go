package defaults

import (
	"cmp"
	"go.yaml.in/yaml/v3"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
)

// cloudProfile lays the inside of a YAML flow mapping over a minimal profile, and adds the ids that kOps needs.
func cloudProfile(t *testing.T, text string) model.Profile {
	t.Helper()
	profile := model.Profile{Name: "case.example.com", KubernetesVersion: "1.34.3", Networking: model.Networking{Plugin: model.Calico}}
	decoder := yaml.NewDecoder(strings.NewReader("{" + text + "}"))
	decoder.KnownFields(true)
	if err := decoder.Decode(&profile); err != nil {
		t.Fatal(err)
	}
	if profile.Target == model.KopsTarget {
		switch cloud := &profile.Cloud; cloud.Provider {
		case model.GCE:
			cloud.Project = "project"
		case model.Azure:
			cloud.Azure = model.AzureAccount{SubscriptionID: "sub", TenantID: "tenant",
				StorageAccountID: "/subscriptions/sub/resourceGroups/group/providers/Microsoft.Storage/storageAccounts/state"}
		case model.OpenStack:
			cloud.ExternalNetwork, profile.Kops.Image = "public", "ubuntu"
		}
	}
	return profile
}

// finding is a profile and a diagnostic that it must get. Without a code, it must get no error.
type finding struct {
	profile string
	// severity is Error when empty. Beside a warning or note there must be no error.
	severity model.Severity
	code     model.Code
	field    string
	// says is in the message. suggests, if given, is the suggestion, or - for none.
	says, suggests string
}

func expectFindings(t *testing.T, findings []finding) {
	t.Helper()
	for _, want := range findings {
		plan := Resolve(cloudProfile(t, want.profile))
		severity := cmp.Or(want.severity, model.Error)
		if (want.code == "" || severity != model.Error) && plan.HasErrors() {
			t.Errorf("%s\n  has the error %+v", want.profile, plan.Diagnostics[0])
		}
		if want.code != "" && !slices.ContainsFunc(plan.Diagnostics, func(d model.Diagnostic) bool {
			return d.Severity == severity && d.Code == want.code && d.Field == want.field && strings.Contains(d.Message, want.says) &&
				(want.suggests == "" || want.suggests == cmp.Or(d.Suggestion, "-"))
		}) {
			t.Errorf("want %+v\n  got %+v", want, slices.DeleteFunc(plan.Diagnostics, func(d model.Diagnostic) bool { return d.Severity == model.Note }))
		}
	}
}

// expectValues compares settings, each given as NAME=VALUE, or as a bare NAME that must be absent.
func expectValues(t *testing.T, profile string, name model.ComponentName, pool string, settings ...string) {
	t.Helper()
	plan := Resolve(cloudProfile(t, profile))
	for _, want := range settings {
		flag, value, present := strings.Cut(want, "=")
		if s := plan.Component(name, pool).Setting(flag); (s != nil) != present || present && s.Value != value {
			t.Errorf("%s\n  %s %s: want %s, got %+v", profile, name, pool, want, s)
		}
	}
}
