package importer

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// codeKopsIgnored: A field of a kOps manifest has no effect.
const codeKopsIgnored defaults.Code = "kops-ignored"

const (
	kopsMorePlugins = "appendAdmissionPlugins"
	kopsMoreIssuers = "additionalServiceAccountIssuers"
)

// kopsOtherFields are those of the components' sections that become no setting by themselves.
var kopsOtherFields = []string{
	"image", "cpuRequest", "cpuLimit", "memoryRequest", "memoryLimit", "env", "enabled", "leaderElection", "disableBasicAuth", "maxPersistentVolumes",
	"usePolicyConfigMap", "podInfraContainerImage", "dockerDisableSharedPID", "azureNodeManagerImage", kopsMorePlugins, kopsMoreIssuers,
}

// kopsIgnoredByScheduler become flags that the scheduler ignores beside its config file.
var kopsIgnoredByScheduler = []string{"enableProfiling", "enableContentionProfiling", "kubeAPIQPS", "kubeAPIBurst"}

// readSettings reads the components' sections, each kubelet's after those that it inherits from.
func (k *kopsReader) readSettings() {
	for _, name := range defaults.ComponentName("").Choices() {
		component := defaults.ComponentName(name)
		section, _ := component.KopsSection()
		if component != defaults.Proxy || k.spec.Get(section, "enabled").Peek() != "false" {
			k.readSection(scope{component: component}, k.spec.Get(section), true)
		}
	}
	k.readAPIServerLists(k.spec.Get("kubeAPIServer"))

	plane := scope{defaults.Kubelet, defaults.ControlPlanePool}
	k.readSection(plane, k.spec.Get("masterKubelet"), true)
	// A profile has one kubelet for the whole control plane, so groups that differ are left to passthrough.
	groups := k.controlPlaneGroups()
	alike := !slices.ContainsFunc(groups, func(group *document.Node) bool {
		return !reflect.DeepEqual(group.Get("spec", "kubelet").Rest(), groups[0].Get("spec", "kubelet").Rest())
	})
	for _, group := range k.groups {
		switch kubelet := group.Get("spec", "kubelet"); {
		case !isControlPlane(group):
			k.readSection(scope{defaults.Kubelet, k.pool(groupName(group)).Name}, kubelet, false)
		case alike:
			k.readSection(plane, kubelet, false)
		}
	}
}

// readSection leaves unread the fields that have no effect or that the profile cannot hold.
func (k *kopsReader) readSection(s scope, section *document.Node, inCluster bool) {
	if section == nil {
		return
	}
	name, fields := s.component.KopsSection()
	for _, entry := range section.Entries() {
		switch key := entry.Key(); {
		case key == "image" && s.component != defaults.CloudControllerManager:
			k.Versions = append(k.Versions, entry)
		case s.component == defaults.Scheduler && slices.Contains(kopsIgnoredByScheduler, key):
			k.report(defaults.Warning, codeKopsIgnored, entry, "the scheduler ignores the flag that "+key+" becomes, as kOps gives it a config file",
				"use qps and burst, or a KubeSchedulerConfiguration document")
		case !slices.Contains(kopsOtherFields, key) && !slices.ContainsFunc(fields, func(field defaults.KopsField) bool { return field.Path == key }):
			k.report(defaults.Warning, codeKopsIgnored, entry, "kOps has no field "+key+" in "+name+", and drops it in silence", "mend its spelling, or remove it")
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
		case field.Path == "anonymousAuth" && s.component == defaults.Kubelet && inCluster && at.Peek() == "true":
			k.report(defaults.Warning, codeKopsIgnored, at, "kOps turns anonymousAuth off again unless an instance group turns it on itself", "set it to false")
		case field.Flag == "":
			k.state(s, catalog.FieldKind, field.Config, at)
			k.mark(s.path()+".config["+field.Config+"]", at)
			k.putField(s, strings.Split(field.Config, "."), at.Value())
		default:
			k.setFlag(s, field.Flag, k.flagValue(s, field, at), at)
		}
	}
	// Given the whole period, kOps sets aside none for critical pods.
	const critical = "shutdownGracePeriodCriticalPods"
	if inCluster && section.Get("shutdownGracePeriod") != nil && section.Get(critical) == nil && k.spec.Get("kubelet", critical) == nil {
		k.putField(s, []string{critical}, "0s")
	}
}

func (k *kopsReader) flagValue(s scope, field defaults.KopsField, at *document.Node) defaults.FlagValue {
	switch field.Type {
	case catalog.Strings:
		return at.Texts()
	case catalog.StringMap:
		// kOps merges a map with the one that it inherits, where a profile merges only gates.
		entries := map[string]string{}
		for _, layer := range []scope{{component: s.component}, s} {
			for _, item := range catalog.Items(k.overrides(layer).Flags[field.Flag]...) {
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
func (k *kopsReader) readAPIServerLists(section *document.Node) {
	const plugins, issuer = "enable-admission-plugins", "service-account-issuer"
	s, more := scope{component: defaults.APIServer}, section.Get(kopsMorePlugins)
	if len(section.Get("enableAdmissionPlugins").Items()) > 0 {
		k.unset(s, plugins)
		if more != nil {
			k.report(defaults.Warning, codeKopsIgnored, more, "kOps ignores "+kopsMorePlugins+" beside enableAdmissionPlugins", "move its plugins there")
			k.leaveOut(more, "it has no effect")
		}
	} else if more != nil {
		k.setFlag(s, plugins, more.Texts(), more)
	}
	if first, more := section.Get("serviceAccountIssuer"), section.Get(kopsMoreIssuers); first != nil && more != nil {
		k.putFlag(s, issuer, append([]string{first.Text()}, more.Texts()...), more)
	}
}

// withoutSettings takes out of an object's spec what readSettings puts in the profile.
func withoutSettings(object defaults.Tree) {
	strip := func(section string, component defaults.ComponentName) {
		_, fields := component.KopsSection()
		for _, field := range slices.Concat(fields, []defaults.KopsField{{Path: kopsMorePlugins}, {Path: kopsMoreIssuers}}) {
			nested.Remove(object, append([]string{"spec", section}, strings.Split(field.Path, ".")...)...)
		}
	}
	strip("masterKubelet", defaults.Kubelet)
	for _, name := range defaults.ComponentName("").Choices() {
		section, _ := defaults.ComponentName(name).KopsSection()
		strip(section, defaults.ComponentName(name))
	}
}
