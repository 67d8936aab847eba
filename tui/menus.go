package tui

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/themes"
	"github.com/kubewiz/kubewiz/wizard"
)

const startTitle = "Start"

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
		m.openMenu(&menu{title: startTitle, intro: "Start afresh, or open what you saved.", items: items})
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
	case m.pager != nil || m.menu != nil && m.menu.title != startTitle:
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
