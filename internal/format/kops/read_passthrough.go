package kops

import (
	"maps"
	"reflect"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// codeTwoSchedulerConfigs: A kOps cluster has more than one KubeSchedulerConfiguration.
const codeTwoSchedulerConfigs defaults.Code = "two-scheduler-configs"

// remember keeps what an object states, before reading marks it as read.
func (k *reader) remember(root *document.Node) {
	if root == nil {
		return
	}
	for _, entry := range root.Get("spec").Entries() {
		// IAM policies name secrets, and hold none.
		if entry.Key() != "additionalPolicies" && entry.Key() != "iam" {
			k.DropSecrets(entry)
		}
	}
	for _, key := range []string{"creationTimestamp", "generation", "resourceVersion", "uid"} {
		root.Get("metadata", key).Skip()
	}
	k.wanted[root] = defaults.Tree{}
	for _, key := range []string{"metadata", "spec"} {
		rest, _ := root.Get(key).Rest().(defaults.Tree)
		if k.wanted[root][key] = rest; rest == nil {
			k.wanted[root][key] = defaults.Tree{}
		}
	}
}

// assume gives an object the value that kOps would, where it states none. Writing that value changes nothing.
func (k *reader) assume(root *document.Node, value any, keys ...string) {
	if object := k.wanted[root]; object != nil && nested.Get(object, keys...) == nil {
		nested.Put(&object, value, keys...)
	}
}

// readOthers reads the scheduler's document, and carries the other objects whole.
func (k *reader) readOthers(documents []*document.Node) {
	var scheduler *document.Node
	var carried []any
	for _, root := range documents {
		switch kind := root.Get("kind").Peek(); {
		case kind == defaults.Scheduler.ConfigKind() && scheduler != nil:
			k.Report(defaults.Error, codeTwoSchedulerConfigs, root, "kOps takes one "+kind+", and there is another at "+importer.Where(scheduler), "merge them")
		case kind == defaults.Scheduler.ConfigKind():
			scheduler = root
			// kOps overwrites this field.
			root.Get("clientConnection", "kubeconfig").Skip()
			k.SetConfig(importer.Scope{Component: defaults.Scheduler}, root)
		case kind == "Secret" || kind == "Keyset":
			k.Secret(root.Get("kind"))
		default:
			k.DropSecrets(root)
			carried = append(carried, root.Rest())
		}
	}
	if carried != nil {
		nested.Put(&k.Profile.Passthrough.Kops, carried, "documents")
	}
}

// carry puts into passthrough all that the files state and the profile would not write, and a null for the reverse.
func (k *reader) carry() {
	p := &k.Profile
	stated := p.Kops.NonMasqueradeCIDR
	p.Kops.NonMasqueradeCIDR = ""
	plan := defaults.Resolve(*p)
	if stated != "" && stated != plan.Effective.Kops.NonMasqueradeCIDR {
		p.Kops.NonMasqueradeCIDR, plan.Effective.Kops.NonMasqueradeCIDR = stated, stated
	}
	manifest := buildManifest(&plan)

	if k.cluster != nil {
		k.assumeDefaults(manifest.Cluster)
		k.pass(k.cluster, k.difference(k.cluster, manifest.Cluster), "Cluster")
	}
	written := map[string]defaults.Tree{}
	for _, group := range manifest.Groups {
		written[group.Name] = group.Object
	}
	patches := map[*document.Node]defaults.Tree{}
	for _, root := range k.groups {
		if object := written[groupName(root)]; object != nil {
			k.assumeGroupDefaults(root, object)
			patches[root] = k.difference(root, object)
		}
	}
	if len(patches) == len(manifest.Groups) {
		k.pass(k.groups[0], hoistSpecs(slices.Collect(maps.Values(patches))), "InstanceGroup")
	}
	for _, root := range k.groups {
		k.pass(root, patches[root], "groups", groupName(root))
	}
}

func (k *reader) assumeDefaults(written defaults.Tree) {
	wanted := k.wanted[k.cluster]
	for _, key := range []string{"kubernetesVersion", "networkCIDR", "nonMasqueradeCIDR", "podCIDR", "serviceClusterIPRange", "networking"} {
		k.assume(k.cluster, nested.Get(written, "spec", key), "spec", key)
	}
	if len(nested.Map(wanted, "spec", "authorization")) == 0 {
		nested.Put(&wanted, defaults.Tree{}, "spec", "authorization", "rbac")
	}
	// The profile drops this where it is the default.
	if nested.Get(wanted, "spec", "clusterDNSDomain") == "cluster.local" {
		nested.Remove(wanted, "spec", "clusterDNSDomain")
	}
	carved, _ := nested.Get(written, "spec", "subnets").([]any)
	subnets, _ := nested.Get(wanted, "spec", "subnets").([]any)
	for i := range min(len(subnets), len(carved)) {
		if subnet, ok := subnets[i].(defaults.Tree); ok && subnet["cidr"] == nil {
			nested.Put(&subnet, carved[i].(defaults.Tree)["cidr"], "cidr")
		}
	}
}

func (k *reader) assumeGroupDefaults(root *document.Node, written defaults.Tree) {
	wanted := k.wanted[root]
	if isControlPlane(root) {
		nested.Put(&wanted, controlPlaneRole, "spec", "role")
	}
	k.assume(root, k.Profile.Name, "metadata", "labels", clusterLabel)
	keys := []string{"subnets", "minSize", "maxSize"}
	// To Karpenter, a size means a fixed number of nodes.
	if root.Get("spec", "manager").Peek() == "Karpenter" {
		keys = keys[:1]
	}
	for _, key := range keys {
		k.assume(root, nested.Get(written, "spec", key), "spec", key)
	}
}

func (k *reader) difference(root *document.Node, written defaults.Tree) defaults.Tree {
	withoutSettings(written)
	return Diff(written, k.wanted[root])
}

// hoistSpecs moves out of the patches the fields of spec on which all agree.
func hoistSpecs(patches []defaults.Tree) defaults.Tree {
	common := defaults.Tree{}
	first, _ := patches[0]["spec"].(defaults.Tree)
	for key, value := range maps.Clone(first) {
		keys := []string{"spec", key}
		if value != nil && !slices.ContainsFunc(patches, func(patch defaults.Tree) bool { return !reflect.DeepEqual(nested.Get(patch, keys...), value) }) {
			nested.Put(&common, value, keys...)
			for _, patch := range patches {
				nested.Remove(patch, keys...)
			}
		}
	}
	return common
}

// pass adds a patch to passthrough, and marks it so that the engine's findings about it have a line.
func (k *reader) pass(root *document.Node, patch defaults.Tree, keys ...string) {
	if len(patch) == 0 {
		return
	}
	nested.Put(&k.Profile.Passthrough.Kops, patch, keys...)
	prefix := "passthrough.kops[" + keys[0]
	if len(keys) > 1 {
		prefix += "." + keys[1]
	}
	root.Walk(func(n *document.Node) bool {
		if n != root {
			k.Mark(prefix+"."+n.Name()+"]", n)
		}
		return n.IsMap()
	})
}

// trim leaves out of a profile the sizes and places that it would come to anyway. No pool changes
// another, so one field is tried in all of them at once. Ranges and names stay: they must never move.
func trim(p *defaults.Profile, _ func(func(*defaults.Profile))) {
	manifestOf := func(p defaults.Profile) manifestObjects {
		plan := defaults.Resolve(p)
		return buildManifest(&plan)
	}
	want := manifestOf(*p)
	for _, drop := range []func(*defaults.Pool){
		func(pool *defaults.Pool) { pool.Zones = nil },
		func(pool *defaults.Pool) { pool.Subnets = nil },
		func(pool *defaults.Pool) { pool.Max = nil },
		func(pool *defaults.Pool) { pool.Min = nil },
	} {
		trial := p.Clone()
		for i := range trial.Pools {
			drop(&trial.Pools[i])
		}
		got := manifestOf(trial).Groups
		for i := range p.Pools {
			if at := len(want.Groups) - len(p.Pools) + i; reflect.DeepEqual(got[at], want.Groups[at]) {
				p.Pools[i] = trial.Pools[i]
			}
		}
	}
	for _, drop := range []func(*defaults.Profile){
		func(p *defaults.Profile) { p.Access.DNS = "" },
		func(p *defaults.Profile) { p.Access.APIFrom = nil },
		func(p *defaults.Profile) { p.Cloud.Region = "" },
		func(p *defaults.Profile) { p.Cloud.Azure.AdminUser = "" },
	} {
		trial := p.Clone()
		if drop(&trial); reflect.DeepEqual(manifestOf(trial), want) {
			*p = trial
		}
	}
}
