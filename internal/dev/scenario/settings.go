package scenario

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Absent is the value of a setting that must not be in the plan. Its name must be one that some version has.
const Absent = "<absent>"

// Values and Carriers are keyed by "COMPONENT[@POOL] NAME". The component may be api, kcm, scheduler, proxy or ccm for short.
type (
	// Values are those that settings must have.
	Values map[string]string
	// Carriers say whether a setting must be a flag or a field.
	Carriers map[string]model.Via
)

var shortNames = map[string]model.ComponentName{
	"api": model.APIServer, "kcm": model.ControllerManager, "scheduler": model.Scheduler, "proxy": model.Proxy, "ccm": model.CloudControllerManager,
}

// Of gives the values of one "COMPONENT[@POOL]", each as NAME=VALUE, or as a bare NAME that must be absent.
func Of(where string, settings ...string) Values {
	values := Values{}
	for _, setting := range settings {
		name, value, present := strings.Cut(setting, "=")
		if !present {
			value = Absent
		}
		values[where+" "+name] = value
	}
	return values
}

// Setting returns the setting under a key, or nil. The plan must have the component.
func Setting(t *testing.T, plan *model.Plan, key string) *model.Setting {
	t.Helper()
	component, pool, name := splitKey(key)
	c := plan.Component(component, pool)
	if c == nil {
		t.Fatalf("the plan has no component for %s", key)
	}
	return c.Setting(name)
}

func splitKey(key string) (component model.ComponentName, pool, name string) {
	where, name, _ := strings.Cut(key, " ")
	short, pool, _ := strings.Cut(where, "@")
	return cmp.Or(shortNames[short], model.ComponentName(short)), pool, name
}

func (values Values) check(t *testing.T, plan *model.Plan) {
	t.Helper()
	for key, want := range values {
		got := Absent
		if setting := Setting(t, plan, key); setting != nil {
			got = setting.Value
		}
		if got != want {
			t.Errorf("%s is %q, want %q", key, got, want)
		}
		if want == Absent && !everExisted(key) {
			t.Errorf("no version has %s, so its absence shows nothing", key)
		}
	}
}

func (carriers Carriers) check(t *testing.T, plan *model.Plan) {
	t.Helper()
	for key, want := range carriers {
		if got := Setting(t, plan, key); got == nil || got.Via != want {
			t.Errorf("%s is %+v, want it via %s", key, got, want)
		}
	}
}

// oldKubeletFlags were gone before the catalog starts.
var oldKubeletFlags = []string{"allow-privileged", "cadvisor-port"}

func everExisted(key string) bool {
	component, _, name := splitKey(key)
	if component == model.CloudControllerManager {
		// It has no catalog, and shares its flags with the controller manager.
		component = model.ControllerManager
	}
	_, flag := catalog.History(string(component), catalog.FlagKind, name)
	_, field := catalog.History(string(component), catalog.FieldKind, name)
	return flag || field || component == model.Kubelet && slices.Contains(oldKubeletFlags, name)
}
