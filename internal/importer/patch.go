package importer

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// codePatchNotRead: A part of a kubeadm patch was not applied, so its effect was not checked.
const codePatchNotRead defaults.Code = "patch-not-read"

// patches applies kubeadm's patches, in kubeadm's order, to the pools that name their folder.
func (k *kubeadmReader) patches(patches []*part) {
	slices.SortStableFunc(patches, func(a, b *part) int {
		return strings.Compare(filepath.Base(a.node.Path()), filepath.Base(b.node.Path()))
	})
	seen := map[string]bool{}
	for _, p := range patches {
		pools := k.patchedPools(p)
		for _, pool := range pools {
			seen[pool] = true
		}
		k.patch(p.node, p.component, pools...)
	}
	for pool, folder := range k.patchFolders {
		if !seen[pool] {
			k.notGiven(folder, "the folder "+folder.Peek())
			put(&k.Profile.Passthrough.Kubeadm, folder.Peek(), "pools", pool, "patches", "directory")
			if pool == defaults.ControlPlanePool {
				k.unseenPatches = true
				put(&k.Profile.Passthrough.Kubeadm, folder.Peek(), string(initConfig), "patches", "directory")
			}
		}
	}
}

func (k *kubeadmReader) patch(root *document.Node, component defaults.ComponentName, pools ...string) {
	switch {
	case component == defaults.Kubelet:
		for _, pool := range pools {
			k.patchKubelet(scope{component, pool}, root)
		}
	case slices.Contains(components, component):
		k.patchPod(scope{component: component}, root)
	default:
		k.leaveOut(root, "kubewiz neither checks nor writes patches for "+string(component))
	}
}

// patchedPools picks the pool whose folder holds the patch, else those that name a folder like its own, else all.
func (k *kubeadmReader) patchedPools(p *part) []string {
	folder := filepath.Base(filepath.Dir(p.node.Path()))
	for _, name := range []string{p.pool, folder} {
		if name == defaults.ControlPlanePool || k.hasPool(name) {
			return []string{name}
		}
	}
	all := slices.Sorted(maps.Keys(k.patchFolders))
	named := slices.DeleteFunc(slices.Clone(all), func(pool string) bool { return filepath.Base(k.patchFolders[pool].Peek()) != folder })
	switch {
	case len(named) > 0:
		return named
	case len(all) > 0:
		return all
	}
	return []string{""}
}

// patchKubelet applies one of kubeadm's patches, or a drop-in of the kubelet's --config-dir.
func (r *Reading) patchKubelet(s scope, root *document.Node) {
	if !root.IsList() {
		for _, entry := range root.Entries() {
			if entry.Key() != "apiVersion" && entry.Key() != "kind" {
				r.patchField(s, []string{entry.Key()}, entry, entry)
			}
		}
		return
	}
	for _, step := range root.Items() {
		keys := pointer(step.Get("path").Text())
		if op := step.Get("op").Text(); op == "add" || op == "replace" || op == "remove" {
			r.patchField(s, keys, step.Get("value"), step)
		} else if op != "test" {
			r.patchNotRead(step)
		}
	}
}

var unescapePointer = strings.NewReplacer("~1", "/", "~0", "~")

// pointer splits a JSON pointer into its keys.
func pointer(text string) []string {
	keys := strings.Split(strings.TrimPrefix(text, "/"), "/")
	for i, key := range keys {
		keys[i] = unescapePointer.Replace(key)
	}
	return keys
}

// patchField sets a field, or removes it if the value is null. Maps merge with the cluster's.
func (r *Reading) patchField(s scope, keys []string, value, at *document.Node) {
	known, path := r.catalog(s.component), strings.Join(keys, ".")
	field, parent := known.Field(path), known.Field(strings.Join(keys[:len(keys)-1], "."))
	switch {
	case field == nil && isMapField(parent):
		r.patchMap(s, keys[:len(keys)-1], defaults.Tree{keys[len(keys)-1]: value.Value()}, at)
	case field == nil && len(keys) > 1 && !isStruct(parent):
		r.patchNotRead(at)
	case value.IsNull():
		for _, member := range known.Fields {
			if member.Path == path || strings.HasPrefix(member.Path, path+".") {
				r.unset(s, member.Path)
			}
		}
	case value.IsMap() && isMapField(field):
		r.state(s, catalog.FieldKind, path, value, at)
		entries, _ := value.Value().(defaults.Tree)
		r.patchMap(s, keys, entries, value)
	case value.IsMap() && isStruct(field):
		for _, entry := range value.Entries() {
			r.patchField(s, append(slices.Clip(keys), entry.Key()), entry, entry)
		}
	default:
		r.setField(s, known, keys, value, at)
	}
}

func isMapField(field *catalog.Field) bool {
	return field != nil && (field.Type == catalog.StringMap || field.Type == catalog.BoolMap)
}

func (r *Reading) patchMap(s scope, keys []string, entries defaults.Tree, at *document.Node) {
	path, shared := strings.Join(keys, "."), r.overrides(scope{component: s.component})
	if path == gatesField {
		for name, value := range entries {
			on, isBool := value.(bool)
			if gate := r.catalog(s.component).Gate(name); value == nil && gate != nil {
				on, isBool = gate.Default, true
			}
			if isBool {
				r.putGate(s, name, on, at)
			} else if value != nil {
				r.patchNotRead(at)
			}
		}
		return
	}
	merged := defaults.Tree{}
	for _, tree := range []defaults.Tree{shared.Config, r.overrides(s).Config} {
		if inner := nested.Map(tree, keys...); inner != nil {
			merged = maps.Clone(inner)
		}
	}
	maps.Copy(merged, entries)
	maps.DeleteFunc(merged, func(_ string, value any) bool { return value == nil })
	r.mark(s.path()+".config["+path+"]", at)
	r.putField(s, keys, merged)
}

// patchPod reads the flags and mounts that a patch adds to a static pod.
func (k *kubeadmReader) patchPod(s scope, root *document.Node) {
	var words []argument
	mount := func(items ...*document.Node) {
		k.volumes[s.component] = append(k.volumes[s.component], mountsOf(items...)...)
	}
	if root.IsList() {
		for _, step := range root.Items() {
			list, index := filepath.Split(strings.TrimPrefix(step.Get("path").Peek(), "/spec/containers/0/"))
			_, err := strconv.Atoi(index)
			switch adds := step.Get("op").Peek() == "add" && (index == "-" || err == nil); {
			case adds && list == "command/":
				words = append(words, argument{value: step.Get("value").Text(), node: step.Get("value"), entry: []*document.Node{step}})
				continue
			case adds && list == "volumeMounts/":
				mount(step.Get("value"))
			case strings.Contains(step.Get("path").Peek(), "/command"), strings.Contains(step.Get("path").Peek(), "/volumeMounts"):
				k.unseenPatches = true
				k.patchNotRead(step)
			}
			k.leaveOut(step, "kubewiz patches no static pods")
		}
	} else {
		for _, container := range root.Get("spec", "containers").Items() {
			words = append(words, podWords(container)...)
			mount(container.Get("volumeMounts").Items()...)
		}
		k.leaveOut(root.Get("spec"), "of a static pod's patch only the flags are kept")
	}
	arguments := k.commandLine(s.component, words)
	for _, a := range arguments {
		delete(k.overrides(s).Flags, a.name)
	}
	k.setArguments(s, arguments)
}

func (r *Reading) patchNotRead(at *document.Node) {
	r.report(defaults.Warning, codePatchNotRead, at, "kubewiz cannot apply this part of the patch, so its effect is neither checked nor imported",
		"check the file that kubeadm makes with it")
}
