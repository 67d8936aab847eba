package tui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/viewport"
)

// pager is a page of text over the whole screen.
type pager struct {
	title string
	lines func(width int) []line
	page  viewport.Model
}

// textWidth keeps prose readable on a wide terminal.
const textWidth = 110

// ShowText opens a page over the wizard, which esc closes. The text's first line is its heading.
// Where a line wraps, it keeps its indent or its last column.
func (m *Model) ShowText(title, text string) {
	m.pager = &pager{title: title, lines: func(width int) []line {
		var lines []line
		for paragraph := range strings.Lines(text) {
			paragraph = strings.TrimRight(paragraph, " \n")
			indent := len(paragraph) - len(strings.TrimLeft(paragraph, " "))
			if column := strings.LastIndex(paragraph, "  ") + 2; column > 1 && column < width/2 {
				indent = column
			}
			tone := m.ink.plain
			if lines == nil {
				tone = m.ink.title
			}
			lines = append(lines, line{tone.say(paragraph)}.wrap(width, indent)...)
		}
		return lines
	}}
}

// openHelp lists every key, the group that fits the moment first.
func (m *Model) openHelp(string) {
	if m.pager != nil {
		m.pager = nil
		return
	}
	in, all := m.scope(), m.keys
	if first := slices.IndexFunc(all, func(g group) bool {
		return slices.ContainsFunc(g.bindings, func(b binding) bool { return b.in&in != 0 && b.in&inWizard != inWizard && b.in&inForm != inForm })
	}); first > 0 {
		all = slices.Concat(all[first:first+1], all[:first], all[first+1:])
	}
	m.pager = &pager{title: "Keys", lines: func(width int) []line {
		const keyWidth = 20
		lines := line{m.ink.muted.say("In a text field, letters and digits type: use the other keys of a row.")}.wrap(width, 0)
		for _, g := range all {
			lines = append(lines, nil, line{m.ink.title.say(g.title)})
			for i := range g.bindings {
				b := &g.bindings[i]
				keys := line{m.ink.accent.say(b.spelt())}.fit(keyWidth)
				lines = append(lines, append(keys, m.ink.plain.say(b.does)).wrap(width, keyWidth)...)
			}
		}
		marks := "+ added   - removed   ~ altered   * set by you   ✗ error   ! warning"
		return append(append(lines, nil, line{m.ink.title.say("Marks")}), line{m.ink.plain.say(marks)}.wrap(width, 0)...)
	}}
}

func (m *Model) pagerBox(width, height int) []line {
	page := &m.pager.page
	lines := m.pager.lines(min(width-6, textWidth))
	page.Width, page.Height = width-6, height-2
	page.SetContent(draw(lines, page.Width))
	page.SetYOffset(page.YOffset)
	var shown []line
	for text := range strings.SplitSeq(page.View(), "\n") {
		// The viewport has padded this to its width, and it was made safe before it went in.
		shown = append(shown, line{gap(2), span{text: text, width: page.Width}})
	}
	f := m.frame(true, m.pager.title)
	if len(lines) > page.Height {
		f.bottomRight = line{m.ink.muted.say(fmt.Sprintf("%s more", beyond(page.YOffset, len(lines)-page.YOffset-page.Height)))}
	}
	return f.box(shown, width, height)
}
