// Package keypress lets tests press keys by name. It is apart from testkit so that
// only tests of the terminal link bubbletea, which asks the terminal questions as it loads.
package keypress

import (
	"strings"

	tea "github.com/charmbracelet/bubbletea"
)

// Named gives what a terminal sends for a key such as enter, space or alt+3. Any other word is typed.
func Named(name string) tea.KeyMsg {
	if name == "space" {
		return tea.KeyMsg{Type: tea.KeySpace, Runes: []rune{' '}}
	}
	for kind := tea.KeyF20; kind <= tea.KeyBackspace; kind++ {
		if kind != tea.KeyRunes && kind.String() == name {
			return tea.KeyMsg{Type: kind}
		}
	}
	text, alt := strings.CutPrefix(name, "alt+")
	return tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Alt: alt}
}
