package themes

import (
	"testing"

	"github.com/charmbracelet/lipgloss"
)

func TestSixteenColoursHoldOnAnyPalette(t *testing.T) {
	theme, _ := Named("16-colours")
	for _, style := range []lipgloss.Style{theme.Accent, theme.FocusBorder, theme.Value, theme.Selected} {
		if colour := style.GetForeground(); colour == lipgloss.Color("4") || colour == lipgloss.Color("12") {
			t.Errorf("blue (%v) is unreadable on many dark terminals", colour)
		}
	}
	if !theme.Selected.GetReverse() {
		t.Error("the selected row should reverse the terminal's own colours")
	}
}
