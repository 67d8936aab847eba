package importer

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
)

// put sets a value in a tree, and adds the mappings on the way there. It does nothing with nil.
func put(tree *defaults.Tree, value any, keys ...string) {
	if value == nil {
		return
	}
	if *tree == nil {
		*tree = defaults.Tree{}
	}
	if len(keys) > 1 {
		inner, _ := (*tree)[keys[0]].(defaults.Tree)
		put(&inner, value, keys[1:]...)
		value = inner
	}
	(*tree)[keys[0]] = value
}

func lookup(tree defaults.Tree, keys []string) any {
	for _, key := range keys[:len(keys)-1] {
		tree, _ = tree[key].(defaults.Tree)
	}
	return tree[keys[len(keys)-1]]
}

// remove takes a value out of a tree, with the mappings that this leaves empty.
func remove(tree defaults.Tree, keys []string) {
	if inner, ok := tree[keys[0]].(defaults.Tree); ok && len(keys) > 1 {
		if remove(inner, keys[1:]); len(inner) > 0 {
			return
		}
	} else if len(keys) > 1 {
		return
	}
	delete(tree, keys[0])
}

// merge is put for each value of a tree, so that what is there already stays.
func merge(into *defaults.Tree, tree defaults.Tree, keys ...string) {
	for key, value := range tree {
		if inner, ok := value.(defaults.Tree); ok && len(inner) > 0 {
			merge(into, inner, append(slices.Clip(keys), key)...)
		} else {
			put(into, value, append(slices.Clip(keys), key)...)
		}
	}
}
