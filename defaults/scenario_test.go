package defaults_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// absent is the expected value of a setting that must not be in the plan.
const absent = "<absent>"

// A scenario is a profile, given as YAML that a minimal one completes, and what must come of it.
type scenario struct {
	name, yaml string
	// values and carriers are keyed by "COMPONENT[@POOL] NAME", the component being api, kcm, scheduler, kubelet or proxy.
	values   map[string]string
	carriers map[string]defaults.Via
	// findings are each "SEVERITY CODE FIELD". The plan may have no error besides these.
	findings []string
}

func profileOf(t *testing.T, yaml string) defaults.Profile {
	t.Helper()
	for key, line := range map[string]string{"apiVersion": "kubewiz/v1", "name": "test", "kubernetesVersion": "1.34.3", "networking": "{plugin: calico}"} {
		if !strings.Contains("\n"+yaml, "\n"+key+":") {
			yaml += "\n" + key + ": " + line
		}
	}
	document := profile.Parse("scenario.yaml", []byte(yaml))
	if len(document.Diagnostics) > 0 {
		t.Fatalf("the scenario cannot be read: %v", document.Diagnostics)
	}
	return document.Profile
}

func settingOf(t *testing.T, plan *defaults.Plan, key string) *defaults.Setting {
	t.Helper()
	where, name, _ := strings.Cut(key, " ")
	short, pool, _ := strings.Cut(where, "@")
	component := plan.Component(map[string]defaults.ComponentName{
		"api": defaults.APIServer, "kcm": defaults.ControllerManager, "scheduler": defaults.Scheduler, "kubelet": defaults.Kubelet, "proxy": defaults.Proxy,
	}[short], pool)
	if component == nil {
		t.Fatalf("the plan has no %s", where)
	}
	return component.Setting(name)
}

func runScenarios(t *testing.T, scenarios []scenario) {
	for _, s := range scenarios {
		t.Run(s.name, func(t *testing.T) {
			plan := defaults.Resolve(profileOf(t, s.yaml))
			for key, want := range s.values {
				got := absent
				if setting := settingOf(t, &plan, key); setting != nil {
					got = setting.Value
				}
				if got != want {
					t.Errorf("%s is %q, want %q", key, got, want)
				}
			}
			for key, want := range s.carriers {
				if got := settingOf(t, &plan, key); got == nil || got.Via != want {
					t.Errorf("%s is %+v, want it via %s", key, got, want)
				}
			}
			var found []string
			for _, d := range plan.Diagnostics {
				finding := fmt.Sprint(d.Severity, " ", d.Code, " ", d.Field)
				found = append(found, finding)
				if d.Severity == defaults.Error && !slices.Contains(s.findings, finding) {
					t.Errorf("unexpected %s: %s", finding, d.Message)
				}
			}
			for _, want := range s.findings {
				if !slices.Contains(found, want) {
					t.Errorf("no %q among %q", want, found)
				}
			}
		})
	}
}

type (
	values   = map[string]string
	carriers = map[string]defaults.Via
)
