package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// codeTooManyInFiles: Existing files give one component more flags, gates and fields than kubewiz judges.
const codeTooManyInFiles defaults.Code = "too-many-in-files"

// maxSettings is well above the number of names that any component knows.
const maxSettings = 1000

// limitSettings refuses, and forgets, the settings of a component that has too many.
func (r *Reading) limitSettings() {
	for _, s := range r.allScopes() {
		if o := r.Overrides(s); len(o.Flags)+len(o.FeatureGates)+len(r.fields(s.Component, o.Config, nil)) > maxSettings {
			*o = defaults.Overrides{}
			r.Report(defaults.Error, codeTooManyInFiles, r.PlaceOf(s.Path()),
				fmt.Sprintf("%s is given more than %d flags, gates and fields, so none was checked", s.Component, maxSettings), "remove those that it does not have")
		}
	}
}

// replacedWhole lists the flags whose items a profile merges with the defaults, and a file does not.
var replacedWhole = []string{gatesFlag, "enable-admission-plugins", "controllers", evictionFlag, "register-with-taints"}

// settle makes the profile say what the files really do. A list that they give replaces its default,
// and a default that they lack is unset, unless the installer arrives at it by itself.
func (r *Reading) settle() {
	for _, component := range Components {
		for _, s := range r.scopes(component) {
			r.replaceLists(s)
		}
	}
	if len(r.described) == 0 {
		return
	}
	plan := defaults.Resolve(r.Profile)
	for _, c := range plan.Components {
		cluster, own := Scope{Component: c.Name}, Scope{Component: c.Name, Pool: c.Pool}
		hasConfig := r.configs[own] != nil || r.configs[cluster] != nil
		for _, setting := range c.Settings {
			inherited := own != cluster && r.configs[own] != nil && setting.Via == defaults.ViaFile && r.inherits(own, &setting)
			switch {
			case inherited:
				r.Unset(own, setting.Name())
			case setting.Implied || setting.Source == defaults.FromUser || setting.Source == defaults.Enforced:
			case r.states(cluster, &setting) || r.states(own, &setting): // Address flags are folded into cidrs, and come back as rules.
			case setting.Flag == ConfigFlag && (hasConfig || r.Habits.WritesConfigs):
			case setting.Flag == "" && setting.Field == "clientConnection.kubeconfig":
			case slices.Contains(r.described[cluster], setting.Via):
				r.Unset(cluster, setting.Name())
			case slices.Contains(r.described[own], setting.Via):
				r.Unset(own, setting.Name())
			}
		}
	}
}

func (r *Reading) states(s Scope, setting *defaults.Setting) bool {
	if s.Pool != "" && s != ControlPlaneKubelet && !r.HasPool(s.Pool) {
		return false
	}
	o := r.Overrides(s)
	if strings.HasPrefix(setting.Flag, nodeMaskFlag) && o.Flags[nodeMaskFlag] != nil {
		return true // It comes back with its family's name.
	}
	return o.Flags[setting.Flag] != nil || setting.Field != "" && nested.Get(o.Config, strings.Split(setting.Field, ".")...) != nil
}

// inherits reports whether a pool has a setting only because the cluster's own files state it.
func (r *Reading) inherits(s Scope, setting *defaults.Setting) bool {
	return setting.Source == defaults.FromUser && model.Within(setting.Input, Scope{Component: s.Component}.Path())
}

func (r *Reading) replaceLists(s Scope) {
	o := r.Overrides(s)
	// A pool's gates add to the cluster's, as the kubelet's flag adds to its file, unless it has a whole file of its own.
	whole := r.described[s] != nil
	for _, flag := range replacedWhole {
		stated := o.Flags[flag] != nil
		switch flag {
		case gatesFlag:
			stated = whole && (stated || o.FeatureGates != nil)
		case evictionFlag:
			stated = stated || o.Config["evictionHard"] != nil
		case "register-with-taints":
			stated = whole && (stated || o.Config["registerWithTaints"] != nil)
		}
		if stated && (whole || !r.Habits.MergesLists) {
			r.Unset(s, flag)
		}
	}
}

// Unset says that a component lacks a flag or field, whatever its default.
func (r *Reading) Unset(s Scope, name string) {
	if o := r.Overrides(s); !slices.Contains(o.Unset, name) {
		o.Unset = append(o.Unset, name)
	}
}
