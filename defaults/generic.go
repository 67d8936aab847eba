package defaults

import (
	"slices"
)

// firstOr returns the first item, or else the zero value.
func firstOr[T any](list []T) (first T) {
	if len(list) > 0 {
		first = list[0]
	}
	return first
}

func mapItems[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func countFunc[T any](list []T, matches func(T) bool) (n int) {
	for _, item := range list {
		if matches(item) {
			n++
		}
	}
	return n
}

// without returns the items that are not among the others.
func without(items, others []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
}

// distinct drops empty and repeated names, and keeps the order of the rest.
func distinct(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	var kept []string
	seen := map[string]bool{"": true}
	for _, name := range names {
		if !seen[name] {
			seen[name] = true
			kept = append(kept, name)
		}
	}
	return kept
}

func texts[T ~string](values ...T) []string {
	return mapItems(values, func(value T) string { return string(value) })
}
