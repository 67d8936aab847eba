package kubeadm

import (
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/format/nodefiles"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// patches applies kubeadm's patches, in kubeadm's order, to the pools that name their folder.
func (k *reader) patches(patches []*importer.Part) {
	slices.SortStableFunc(patches, func(a, b *importer.Part) int {
		return strings.Compare(filepath.Base(a.Node.Path()), filepath.Base(b.Node.Path()))
	})
	seen := map[string]bool{}
	for _, p := range patches {
		pools := k.patchedPools(p)
		for _, pool := range pools {
			seen[pool] = true
		}
		k.patch(p.Node, p.Component, pools...)
	}
	for pool, folder := range k.patchFolders {
		if !seen[pool] {
			k.NotGiven(folder, "the folder "+folder.Peek())
			nested.Put(&k.Profile.Passthrough.Kubeadm, folder.Peek(), "pools", pool, "patches", "directory")
			if pool == defaults.ControlPlanePool {
				k.unseenPatches = true
				nested.Put(&k.Profile.Passthrough.Kubeadm, folder.Peek(), InitConfig.Name, "patches", "directory")
			}
		}
	}
}

func (k *reader) patch(root *document.Node, component defaults.ComponentName, pools ...string) {
	switch {
	case component == defaults.Kubelet:
		for _, pool := range pools {
			k.PatchKubelet(importer.Scope{Component: component, Pool: pool}, root)
		}
	case slices.Contains(importer.Components, component):
		k.patchPod(importer.Scope{Component: component}, root)
	default:
		k.LeaveOut(root, "kubewiz neither checks nor writes patches for "+string(component))
	}
}

// patchedPools picks the pool whose folder holds the patch, else those that name a folder like its own, else all.
func (k *reader) patchedPools(p *importer.Part) []string {
	folder := filepath.Base(filepath.Dir(p.Node.Path()))
	for _, name := range []string{p.Pool, folder} {
		if name == defaults.ControlPlanePool || k.HasPool(name) {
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

// patchPod reads the flags and mounts that a patch adds to a static pod.
func (k *reader) patchPod(s importer.Scope, root *document.Node) {
	var words []importer.Argument
	mount := func(items ...*document.Node) {
		k.volumes[s.Component] = append(k.volumes[s.Component], nodefiles.MountsOf(items...)...)
	}
	if root.IsList() {
		for _, step := range root.Items() {
			list, index := filepath.Split(strings.TrimPrefix(step.Get("path").Peek(), "/spec/containers/0/"))
			_, err := strconv.Atoi(index)
			switch adds := step.Get("op").Peek() == "add" && (index == "-" || err == nil); {
			case adds && list == "command/":
				words = append(words, importer.Argument{Value: step.Get("value").Text(), Node: step.Get("value"), Entry: []*document.Node{step}})
				continue
			case adds && list == "volumeMounts/":
				mount(step.Get("value"))
			case strings.Contains(step.Get("path").Peek(), "/command"), strings.Contains(step.Get("path").Peek(), "/volumeMounts"):
				k.unseenPatches = true
				k.PatchNotRead(step)
			}
			k.LeaveOut(step, "kubewiz patches no static pods")
		}
	} else {
		for _, container := range root.Get("spec", "containers").Items() {
			words = append(words, nodefiles.PodWords(container)...)
			mount(container.Get("volumeMounts").Items()...)
		}
		k.LeaveOut(root.Get("spec"), "of a static pod's patch only the flags are kept")
	}
	arguments := k.CommandLine(s.Component, words)
	for _, a := range arguments {
		delete(k.Overrides(s).Flags, a.Name)
	}
	k.configure(s, arguments)
}
