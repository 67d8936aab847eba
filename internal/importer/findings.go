package importer

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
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
