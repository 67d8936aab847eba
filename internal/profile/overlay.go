package profile

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// EncodeAt is Encode for a file that is to lie at a path, from where it must still find its bases.
func (d *Document) EncodeAt(path string, p model.Profile) ([]byte, error) {
	if len(d.bases) == 0 || SameFile(filepath.Dir(path), filepath.Dir(d.File)) {
		return d.Encode(p)
	}
	p.Extends = slices.Clone(p.Extends)
	for i, entry := range p.Extends {
		p.Extends[i] = absolute(basePath(d.File, entry))
		if relative, err := filepath.Rel(absolute(filepath.Dir(path)), p.Extends[i]); err == nil {
			p.Extends[i] = filepath.ToSlash(relative)
		}
	}
	moved := *d
	moved.File = path
	return moved.Encode(p)
}

// ownPart is what the document's own file must say to come to a profile: all of it, unless it has bases.
func (d *Document) ownPart(whole *yaml.Node) *yaml.Node {
	if len(d.bases) == 0 {
		return whole
	}
	var inherited model.Profile
	root, _ := merge(d.bases)
	(&decoder{origins: origins{}}).decode("", root, reflect.ValueOf(&inherited).Elem())
	inherited.Extends = nil
	return difference(profileNode(inherited), whole, d.root, true)
}

// difference returns the mapping that turns base into whole. Keys that are written stay, even where they repeat the base.
func difference(base, whole, written *yaml.Node, top bool) *yaml.Node {
	changes := &yaml.Node{Kind: yaml.MappingNode}
	consider := func(key, value *yaml.Node) {
		inherited, own := yamlfile.Get(base, key.Value), yamlfile.Get(written, key.Value)
		switch {
		case value != nil && own == nil && sameValue(inherited, value):
			return
		case top && key.Value == poolsKey:
			value = poolsDifference(inherited, value, own)
		case inherited != nil && inherited.Kind == yaml.MappingNode && (value == nil || value.Kind == yaml.MappingNode):
			value = difference(inherited, value, own, false)
		case value == nil:
			value = yamlfile.Node(nil)
		}
		changes.Content = append(changes.Content, key, value)
	}
	for _, pair := range yamlfile.Pairs(whole) {
		consider(pair.Key, pair.Value)
	}
	for _, pair := range yamlfile.Pairs(base) {
		if yamlfile.Get(whole, pair.Key.Value) == nil && (!top || pair.Key.Value != "apiVersion") {
			consider(pair.Key, nil)
		}
	}
	return changes
}

// poolsDifference lists the written pools first, in their order.
func poolsDifference(base, whole, written *yaml.Node) *yaml.Node {
	inherited, wanted, own := byName(base), byName(whole), byName(written)
	changes, seen := &yaml.Node{Kind: yaml.SequenceNode}, map[string]bool{}
	for _, pool := range slices.Concat(yamlfile.Items(written), yamlfile.Items(whole), yamlfile.Items(base)) {
		name := itemName(pool)
		if seen[name] {
			continue
		}
		seen[name] = true
		change := &yaml.Node{Kind: yaml.MappingNode, Content: []*yaml.Node{yamlfile.Node("name"), yamlfile.Node(name)}}
		switch {
		case wanted[name] == nil && inherited[name] == nil:
			continue
		case wanted[name] == nil:
			change.Content = append(change.Content, yamlfile.Node(patchKey), yamlfile.Node(deletePatch))
		case own[name] == nil && sameValue(inherited[name], wanted[name]):
			continue
		default:
			change.Content = append(change.Content, withoutKey(difference(inherited[name], wanted[name], own[name], false), "name").Content...)
		}
		changes.Content = append(changes.Content, change)
	}
	return changes
}

func byName(list *yaml.Node) map[string]*yaml.Node {
	items := map[string]*yaml.Node{}
	for _, item := range yamlfile.Items(list) {
		items[itemName(item)] = item
	}
	return items
}

// readsAs reports whether the document holds the profile. An overlay cannot say in what order pools stand.
func (d *Document) readsAs(p model.Profile) bool {
	saved := d.saved
	if len(d.bases) > 0 {
		order := func(a, b model.Pool) int { return strings.Compare(a.Name, b.Name) }
		saved.Pools, p.Pools = slices.SortedFunc(slices.Values(saved.Pools), order), slices.SortedFunc(slices.Values(p.Pools), order)
	}
	return !d.unreadable && sameValue(profileNode(saved), profileNode(p))
}
