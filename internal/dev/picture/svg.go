package main

import (
	"fmt"
	"html"
	"regexp"
	"strconv"
	"strings"

	"github.com/charmbracelet/lipgloss"
)

const (
	cellWidth, cellHeight = 9, 19
	baseline, padding     = 14, 14
	ink, paper            = "#d8dce8", "#16161e"
)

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

// piece is a code, a run of one kind of line, a run of spaces, or words with single spaces between them.
var piece = regexp.MustCompile(`\x1b\[[0-9;]*m|─+|[│╭╮╰╯]| +|[^\x1b ─│╭╮╰╯]+( [^\x1b ─│╭╮╰╯]+)*`)

// strokes draws borders as paths from a cell's top left corner, since fonts leave gaps between them.
var strokes = map[string]string{
	"│": "m4.5 0v19", "╭": "m4.5 19v-5q0-4.5 4.5-4.5", "╮": "m4.5 19v-5q0-4.5-4.5-4.5", "╰": "m4.5 0v5q0 4.5 4.5 4.5", "╯": "m4.5 0v5q0 4.5-4.5 4.5",
}

// svg shows the frames in turn, for ever. Each line is drawn once, however many frames have it.
func svg(frames []frame) string {
	var style, lines, screens strings.Builder
	total, start, ids := 0.0, 0.0, map[string]int{}
	for _, f := range frames {
		total += f.seconds
	}
	for i, f := range frames {
		fmt.Fprintf(&style, "#f%d{animation:f%[1]d %gs step-end infinite}@keyframes f%[1]d{0%%{opacity:0}%.2[3]f%%{opacity:1}%.2[4]f%%,100%%{opacity:0}}\n",
			i, total, 100*start/total, 100*(start+f.seconds)/total)
		start += f.seconds
		opacity := 0
		if i == stillScreen {
			opacity = 1
		}
		fmt.Fprintf(&screens, `<g id="f%d" opacity="%d">`, i, opacity)
		for row, line := range strings.Split(f.screen, "\n") {
			if ids[line] == 0 {
				ids[line] = len(ids) + 1
				fmt.Fprintf(&lines, `<g id="l%d">%s</g>`+"\n", ids[line], drawLine(line))
			}
			fmt.Fprintf(&screens, `<use href="#l%d" x="%d" y="%d"/>`, ids[line], padding, padding+row*cellHeight)
		}
		screens.WriteString("</g>\n")
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="15">
<title>The kubewiz wizard: a starting point is picked, each answer shows the flags that it changes, and the files are reviewed</title>
<style>path{fill:none}@media (prefers-reduced-motion:no-preference){
%s}</style>
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
<defs>
%s</defs>
%s</svg>
`, columns*cellWidth+2*padding, rows*cellHeight+2*padding, &style, paper, &lines, &screens)
}

func drawLine(line string) string {
	var drawn strings.Builder
	p, x := pen{ink: ink}, 0
	for _, text := range piece.FindAllString(line, -1) {
		if codes, isCode := strings.CutPrefix(text, "\x1b["); isCode {
			p.set(strings.Split(strings.TrimSuffix(codes, "m"), ";"))
			continue
		}
		width := lipgloss.Width(text) * cellWidth
		if p.paper != "" {
			fmt.Fprintf(&drawn, `<rect x="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, x, width, cellHeight, p.paper)
		}
		stroke := strokes[text]
		if strings.HasPrefix(text, "─") {
			stroke = "m0 9.5h" + strconv.Itoa(width)
		}
		if stroke != "" {
			fmt.Fprintf(&drawn, `<path d="M%d 0%s" stroke="%s"/>`, x, stroke, p.ink)
		} else if text[0] != ' ' {
			weight := ""
			if p.bold {
				weight = ` font-weight="bold"`
			}
			fmt.Fprintf(&drawn, `<text x="%d" y="%d" textLength="%d" fill="%s"%s>%s</text>`, x, baseline, width, p.ink, weight, html.EscapeString(text))
		}
		x += width
	}
	return drawn.String()
}
