package kops

import (
	"encoding/json"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func randomTree(random *rand.Rand, depth int) tree {
	fields := tree{}
	for _, key := range []string{"a", "b", "c"} {
		switch choice := random.IntN(6); {
		case choice == 0:
			fields[key] = random.IntN(2) == 0
		case choice == 1:
			fields[key] = []any{"x", "y"}[:random.IntN(3)]
		case depth == 0 || choice == 2:
		case choice == 3:
			fields[key] = randomTree(random, depth-1)
		default:
			items := []any{}
			for _, name := range []string{"p", "q", "r"}[random.IntN(3):] {
				item := randomTree(random, depth-1)
				item["name"] = name
				items = append(items, item)
			}
			fields[key] = items
		}
	}
	return fields
}

// canonical spells a value with its named items in order.
func canonical(value any) string {
	var parts []string
	switch value := value.(type) {
	case tree:
		for key, inner := range value {
			parts = append(parts, key+":"+canonical(inner))
		}
		return "{" + strings.Join(slices.Sorted(slices.Values(parts)), ",") + "}"
	case []any:
		if named(value) {
			for _, item := range value {
				parts = append(parts, canonical(item))
			}
			return "[" + strings.Join(slices.Sorted(slices.Values(parts)), ",") + "]"
		}
	}
	text, _ := json.Marshal(value)
	return string(text)
}

func TestMergeUndoesDiff(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		from, to := randomTree(random, 2), randomTree(random, 2)
		before := canonical(from)
		patch := Diff(from, to)
		if got := canonical(Merge(from, patch)); got != canonical(to) || canonical(from) != before {
			t.Fatalf("%s with %s\n gives %s\n  want %s", before, canonical(patch), got, canonical(to))
		}
		if same := Diff(to, to); len(same) > 0 {
			t.Fatalf("%s differs from itself by %s", canonical(to), canonical(same))
		}
	}
}
