package catalog

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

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
