package tui

import (
	"strings"

	"github.com/charmbracelet/bubbles/textinput"
)

// menu is a list to choose from. It stands in the form's place, so that the preview can follow it.
type menu struct {
	title, intro string
	items        []item
	cursor, top  int
	// find, if set, gives the items for what is typed.
	find  func(typed string) []item
	input textinput.Model
	// wide takes the preview's place too.
	wide bool
	// cancel, if set, takes back what highlighting did.
	cancel func()
}

type item struct {
	label, note, about string
	// draw and describe, if set, take the place of those, in a list too long to spell out ahead.
	draw      func(width int) line
	describe  func() string
	highlight func()
	choose    func()
}

func (m *Model) openMenu(menu *menu) {
	m.keepTyped()
	m.menu, menu.input = menu, newInput("")
	if menu.find != nil {
		menu.items = menu.find("")
	}
	m.highlight(menu.cursor)
}

func (m *Model) searchMenu() {
	m.menu.items = m.menu.find(strings.TrimSpace(m.menu.input.Value()))
	m.highlight(0)
}

func (m *Model) highlight(at int) {
	m.menu.cursor = clamp(at, 0, len(m.menu.items)-1)
	if len(m.menu.items) > 0 && m.menu.items[m.menu.cursor].highlight != nil {
		m.menu.items[m.menu.cursor].highlight()
	}
}

func (m *Model) choose(string) {
	if len(m.menu.items) > 0 {
		chosen := m.menu.items[m.menu.cursor]
		m.menu = nil
		chosen.choose()
	}
}

func (m *Model) closeMenu() {
	if m.menu.input.Value() != "" {
		m.menu.input.Reset()
		m.searchMenu()
		return
	}
	if m.menu.cancel != nil {
		m.menu.cancel()
	}
	m.menu = nil
	m.tryPending()
}

func (m *Model) menuBox(width, height int) []line {
	menu, inner := m.menu, width-3
	var head []line
	if height >= 14 {
		head = append(head, nil)
	}
	if menu.intro != "" {
		head = append(append(head, atMost(m.paragraph(m.ink.plain, "", menu.intro, inner), height-7, inner)...), nil)
	}
	if menu.find != nil {
		head = append(head, m.inputLines(&menu.input, "/", "type to search", inner)...)
	}
	list := m.listLines(len(menu.items), menu.cursor, &menu.top, height-2-len(head), inner, func(i, width int) line {
		entry := menu.items[i]
		if entry.draw != nil {
			return entry.draw(width)
		}
		return apart(line{m.ink.plain.say(entry.label)}, line{m.ink.muted.say(entry.note)}, width)
	})
	if len(list) == 0 {
		list = m.paragraph(m.ink.muted, "", "Nothing matches.", inner)
	}
	return m.frame(true, menu.title).box(append(head, list...), width, height)
}

func (m *Model) menuDetail() []line {
	if len(m.menu.items) == 0 {
		return nil
	}
	entry := m.menu.items[m.menu.cursor]
	if entry.describe != nil {
		entry.about = entry.describe()
	}
	var parts []line
	for part := range strings.Lines(entry.about) {
		parts = append(parts, line{m.ink.plain.say(strings.TrimSpace(part))})
	}
	return parts
}
