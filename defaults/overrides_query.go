package defaults

import (
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

func (o *Overrides) empty() bool {
	return len(o.Flags)+len(o.FeatureGates)+len(o.Config)+len(o.Unset) == 0
}

func (o *Overrides) sets(flag string) bool {
	for key := range o.Flags {
		if catalog.FlagName(key) == flag {
			return true
		}
	}
	return false
}

func (o *Overrides) unsets(flag string) bool {
	for _, typed := range o.Unset {
		if catalog.FlagName(typed) == flag {
			return true
		}
	}
	return false
}

// chosenGate returns the user's value for a gate, in either spelling, or else the usual one.
func chosenGate(overrides Overrides, gate string, usual bool) bool {
	if value, chosen := overrides.FeatureGates[gate]; chosen {
		return value
	}
	for key, values := range overrides.Flags {
		if catalog.FlagName(key) == flagGates && slices.Contains(catalog.Items(values...), gate+"="+strconv.FormatBool(!usual)) {
			return !usual
		}
	}
	tree, _ := overrides.Config["featureGates"].(Tree)
	if value, chosen := tree[gate].(bool); chosen {
		return value
	}
	return usual
}

// wantsOwn reports whether the user brings their own file for an API server flag, or wants none.
func (f *facts) wantsOwn(flag string) bool {
	return f.Components.APIServer.sets(flag) || f.Components.APIServer.unsets(flag)
}
