package tui

import (
	"slices"
	"strings"

	"github.com/charmbracelet/bubbles/textinput"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/themes"
	"github.com/kubewiz/kubewiz/wizard"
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

// openStart offers the saved profiles, each previewed as it is highlighted.
func (m *Model) openStart() {
	items := []item{{label: "New cluster", about: "Every question has a default, so enter alone leads to working files.", highlight: m.sync, choose: m.sync}}
	for _, name := range m.host.Saved() {
		items = append(items, item{
			label: name, about: "Open these answers, to change them or to write their files again.",
			highlight: func() {
				if answers, ok := m.load(name); ok {
					plan := wizard.New(answers).Plan()
					m.look = look{before: plan, after: plan}
					m.tell(describe(plan))
				}
			},
			choose: func() {
				answers, err := m.host.Adopt(name)
				if err != nil {
					m.openStart()
					m.object(err.Error())
					return
				}
				m.begin(answers)
			},
		})
	}
	if len(items) > 1 {
		m.openMenu(&menu{title: "Start", intro: "Start afresh, or open what you saved.", items: items})
	}
}

func describe(plan *defaults.Plan) string {
	return strings.Join([]string{plan.Name, string(plan.Target), string(plan.Effective.Cloud.Provider), plan.KubernetesVersion}, " · ")
}

func (m *Model) load(name string) (defaults.Profile, bool) {
	answers, err := m.host.Load(name)
	if err != nil {
		m.look = look{}
		m.object(err.Error())
	}
	return answers, err == nil
}

func (m *Model) openCompare(string) {
	var items []item
	add := func(kind, name string, other func() *defaults.Plan) {
		items = append(items, item{
			label: name, note: kind, about: "Only differences are shown, and your answers stay as they are. Enter moves into them.",
			highlight: func() {
				if plan := other(); plan != nil {
					m.look = look{before: m.wizard.Plan(), after: plan, against: name}
				}
			},
			choose: func() { m.enterPane("") },
		})
	}
	for _, other := range m.wizard.Alternatives() {
		add(other.Title, other.Value, func() *defaults.Plan {
			// These fields hold any text.
			plan, _ := m.wizard.Try(wizard.Set(other.Path, other.Value))
			return plan
		})
	}
	for _, name := range m.host.Saved() {
		add("profile", name, func() *defaults.Plan {
			if answers, ok := m.load(name); ok {
				return wizard.New(answers).Plan()
			}
			return nil
		})
	}
	m.openMenu(&menu{title: "Compare with", intro: "A version, cloud, plugin, target or saved profile.", find: func(typed string) []item {
		return slices.DeleteFunc(slices.Clone(items), func(i item) bool {
			return !strings.Contains(strings.ToLower(i.note+" "+i.label), strings.ToLower(typed))
		})
	}})
}

func (m *Model) openThemes(string) {
	worn := m.theme
	list := &menu{title: "Theme", cancel: func() { m.wear(worn) }}
	for i, theme := range themes.All() {
		if theme.Name == worn.Name {
			list.cursor = i
		}
		list.items = append(list.items, item{
			label: theme.Name, about: theme.Name + ": " + theme.Summary + ". Enter keeps it, for the next run too.",
			highlight: func() { m.wear(theme) },
			choose: func() {
				if err := m.host.RememberTheme(theme.Name); err != nil {
					m.object("The theme cannot be remembered: " + err.Error())
				}
			},
		})
	}
	m.openMenu(list)
}

func (m *Model) quit(string) {
	switch {
	case m.pager != nil || m.menu != nil && m.menu.title != "Start":
		m.retreat("")
	case !m.wizard.Edited():
		m.end(Interrupted)
	default:
		m.openMenu(&menu{title: "Quit", intro: "Nothing has been written.", items: []item{
			{label: "Quit, keep the answers", about: "The next run offers to resume them.", choose: func() { m.end(Interrupted) }},
			{label: "Quit, discard them", about: "What you changed in this run is lost.", choose: func() { m.end(discarded) }},
			{label: "Stay", choose: func() {}},
		}})
	}
}
