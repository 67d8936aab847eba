package catalog

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// FlagName gives a flag as the programs know it: without its dashes, and with underscores read as hyphens.
func FlagName(typed string) string {
	return strings.ReplaceAll(strings.TrimLeft(strings.TrimSpace(typed), "-"), "_", "-")
}

// Items returns the items of a flag's comma-separated values, trimmed, without the empty ones.
func Items(values ...string) []string {
	var items []string
	for _, value := range values {
		for item := range strings.SplitSeq(value, ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
	}
	return items
}

// Nearest returns the name that a word most likely misspells, whatever its letter case, or nothing.
func Nearest(word string, names []string) string {
	word = strings.ToLower(word)
	nearest, least := "", min(len(word)/4+2, 4)
	for _, name := range names {
		if max(len(name)-len(word), len(word)-len(name)) >= least {
			continue
		}
		if distance := levenshtein.ComputeDistance(word, strings.ToLower(name)); distance < least {
			nearest, least = name, distance
		}
	}
	return nearest
}
