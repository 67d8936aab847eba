package kops

import (
	"maps"
	"reflect"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
)

// patchKey marks, with the value delete, an item to take out of a list.
const patchKey = "$patch"

// Merge lays a patch over a value, and changes neither. Maps merge by key, and a null removes the key.
// Lists whose items all have a name merge by name. Any other value takes the place of the old one.
func Merge(value, patch any) any {
	switch patch := patch.(type) {
	case tree:
		merged := tree{}
		under, _ := value.(tree)
		maps.Copy(merged, under)
		for key, over := range patch {
			if merged[key] = Merge(merged[key], over); over == nil {
				delete(merged, key)
			}
		}
		return merged
	case []any:
		if !named(patch) {
			return patch
		}
		var merged []any
		if under, _ := value.([]any); named(under) {
			merged = slices.Clone(under)
		}
		for _, item := range patch {
			i := indexOf(merged, item)
			switch deleted := item.(tree)[patchKey] == "delete"; {
			case deleted && i >= 0:
				merged = slices.Delete(merged, i, i+1)
			case deleted:
			case i >= 0:
				merged[i] = Merge(merged[i], item)
			default:
				merged = append(merged, Merge(nil, item))
			}
		}
		return merged
	}
	return patch
}

// Diff returns the patch that Merge turns one map into another with, but for the order of named items.
func Diff(from, to defaults.Tree) defaults.Tree {
	patch := tree{}
	for key := range from {
		if to[key] == nil {
			patch[key] = nil
		}
	}
	for key, wanted := range to {
		fromMap, _ := from[key].(tree)
		toMap, _ := wanted.(tree)
		fromList, _ := from[key].([]any)
		toList, _ := wanted.([]any)
		switch {
		case fromMap != nil && toMap != nil:
			if inner := Diff(fromMap, toMap); len(inner) > 0 {
				patch[key] = inner
			}
		case named(fromList) && named(toList):
			if items := diffItems(fromList, toList); len(items) > 0 {
				patch[key] = items
			}
		case !reflect.DeepEqual(from[key], wanted):
			patch[key] = wanted
		}
	}
	return patch
}

func diffItems(from, to []any) []any {
	var patch []any
	for _, item := range to {
		i := indexOf(from, item)
		if i < 0 {
			patch = append(patch, item)
		} else if inner := Diff(from[i].(tree), item.(tree)); len(inner) > 0 {
			inner["name"] = nameOf(item)
			patch = append(patch, inner)
		}
	}
	for _, item := range from {
		if indexOf(to, item) < 0 {
			patch = append(patch, tree{"name": nameOf(item), patchKey: "delete"})
		}
	}
	return patch
}

// named reports whether the list has items, each a map with a name of its own.
func named(list []any) bool {
	seen := make(map[string]bool, len(list))
	for _, item := range list {
		name := nameOf(item)
		if name == "" || seen[name] {
			return false
		}
		seen[name] = true
	}
	return len(list) > 0
}

func nameOf(item any) string {
	fields, _ := item.(tree)
	name, _ := fields["name"].(string)
	return name
}

func indexOf(list []any, item any) int {
	return slices.IndexFunc(list, func(other any) bool { return nameOf(other) == nameOf(item) })
}
