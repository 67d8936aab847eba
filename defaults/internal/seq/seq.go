// Package seq has the few operations on slices that the standard library lacks.
package seq

import "slices"

// First returns the first item, or else the zero value.
func First[T any](list []T) (first T) {
	if len(list) > 0 {
		first = list[0]
	}
	return first
}

// Map converts each item.
func Map[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// Count returns how many items match.
func Count[T any](list []T, matches func(T) bool) (n int) {
	for _, item := range list {
		if matches(item) {
			n++
		}
	}
	return n
}

// Without returns the items that are not among the others.
func Without(items, others []string) []string {
	return slices.DeleteFunc(slices.Clone(items), func(item string) bool { return slices.Contains(others, item) })
}

// Distinct drops empty and repeated names, and keeps the order of the rest.
func Distinct(names []string) []string {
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

// Strings converts values of a string type.
func Strings[T ~string](values ...T) []string {
	return Map(values, func(value T) string { return string(value) })
}

// HasRepeats reports whether an item is there twice.
func HasRepeats(items []string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(items)))) < len(items)
}
