// Command picture draws the README's recording of the wizard: it presses keys in the real model,
// and writes the screens as an animated SVG to the file that its argument names.
package main

import (
	"errors"
	"log"
	"os"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/keypress"
	"github.com/kubewiz/kubewiz/internal/host"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/themes"
	"github.com/kubewiz/kubewiz/tui"
)

const columns, rows = 132, 26

// script gives the keys that lead to each screen, and how many seconds it stays.
var script = []struct {
	keys    string
	seconds float64
}{
	{"", 1.5}, {"down", 1}, {"down", 1}, {"down", 2},
	{"enter enter", 2},
	{"enter enter enter", 2.5},
	{"enter end", 3},
	{"up up enter enter 10.96.0.0/16", 3},
	{"ctrl+f", 1.5},
	{"ctrl+k prometheus", 2},
	{"enter space", 3},
	{"alt+8", 3}, {"down", 2},
}

// stillScreen is the one to show where nothing may move.
const stillScreen = 6

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: picture FILE.svg")
	}
	if err := os.WriteFile(os.Args[1], []byte(svg(record())), 0o644); err != nil {
		log.Fatal(err)
	}
}

// newcomer is kubewiz's own host, for someone who has saved nothing yet.
type newcomer struct{ *host.Host }

func (newcomer) Saved() []string { return nil }

func (newcomer) Import(string) (defaults.Profile, string, error) {
	return defaults.Profile{}, "", errors.New("the recording opens no files")
}

type frame struct {
	screen  string
	seconds float64
}

func record() []frame {
	lipgloss.SetColorProfile(termenv.TrueColor)
	blank := profile.Parse("", []byte("apiVersion: "+defaults.APIVersion))
	model := tui.New(newcomer{host.New(blank, "out", "prod.yaml")}, themes.All()[0], nil)
	model.Update(tea.WindowSizeMsg{Width: columns, Height: rows})
	var frames []frame
	for _, step := range script {
		for key := range strings.FieldsSeq(step.keys) {
			model.Update(keypress.Named(key))
		}
		frames = append(frames, frame{model.View(), step.seconds})
	}
	return frames
}
