package defaults

import (
	"strconv"
	"strings"
)

// when returns the text if the condition holds, and else nothing.
func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

func counted(n int, noun string) string {
	switch {
	case n == 1:
		return "1 " + noun
	case noun[len(noun)-1] == 's':
		noun += "e"
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// joinWithAnd lists words as a sentence does: a, b and c.
func joinWithAnd(words []string) string {
	if last := len(words) - 1; last > 0 {
		return strings.Join(words[:last], ", ") + " and " + words[last]
	}
	return firstOr(words)
}

// hyphenated gives a name for a cloud that allows no dots.
func hyphenated(name string) string { return strings.ReplaceAll(name, ".", "-") }
