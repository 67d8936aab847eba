package model

import (
	"maps"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// Empty reports whether nothing is set.
func (o *Overrides) Empty() bool {
	return len(o.Flags)+len(o.FeatureGates)+len(o.Config)+len(o.Unset) == 0
}

// Sets reports whether the flag is given, in any spelling.
func (o *Overrides) Sets(flag string) bool {
	for key := range o.Flags {
		if catalog.FlagName(key) == flag {
			return true
		}
	}
	return false
}

// Unsets reports whether the flag is listed under unset.
func (o *Overrides) Unsets(flag string) bool {
	for _, typed := range o.Unset {
		if catalog.FlagName(typed) == flag {
			return true
		}
	}
	return false
}

// RemoveFlag takes a flag out, in every spelling.
func (o *Overrides) RemoveFlag(flag string) {
	maps.DeleteFunc(o.Flags, func(key string, _ FlagValue) bool { return catalog.FlagName(key) == flag })
}
