package kops

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// codeKopsIgnored: A field of a kOps manifest has no effect.
const codeKopsIgnored defaults.Code = "kops-ignored"

const (
	morePlugins = "appendAdmissionPlugins"
	moreIssuers = "additionalServiceAccountIssuers"
)

// ignoredByScheduler become flags that the scheduler ignores beside its config file.
var ignoredByScheduler = []string{"enableProfiling", "enableContentionProfiling", "kubeAPIQPS", "kubeAPIBurst"}

// readSettings reads the components' sections, each kubelet's after those that it inherits from.
func (k *reader) readSettings() {
	for _, name := range defaults.ComponentName("").Choices() {
		component := defaults.ComponentName(name)
		section, _ := component.KopsSection()
		if component != defaults.Proxy || k.spec.Get(section, "enabled").Peek() != "false" {
			k.readSection(importer.Scope{Component: component}, k.spec.Get(section), true)
		}
	}
	k.readAPIServerLists(k.spec.Get("kubeAPIServer"))

	plane := importer.Scope{Component: defaults.Kubelet, Pool: defaults.ControlPlanePool}
	k.readSection(plane, k.spec.Get("masterKubelet"), true)
	// A profile has one kubelet for the whole control plane, so groups that differ are left to passthrough.
	groups := k.controlPlaneGroups()
	alike := !slices.ContainsFunc(groups, func(group *document.Node) bool {
		return !reflect.DeepEqual(group.Get("spec", "kubelet").Rest(), groups[0].Get("spec", "kubelet").Rest())
	})
	for _, group := range k.groups {
		switch kubelet := group.Get("spec", "kubelet"); {
		case !isControlPlane(group):
			k.readSection(importer.Scope{Component: defaults.Kubelet, Pool: k.Pool(groupName(group)).Name}, kubelet, false)
		case alike:
			k.readSection(plane, kubelet, false)
		}
	}
}

// readSection leaves unread the fields that have no effect or that the profile cannot hold.
func (k *reader) readSection(s importer.Scope, section *document.Node, inCluster bool) {
	if section == nil {
		return
	}
	_, fields := s.Component.KopsSection()
	for _, entry := range section.Entries() {
		switch key := entry.Key(); {
		case key == "image" && s.Component != defaults.CloudControllerManager:
			k.Versions = append(k.Versions, entry)
		case s.Component == defaults.Scheduler && slices.Contains(ignoredByScheduler, key):
			k.Report(defaults.Warning, codeKopsIgnored, entry, "the scheduler ignores the flag that "+key+" becomes, as kOps gives it a config file",
				"use qps and burst, or a KubeSchedulerConfiguration document")
		}
	}
	for _, field := range fields {
		at := section.Get(strings.Split(field.Path, ".")...)
		empty := !at.IsMap() && !at.IsList() && at.Peek() == ""
		switch {
		case at == nil || field.Flag == "node-labels":
		case field.DropsZero && (empty || field.Type == catalog.Int && at.Peek() == "0"):
			at.Skip()
		case empty && field.Flag != "resolv-conf":
		case field.Path == "anonymousAuth" && s.Component == defaults.Kubelet && inCluster && at.Peek() == "true":
			k.Report(defaults.Warning, codeKopsIgnored, at, "kOps turns anonymousAuth off again unless an instance group turns it on itself", "set it to false")
		case field.Flag == "":
			k.State(s, catalog.FieldKind, field.Config, at)
			k.Mark(s.SettingPath(model.InConfig, field.Config), at)
			k.PutField(s, strings.Split(field.Config, "."), at.Value())
		default:
			k.SetFlag(s, field.Flag, k.flagValue(s, field, at), at)
		}
	}
	// Given the whole period, kOps sets aside none for critical pods.
	const critical = "shutdownGracePeriodCriticalPods"
	if inCluster && section.Get("shutdownGracePeriod") != nil && section.Get(critical) == nil && k.spec.Get("kubelet", critical) == nil {
		k.PutField(s, []string{critical}, "0s")
	}
}

func (k *reader) flagValue(s importer.Scope, field defaults.KopsField, at *document.Node) defaults.FlagValue {
	switch field.Type {
	case catalog.Strings:
		return at.Texts()
	case catalog.StringMap:
		// kOps merges a map with the one that it inherits, where a profile merges only gates.
		entries := map[string]string{}
		for _, layer := range []importer.Scope{{Component: s.Component}, s} {
			for _, item := range catalog.Items(k.Overrides(layer).Flags[field.Flag]...) {
				key, value, _ := strings.Cut(item, "=")
				entries[key] = value
			}
		}
		maps.Copy(entries, at.TextMap())
		var pairs []string
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			pairs = append(pairs, key+"="+entries[key])
		}
		return defaults.FlagValue{strings.Join(pairs, ",")}
	}
	return defaults.FlagValue{at.Text()}
}

// readAPIServerLists reads the fields that add to another's flag.
func (k *reader) readAPIServerLists(section *document.Node) {
	const plugins, issuer = "enable-admission-plugins", "service-account-issuer"
	s, more := importer.Scope{Component: defaults.APIServer}, section.Get(morePlugins)
	if len(section.Get("enableAdmissionPlugins").Items()) > 0 {
		k.Unset(s, plugins)
		if more != nil {
			k.Report(defaults.Warning, codeKopsIgnored, more, "kOps ignores "+morePlugins+" beside enableAdmissionPlugins", "move its plugins there")
			k.LeaveOut(more, "it has no effect")
		}
	} else if more != nil {
		k.SetFlag(s, plugins, more.Texts(), more)
	}
	if first, more := section.Get("serviceAccountIssuer"), section.Get(moreIssuers); first != nil && more != nil {
		k.PutFlag(s, issuer, append([]string{first.Text()}, more.Texts()...), more)
	}
}

// withoutSettings takes out of an object's spec what readSettings puts in the profile.
func withoutSettings(object defaults.Tree) {
	strip := func(section string, component defaults.ComponentName) {
		_, fields := component.KopsSection()
		for _, field := range slices.Concat(fields, []defaults.KopsField{{Path: morePlugins}, {Path: moreIssuers}}) {
			nested.Remove(object, append([]string{"spec", section}, strings.Split(field.Path, ".")...)...)
		}
	}
	strip("masterKubelet", defaults.Kubelet)
	for _, name := range defaults.ComponentName("").Choices() {
		section, _ := defaults.ComponentName(name).KopsSection()
		strip(section, defaults.ComponentName(name))
	}
}
