package importer

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// put is nested.Set for a tree that may not exist yet. It does nothing with a nil value.
func put(tree *defaults.Tree, value any, keys ...string) {
	if value == nil {
		return
	}
	if *tree == nil {
		*tree = defaults.Tree{}
	}
	nested.Set(*tree, value, keys...)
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
