package kops

import (
	"fmt"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

const (
	// mainStore is the etcd cluster that a profile's flags are for. The store of events is left to passthrough.
	mainStore = "main"
	// etcd-manager hands etcd every variable with this prefix, and etcd reads each as a flag.
	etcdPrefix = "ETCD_"
)

// etcdEnvironment spells the user's flags for etcd as variables.
func etcdEnvironment(plan *defaults.Plan) []any {
	etcd := plan.Component(defaults.EtcdComponent, "")
	if etcd == nil {
		return nil
	}
	var variables []any
	for _, arg := range export.Arguments(etcd, func(s *defaults.Setting) bool { return s.Source == defaults.FromUser }) {
		variables = append(variables, tree{"name": etcdPrefix + strings.ToUpper(strings.ReplaceAll(arg.Name, "-", "_")), "value": arg.Value})
	}
	return variables
}

// readEtcd reads the main store's variables. One that is no flag of that etcd stays in the passthrough, as etcd only ignores it.
func (k *reader) readEtcd(store *document.Node) {
	minor := k.Catalog(defaults.EtcdComponent).Minor
	if pinned, known := catalog.MinorWithEtcd(store.Get("version").Peek(), minor); known {
		minor = pinned
	}
	known := catalog.For(string(defaults.EtcdComponent), minor)
	for _, variable := range store.Get("manager", "env").Items() {
		name := variable.Get("name").Peek()
		flag := catalog.FlagName(strings.ToLower(strings.TrimPrefix(name, etcdPrefix)))
		switch value := variable.Get("value"); {
		case !strings.HasPrefix(name, etcdPrefix) || strings.HasPrefix(name, etcdPrefix+"MANAGER_") || value.Peek() == "":
		case known.Flag(flag) != nil && name == strings.ToUpper(name):
			k.SetFlag(importer.Scope{Component: defaults.EtcdComponent}, flag, defaults.FlagValue{value.Peek()}, value, variable)
		default:
			fix := "remove it, or fix its spelling"
			if advice := catalog.Advice(known.Name, catalog.FlagKind, flag); advice != "" {
				fix = strings.ToLower(advice[:1]) + strings.TrimSuffix(advice[1:], ".")
			}
			k.Report(defaults.Warning, codeKopsIgnored, variable, fmt.Sprintf("etcd %s has no flag %s, and ignores %s", known.Release(), flag, name), fix)
		}
	}
}
