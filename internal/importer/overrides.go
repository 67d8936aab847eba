package importer

import (
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

const (
	gatesFlag    = "feature-gates"
	gatesField   = "featureGates"
	configFlag   = "config"
	evictionFlag = "eviction-hard"
	nodeMaskFlag = "node-cidr-mask-size"
)

// scope is whose settings are meant. Only the kubelet has pools; without one, every kubelet is meant.
type scope struct {
	component defaults.ComponentName
	pool      string
}

func (s scope) path() string {
	switch s.pool {
	case "":
		return "components." + string(s.component)
	case defaults.ControlPlanePool:
		return "controlPlane.kubelet"
	}
	return "pools[" + s.pool + "].kubelet"
}

// Stated is a flag or config field in the user's files.
type Stated struct {
	Component defaults.ComponentName
	// Pool is empty for all but one pool's kubelet.
	Pool string
	// Kind is a flag or a field.
	Kind catalog.Kind
	Name string
	// Value holds the value: text, which may begin with --NAME=, or a list or a mapping of its items.
	Value *document.Node
	// Entry is all that must go to remove the setting.
	Entry []*document.Node
}

func (r *Reading) overrides(s scope) *defaults.Overrides {
	switch s.pool {
	case "":
		return r.Profile.Components.Of(s.component)
	case defaults.ControlPlanePool:
		return &r.Profile.ControlPlane.Kubelet
	}
	return &r.pool(s.pool).Kubelet
}

// scopes lists a component's cluster-wide scope, and for the kubelet each pool's after it.
func (r *Reading) scopes(component defaults.ComponentName) []scope {
	scopes := []scope{{component: component}}
	if component == defaults.Kubelet {
		scopes = append(scopes, controlPlaneKubelet)
		for _, pool := range r.Profile.Pools {
			scopes = append(scopes, scope{component, pool.Name})
		}
	}
	return scopes
}

func (r *Reading) allScopes() []scope {
	var scopes []scope
	for _, component := range defaults.ComponentName("").Choices() {
		scopes = append(scopes, r.scopes(defaults.ComponentName(component))...)
	}
	return scopes
}

// describe says that the files tell all that a component gets by these carriers, beyond what its
// installer adds. Defaults of kubewiz's own that the files lack are then unset.
func (r *Reading) describe(s scope, carriers ...defaults.Via) {
	r.described[s] = append(r.described[s], carriers...)
}

// state records a setting for upgrades to edit. Its entry is the value's own unless another is given.
func (r *Reading) state(s scope, k catalog.Kind, name string, value *document.Node, entry ...*document.Node) {
	if entry == nil {
		entry = []*document.Node{value}
	}
	value.Skip()
	r.Stated = append(r.Stated, Stated{Component: s.component, Pool: s.pool, Kind: k, Name: name, Value: value, Entry: entry})
}

// setFlag gives a flag the value that was read from a node. Gates are given as A=true,B=false.
func (r *Reading) setFlag(s scope, name string, value defaults.FlagValue, at *document.Node, entry ...*document.Node) {
	r.state(s, catalog.FlagKind, name, at, entry...)
	if entry != nil {
		at = entry[0]
	}
	r.putFlag(s, name, value, at)
}

// putFlag is setFlag for a value that an upgrade cannot edit.
func (r *Reading) putFlag(s scope, name string, value defaults.FlagValue, at *document.Node) {
	o := r.overrides(s)
	r.mark(s.path()+".flags["+name+"]", at)
	if name == gatesFlag {
		if gates, ok := parseGates(strings.Join(value, ",")); ok {
			for gate, on := range gates {
				r.putGate(s, gate, on, at)
			}
			return
		}
	}
	if o.Flags == nil {
		o.Flags = map[string]defaults.FlagValue{}
	}
	o.Flags[name] = value
}

// parseGates returns false for text that only the engine can say more of.
func parseGates(text string) (map[string]bool, bool) {
	gates := map[string]bool{}
	for _, item := range catalog.Items(text) {
		name, value, _ := strings.Cut(item, "=")
		on, err := strconv.ParseBool(strings.TrimSpace(value))
		if err != nil {
			return nil, false
		}
		gates[strings.TrimSpace(name)] = on
	}
	return gates, true
}

func (r *Reading) putGate(s scope, name string, on bool, at *document.Node) {
	o := r.overrides(s)
	if o.FeatureGates == nil {
		o.FeatureGates = map[string]bool{}
	}
	o.FeatureGates[name] = on
	if at.IsMap() && at.Get(name) != nil {
		at = at.Get(name)
	}
	r.mark(s.path()+".featureGates["+name+"]", at)
}
