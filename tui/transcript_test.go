package tui

import (
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/golden"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// TestTranscripts plays testdata/*.txt, at 80×24 unless told otherwise. A line that starts with > is one of:
//
//	saved NAME YAML, open YAML   a saved profile, and the one to start on; both come before any key
//	keys KEY...                  press keys, and type other words
//	paste "TEXT", size W H
//	see TEXT, hidden TEXT        the screen holds the text, or does not
//	saves TEXT, omits TEXT       so does the profile, its lines joined by single spaces
//	ended OUTCOME
//	screen                       the screen follows, which -update writes anew
func TestTranscripts(t *testing.T) {
	for _, file := range testkit.Glob(t, "testdata/*.txt") {
		t.Run(filepath.Base(file), func(t *testing.T) {
			p := player{t: t, host: memoryHost{map[string]defaults.Profile{}}}
			var got strings.Builder
			for text := range strings.Lines(string(testkit.Read(t, file))) {
				if command, ok := strings.CutPrefix(text, "> "); ok {
					got.WriteString(text + p.play(strings.TrimSpace(command)))
				} else if strings.HasPrefix(text, "#") {
					got.WriteString(text)
				}
			}
			golden.File(t, file, []byte(got.String()))
		})
	}
}

type player struct {
	t      *testing.T
	host   memoryHost
	opened *defaults.Profile
	model  *Model
}

func (p *player) parse(text string) *defaults.Profile {
	document := profile.Parse("transcript", []byte(text))
	if len(document.Diagnostics) > 0 {
		p.t.Fatal(document.Diagnostics)
	}
	return &document.Profile
}

func (p *player) play(command string) (printed string) {
	verb, rest, _ := strings.Cut(command, " ")
	switch verb {
	case "saved":
		name, text, _ := strings.Cut(rest, " ")
		p.host.saved[name] = *p.parse(text)
		return ""
	case "open":
		p.opened = p.parse(rest)
		return ""
	}
	if p.model == nil {
		p.model = open(p.host, p.opened, 80, 24)
	}
	m := p.model
	switch verb {
	case "keys":
		press(m, rest)
	case "paste":
		text, err := strconv.Unquote(rest)
		testkit.Must(p.t, err)
		m.Update(tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(text), Paste: true})
	case "size":
		var size tea.WindowSizeMsg
		_, err := fmt.Sscan(rest, &size.Width, &size.Height)
		testkit.Must(p.t, err)
		m.Update(size)
	case "see", "hidden":
		p.expect(command, screenOf(m), rest, verb == "see")
	case "saves", "omits":
		saved, err := profile.Encode(m.wizard.Profile())
		testkit.Must(p.t, err)
		p.expect(command, string(saved), rest, verb == "saves")
	case "ended":
		p.expect(command, fmt.Sprint(m.ended, [...]string{"interrupted", "discarded", "written"}[m.outcome]), "true"+rest, true)
	case "screen":
		return screenOf(m)
	default:
		p.t.Fatalf("no such command: %s", command)
	}
	return ""
}

func (p *player) expect(command, whole, part string, held bool) {
	if strings.Contains(strings.Join(strings.Fields(whole), " "), part) != held {
		p.t.Errorf("failed: %s\n%s", command, whole)
	}
}
