package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	// CodeLostDefault: A list in an existing file replaces its default whole, and lacks something that mattered.
	CodeLostDefault defaults.Code = "lost-default"
	// CodeIgnoredConfig: A config document, or a value in it, is never read, or lacks what the flag beside it no longer gives.
	CodeIgnoredConfig defaults.Code = "ignored-config"
)

// StatedArguments lists the flags that the files give a component.
func (r *Reading) StatedArguments(component defaults.ComponentName) []Argument {
	s := Scope{Component: component}
	flags := r.Overrides(s).Flags
	var arguments []Argument
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, at := range r.places[s.SettingPath(model.InFlags, name)] {
			arguments = append(arguments, Argument{Name: name, Value: strings.Join(flags[name], ","), Node: at})
		}
	}
	return arguments
}

// checkEviction reports the signals that a kubelet forgets when it is given any.
func (r *Reading) checkEviction() {
	for i := range r.Plan.Components {
		c := &r.Plan.Components[i]
		given := c.Setting(evictionFlag)
		if given == nil || given.Source != defaults.FromUser || given.Via == defaults.ViaFile && c.Effective("mergeDefaultEvictionSettings") == "true" {
			continue
		}
		var lost []string
		for _, signal := range []string{"memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available"} {
			if !strings.Contains(given.Value, signal) && (signal != "nodefs.inodesFree" || c.Pool == defaults.ControlPlanePool || r.poolOS(c.Pool) != defaults.Windows) {
				lost = append(lost, signal)
			}
		}
		for _, at := range r.placesOf(given.Input) {
			if lost != nil && !r.Habits.MergesLists {
				r.Report(defaults.Warning, CodeLostDefault, at, "eviction thresholds replace the kubelet's defaults whole, so those for "+strings.Join(lost, ", ")+" are zero",
					"list every signal or, in a config file from 1.33, set mergeDefaultEvictionSettings: true")
			}
		}
	}
}

// checkSchedulerConfig reports a config document that cannot work as it stands.
func (r *Reading) checkSchedulerConfig() {
	s := Scope{Component: defaults.Scheduler}
	root := r.configs[s]
	switch {
	case root == nil || r.Habits.WritesConfigs:
	case slices.Contains(r.described[s], defaults.ViaFlag) && r.Overrides(s).Flags[ConfigFlag] == nil:
		r.Report(defaults.Warning, CodeIgnoredConfig, root, "the scheduler is not given --config, so it never reads this document",
			"put it in a file of its own, mount that, and name it with the config flag")
	case root.IsEmbedded() && root.Document().Get("kind").Peek() == "ConfigMap": // No static pod can mount one, and any other has a service account.
	case root.Get("clientConnection", "kubeconfig").Peek() == "":
		r.Report(defaults.Warning, CodeIgnoredConfig, root, "beside --config the scheduler ignores --kubeconfig, so as a static pod it cannot reach the API server",
			"set clientConnection.kubeconfig")
	}
}
