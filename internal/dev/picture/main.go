// Command picture draws the README's picture of the wizard: it presses keys in the real model,
// and writes the screen as SVG to the file that its argument names.
package main

import (
	"fmt"
	"html"
	"log"
	"os"
	"regexp"
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/lipgloss"
	"github.com/muesli/termenv"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/themes"
	"github.com/kubewiz/kubewiz/tui"
)

const (
	columns, rows         = 132, 30
	cellWidth, cellHeight = 9, 19
	baseline, padding     = 14, 14
	ink, paper            = "#d8dce8", "#16161e"
)

func main() {
	log.SetFlags(0)
	if len(os.Args) != 2 {
		log.Fatal("usage: picture FILE.svg")
	}
	if err := os.WriteFile(os.Args[1], []byte(svg(screen())), 0o644); err != nil {
		log.Fatal(err)
	}
}

// screen shows dual stack highlighted, and not yet chosen. Nothing on the way there needs a host.
func screen() string {
	lipgloss.SetColorProfile(termenv.TrueColor)
	model := tui.New(nil, themes.All()[0], &defaults.Profile{Name: "homelab", Networking: defaults.Networking{Plugin: defaults.Cilium}})
	model.Update(tea.WindowSizeMsg{Width: columns, Height: rows})
	for _, key := range []tea.KeyType{tea.KeyEnter, tea.KeyEnter, tea.KeyEnter, tea.KeyEnter, tea.KeyEnd} {
		model.Update(tea.KeyMsg{Type: key})
	}
	return model.View()
}

type pen struct {
	ink, paper string
	bold       bool
}

// set follows the codes that lipgloss gives the dark theme: reset, bold and 24-bit colours.
func (p *pen) set(codes []string) {
	for i := 0; i < len(codes); i++ {
		switch codes[i] {
		case "0":
			*p = pen{ink: ink}
		case "1":
			p.bold = true
		case "38":
			p.ink, i = "rgb("+strings.Join(codes[i+2:i+5], ",")+")", i+4
		case "48":
			p.paper, i = "rgb("+strings.Join(codes[i+2:i+5], ",")+")", i+4
		}
	}
}

// piece is a code, a run of one kind of line, a run of spaces, or a word.
var piece = regexp.MustCompile(`\x1b\[[0-9;]*m|─+|[│╭╮╰╯]| +|[^\x1b ─│╭╮╰╯]+`)

// strokes draws borders as paths from a cell's top left corner, since fonts leave gaps between them.
var strokes = map[string]string{
	"│": "m4.5 0v19", "╭": "m4.5 19v-5q0-4.5 4.5-4.5", "╮": "m4.5 19v-5q0-4.5-4.5-4.5", "╰": "m4.5 0v5q0 4.5 4.5 4.5", "╯": "m4.5 0v5q0 4.5-4.5 4.5",
}

func svg(screen string) string {
	var shapes, words strings.Builder
	p := pen{ink: ink}
	for row, line := range strings.Split(screen, "\n") {
		x, y := padding, padding+row*cellHeight
		for _, text := range piece.FindAllString(line, -1) {
			if codes, isCode := strings.CutPrefix(text, "\x1b["); isCode {
				p.set(strings.Split(strings.TrimSuffix(codes, "m"), ";"))
				continue
			}
			width := lipgloss.Width(text) * cellWidth
			if p.paper != "" {
				fmt.Fprintf(&shapes, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`+"\n", x, y, width, cellHeight, p.paper)
			}
			stroke := strokes[text]
			if strings.HasPrefix(text, "─") {
				stroke = "m0 9.5h" + strconv.Itoa(width)
			}
			if stroke != "" {
				fmt.Fprintf(&shapes, `<path d="M%d %d%s" fill="none" stroke="%s"/>`+"\n", x, y, stroke, p.ink)
			} else if text[0] != ' ' {
				weight := ""
				if p.bold {
					weight = ` font-weight="bold"`
				}
				fmt.Fprintf(&words, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`+"\n", x, y+baseline, width, p.ink, weight, html.EscapeString(text))
			}
			x += width
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">
<title>The kubewiz wizard: a form, beside the flags that its highlighted option would change</title>
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
%s%s</svg>
`, columns*cellWidth+2*padding, rows*cellHeight+2*padding, paper, &shapes, &words)
}
