package rules_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

const someOIDC = `oidc: {issuerURL: "https://login.example.com", clientID: k8s}`

func TestFeatures(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Name: "audit", Profile: "features: {audit: true}", Values: scenario.Values{"api audit-policy-file": "/etc/kubernetes/audit/policy.yaml", "api audit-log-maxage": "30"}},
		{Name: "OIDC by flags", Profile: "features: {" + someOIDC + "}", Values: scenario.Values{"api oidc-client-id": "k8s", "api oidc-groups-prefix": "oidc:", "api authentication-config": scenario.Absent}},
		{Name: "OIDC by file", Profile: "features: {hardening: cis, " + someOIDC + "}", Values: scenario.Values{
			"api oidc-client-id": scenario.Absent, "api authentication-config": "/etc/kubernetes/authentication/config.yaml", "api anonymous-auth": scenario.Absent,
		}},
		{
			Name: "hardening before anonymous requests can be limited", Profile: "kubernetesVersion: 1.31.4\nfeatures: {hardening: cis, " + someOIDC + "}",
			Values: scenario.Values{"api oidc-client-id": "k8s", "api authentication-config": scenario.Absent}, Findings: []string{"warning anonymous-limits features.hardening"},
		},
		{Name: "OIDC over http, without a client", Profile: `features: {oidc: {issuerURL: "http://login"}}`, Findings: []string{
			"error oidc features.oidc.issuerURL", "error oidc features.oidc.clientID",
		}},
		{Name: "the user's value wins", Profile: "features: {hardening: cis}\ncomponents: {kubelet: {flags: {pod-max-pids: 9000}}}", Values: scenario.Values{"kubelet@workers pod-max-pids": "9000"}},
		{Name: "hosted", Profile: "features: {audit: true}\ncontrolPlane: {hosted: true}", Findings: []string{"error cannot-express features.audit"}},
	})
}

func TestCompanionFiles(t *testing.T) {
	plan := defaults.Resolve(scenario.Profile(t, "features: {audit: true, encryption: true}\ncomponents: {kube-apiserver: {flags: {audit-policy-file: /opt/own/policy.yaml}}}"))
	if len(plan.Files) != 1 || plan.Files[0].Path != "/etc/kubernetes/encryption/config.yaml.template" || !strings.Contains(string(plan.Files[0].Content), `secret: "@KEY@"`) {
		t.Errorf("want the key's template and no audit policy, got %q", plan.Files)
	}
}

func controlsWith(plan defaults.Plan, status defaults.ControlStatus) (ids []string) {
	for _, control := range defaults.CISControls(&plan) {
		if control.Status == status && !slices.Contains(ids, control.ID) {
			ids = append(ids, control.ID)
		}
	}
	return ids
}

func TestHardeningMeetsEveryControlThatFlagsCan(t *testing.T) {
	plan := defaults.Resolve(scenario.Profile(t, "features: {hardening: cis, encryption: true}"))
	if unmet, manual := controlsWith(plan, defaults.Unmet), controlsWith(plan, defaults.Manual); len(unmet) > 0 || !slices.Equal(manual, []string{"1.2.20", "1.2.28"}) {
		t.Errorf("unmet %v, manual %v", unmet, manual)
	}
}

func TestControlsJudgeEffectiveValues(t *testing.T) {
	// Unset, the scheduler listens everywhere, and a kubelet without a file opens its read-only port.
	plan := defaults.Resolve(scenario.Profile(t, "target: plain\ncomponents: {kube-scheduler: {unset: [bind-address]}, kubelet: {unset: [config]}}"))
	unmet := controlsWith(plan, defaults.Unmet)
	for id, want := range map[string]bool{"1.4.2": true, "4.2.4": true, "1.2.1": true, "1.3.7": false, "1.2.21": false, "4.3.1": false} {
		if slices.Contains(unmet, id) != want {
			t.Errorf("control %s unmet: want %t, among %v", id, want, unmet)
		}
	}
}
