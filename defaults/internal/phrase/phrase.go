// Package phrase builds the parts of messages.
package phrase

import (
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/seq"
)

// When returns the text if the condition holds, and else nothing.
func When(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// Counted gives a number with its noun, such as 1 node or 2 addresses.
func Counted(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun[len(noun)-1] == 's':
		noun += "e"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// JoinWithAnd lists words as a sentence does: a, b and c.
func JoinWithAnd(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return seq.First(words)
}

// Hyphenated gives a name for a cloud that allows no dots.
func Hyphenated(name string) string { return strings.ReplaceAll(name, ".", "-") }
