package redact

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/internal/pattern"
)

var (
	// secretAssignment matches a line up to the value of something that is named as a secret is.
	secretAssignment = pattern.Lazy(secretKey + `["']?(?:[ \t]*[:=]|,?[\s+-]+"?value"?:|[ \t]+)[ \t]*`)
	// secretHolder matches a line that the secrets below it belong to.
	secretHolder = pattern.Lazy(`(?:` + secretKey + `|(?i:secrets|tokens|headers))["']?[ \t]*(?::|,?$)|PRIVATE KEY-----|^(?:data|stringData):`)
)

// Line returns the last of a file's lines, for showing it. It hides more than Text does, as that
// line may be broken: all that follows a secret's name, and the whole of a line that lies under one.
func Line(lines []string) (line string, ok bool) {
	line = lines[len(lines)-1]
	if isUnderSecret(lines) {
		return "", false
	}
	if at := secretAssignment().FindStringIndex(line); at != nil && at[1] < len(line) {
		line = line[:at[1]] + "***"
	}
	return Text(line), true
}

// isUnderSecret looks at the line above the last, and at each that is indented less than all that follow it.
func isUnderSecret(lines []string) bool {
	indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t-")) }
	last := len(lines) - 1
	least, inSecret := indentOf(lines[last]), false
	for i, line := range slices.Backward(lines[:last]) {
		if strings.HasPrefix(line, "---") && !strings.HasPrefix(line, "----") {
			break
		}
		holds := strings.TrimSpace(line) != "" && (indentOf(line) < least || i == last-1 && continuesBelow(line, lines[last]))
		if holds && secretHolder().MatchString(line) {
			if !strings.HasPrefix(line, "data:") {
				return true
			}
			inSecret = true
		}
		if holds {
			least = min(least, indentOf(line))
		}
		if line == "kind: ConfigMap" {
			inSecret = false
		}
	}
	return inSecret
}

// continuesBelow reports whether a line may hold the value that the one above it names.
func continuesBelow(above, line string) bool {
	return strings.HasPrefix(strings.TrimSpace(line), "value:") || strings.HasSuffix(strings.TrimRight(above, " |>-"), ":") || !strings.Contains(line, ": ")
}
