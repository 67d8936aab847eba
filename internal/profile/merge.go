package profile

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

const (
	poolsKey = "pools"
	// An overlay takes out a pool with patchKey: deletePatch, as a strategic merge patch does.
	patchKey    = "$patch"
	deletePatch = "delete"
)

// merger lays layers over each other as nodes, since only there does audit: false differ from silence.
type merger struct {
	// files holds the file of each key and pool that was merged. What lies below one is from the same file.
	files map[*yaml.Node]string
	file  string
}

// merge returns the profile that the layers come to. Only the last one's extends is kept.
func merge(layers []*layer) (root *yaml.Node, files map[*yaml.Node]string) {
	m := merger{files: map[*yaml.Node]string{}}
	for _, l := range layers {
		m.file = l.file
		root = m.mapping(withoutKey(root, extendsKey), l.root, nil)
	}
	return root, m.files
}

func withoutKey(mapping *yaml.Node, key string) *yaml.Node {
	kept := &yaml.Node{Kind: yaml.MappingNode}
	for _, pair := range yamlfile.Pairs(mapping) {
		if pair.Key.Value != key {
			kept.Content = append(kept.Content, pair.Key, pair.Value)
		}
	}
	return kept
}

// mapping merges by key. The path holds the keys above it.
func (m merger) mapping(under, over *yaml.Node, path []string) *yaml.Node {
	entries := yamlfile.Pairs(under)
	places := make(map[string]int, len(entries))
	for i, entry := range entries {
		places[mergeKey(path, entry.Key.Value)] = i
	}
	for _, pair := range yamlfile.Pairs(over) {
		// A key with nothing behind it is a heading whose lines are gone, and removes nothing.
		if yamlfile.IsNull(pair.Value) && pair.Value.Value == "" {
			continue
		}
		i, known := places[mergeKey(path, pair.Key.Value)]
		if !known {
			i, entries = len(entries), append(entries, yamlfile.Pair{})
		}
		m.files[pair.Key] = m.file
		entries[i] = yamlfile.Pair{Key: pair.Key, Value: m.value(entries[i].Value, pair.Value, append(slices.Clip(path), pair.Key.Value))}
	}
	merged := &yaml.Node{Kind: yaml.MappingNode, Line: yamlfile.Deref(over).Line}
	for _, entry := range entries {
		if !yamlfile.IsNull(entry.Value) {
			merged.Content = append(merged.Content, entry.Key, entry.Value)
		}
	}
	return merged
}

// mergeKey makes the spellings of a flag alike.
func mergeKey(path []string, key string) string {
	if len(path) > 0 && path[len(path)-1] == "flags" {
		return catalog.FlagName(key)
	}
	return key
}

func (m merger) value(under, over *yaml.Node, path []string) *yaml.Node {
	switch {
	case slices.Equal(path, []string{poolsKey}) && (over.Kind == yaml.SequenceNode || over.Kind == yaml.MappingNode):
		return m.pools(under, over)
	case over.Kind == yaml.MappingNode:
		return m.mapping(under, over, path)
	}
	return over
}

// pools merges by name. One that a layer names twice stays twice, to be reported.
func (m merger) pools(under, over *yaml.Node) *yaml.Node {
	pools := slices.Clone(yamlfile.Items(under))
	places := make(map[string]int, len(pools))
	for i, pool := range pools {
		places[itemName(pool)] = i
	}
	for _, pool := range yamlfile.Items(over) {
		i, known := places[itemName(pool)]
		if delete(places, itemName(pool)); !known {
			i, pools = len(pools), append(pools, nil)
		}
		if patch := yamlfile.Get(pool, patchKey); patch != nil && patch.Value == deletePatch {
			pools[i] = nil
			continue
		}
		pools[i] = m.value(pools[i], yamlfile.Deref(pool), []string{poolsKey, itemName(pool)})
		m.files[pools[i]] = m.file
	}
	return &yaml.Node{Kind: yaml.SequenceNode, Line: over.Line, Content: slices.DeleteFunc(pools, yamlfile.IsNull)}
}
