package importer

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

const (
	// codeLostDefault: A list in an existing file replaces its default whole, and lacks something that mattered.
	codeLostDefault defaults.Code = "lost-default"
	// codeIgnoredConfig: A config document, or a value in it, is never read, or lacks what the flag beside it no longer gives.
	codeIgnoredConfig defaults.Code = "ignored-config"
)

// statedArguments lists the flags that the files give a component.
func (r *Reading) statedArguments(component defaults.ComponentName) []argument {
	s := scope{component: component}
	flags := r.overrides(s).Flags
	var arguments []argument
	for _, name := range slices.Sorted(maps.Keys(flags)) {
		for _, at := range r.places[s.path()+".flags["+name+"]"] {
			arguments = append(arguments, argument{name: name, value: strings.Join(flags[name], ","), node: at})
		}
	}
	return arguments
}

// checkKubeadmLists reports what an extra argument has pushed out of kubeadm's own value.
func (r *Reading) checkKubeadmLists() {
	for _, lost := range []struct {
		component        defaults.ComponentName
		flag, item, harm string
	}{
		{defaults.APIServer, "enable-admission-plugins", "NodeRestriction", "any kubelet may change every Node and its labels"},
		{defaults.APIServer, "authorization-mode", "Node", "kubelets have no rights"},
		{defaults.APIServer, "authorization-mode", "RBAC", "the roles that kubeadm makes have no effect"},
		{defaults.ControllerManager, "controllers", "bootstrapsigner", "nodes cannot join with a token"},
		{defaults.ControllerManager, "controllers", "tokencleaner", "expired tokens are never removed"},
	} {
		a := find(r.statedArguments(lost.component), lost.flag)
		if a == nil || placeholder().MatchString(a.value) {
			continue
		}
		names := []string{lost.item}
		if controller := r.catalog(lost.component).Controller(lost.item); controller != nil {
			names = append([]string{controller.Name}, controller.Aliases...)
		}
		if !slices.ContainsFunc(catalog.Items(a.value), func(item string) bool { return slices.Contains(names, strings.TrimPrefix(item, "-")) }) {
			r.report(defaults.Warning, codeLostDefault, a.node,
				fmt.Sprintf("%s replaces kubeadm's list whole, so %s is lost and %s", lost.flag, lost.item, lost.harm), "add "+lost.item+" to the list")
		}
	}
}

// dropWhatKubeadmRewrites forgets the values that do not survive kubeadm's copy of a kubelet's config to the nodes.
func (r *Reading) dropWhatKubeadmRewrites(s scope, root *document.Node) {
	for _, lost := range []struct{ field, value, fix string }{
		{"evictionHard", "map[]", "set each signal to 0%"},
		{"enforceNodeAllocatable", "[]", "write [none]"},
		{"rotateCertificates", "false", "give rotate-certificates under kubeletExtraArgs"},
	} {
		if config := r.overrides(s).Config; fmt.Sprint(config[lost.field]) == lost.value {
			delete(config, lost.field)
			r.report(defaults.Warning, codeIgnoredConfig, root.Get(lost.field), "kubeadm does not pass this value of "+lost.field+" on to the kubelet, so it has no effect", lost.fix)
		}
	}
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
			if lost != nil && r.Profile.Target != defaults.KopsTarget {
				r.report(defaults.Warning, codeLostDefault, at, "eviction thresholds replace the kubelet's defaults whole, so those for "+strings.Join(lost, ", ")+" are zero",
					"list every signal or, in a config file from 1.33, set mergeDefaultEvictionSettings: true")
			}
		}
	}
}

// checkSchedulerConfig reports a config document that cannot work as it stands.
func (r *Reading) checkSchedulerConfig() {
	s := scope{component: defaults.Scheduler}
	root := r.configs[s]
	switch {
	case root == nil || r.Profile.Target == defaults.KopsTarget:
	case slices.Contains(r.described[s], defaults.ViaFlag) && r.overrides(s).Flags[configFlag] == nil:
		r.report(defaults.Warning, codeIgnoredConfig, root, "the scheduler is not given --config, so it never reads this document",
			"put it in a file of its own, mount that, and name it with the config flag")
	case root.Get("clientConnection", "kubeconfig").Peek() == "":
		r.report(defaults.Warning, codeIgnoredConfig, root, "beside --config the scheduler ignores --kubeconfig, so as a static pod it cannot reach the API server",
			"set clientConnection.kubeconfig")
	}
}
