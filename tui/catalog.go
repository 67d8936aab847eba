package tui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/sahilm/fuzzy"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/wizard"
)

// entry is something of the catalog that can be set.
type entry struct {
	wizard.Override
	shape, standard string
}

func entriesOf(c *defaults.Component) []entry {
	known := catalog.For(string(c.Name), c.Version.Minor)
	if known == nil {
		return nil
	}
	entries := make([]entry, 0, len(known.Flags)+len(known.Fields)+len(known.Plugins)+len(known.Controllers)+len(known.Gates))
	add := func(kind catalog.Kind, name, shape, standard string) {
		entries = append(entries, entry{wizard.Override{Component: c.Name, Pool: c.Pool, Kind: kind, Name: name}, shape, standard})
	}
	for _, flag := range known.Flags {
		add(catalog.FlagKind, flag.Name, flag.Type, known.Default(flag.Name, c.ConfigAPIVersion != ""))
	}
	for _, field := range known.Fields {
		if field.Flag == "" && field.Type != catalog.Struct {
			add(catalog.FieldKind, field.Path, string(field.Type), field.Default)
		}
	}
	for _, plugin := range known.Plugins {
		add(catalog.PluginKind, plugin.Name, "plugin", strconv.FormatBool(plugin.On))
	}
	for _, controller := range known.Controllers {
		add(catalog.ControllerKind, controller.Name, "controller", strconv.FormatBool(!controller.Off))
	}
	for _, gate := range known.Gates {
		add(catalog.GateKind, gate.Name, gate.Stage+" gate", strconv.FormatBool(gate.Default))
	}
	return entries
}

// summary says in a line what an override sets.
func summary(o wizard.Override, minor int) string {
	known := catalog.For(string(o.Component), minor)
	switch o.Kind {
	case catalog.FlagKind:
		return catalog.Summary(string(o.Component), o.Name)
	case catalog.FieldKind:
		return "A field of the config file. Give a list or an object as JSON."
	case catalog.GateKind:
		if gate := known.Gate(o.Name); gate != nil && gate.Locked {
			return "A feature gate that is locked to its default."
		}
		return "A feature gate: true or false."
	case catalog.PluginKind:
		return "An admission plugin: true enables it, false disables it."
	default:
		return "A controller: true runs it, false stops it."
	}
}

// searchable lists the entries of each component once, those of the panel in view first.
// A kubelet's are for the pool in view or, from any other panel, for every pool.
func (m *Model) searchable() (entries []entry) {
	seen := map[defaults.ComponentName]bool{}
	if panel := m.current().panel; panel != nil && panel.Component != nil {
		entries, seen[panel.Component.Name] = entriesOf(panel.Component), true
	}
	for _, c := range m.wizard.Plan().WithEtcd().Components {
		if !seen[c.Name] {
			c.Pool, seen[c.Name] = "", true
			entries = append(entries, entriesOf(&c)...)
		}
	}
	return entries
}

func (m *Model) openCatalog(string) {
	m.keepTyped()
	entries := m.searchable()
	plan := m.wizard.Plan()
	if len(entries) == 0 {
		m.object("The catalog does not go back to " + plan.KubernetesVersion + ". Add flags in the profile.")
		return
	}
	names, items := make([]string, len(entries)), make([]item, len(entries))
	for i := range entries {
		names[i], items[i] = entries[i].Name, m.catalogItem(&entries[i])
	}
	find := func(typed string) []item {
		if typed = strings.ReplaceAll(strings.TrimLeft(typed, "-"), " ", ""); typed == "" {
			return items
		}
		order := ranked(typed, names)
		found := make([]item, len(order))
		for i, at := range order {
			found[i] = items[at]
		}
		return found
	}
	m.openMenu(&menu{title: fmt.Sprintf("Add a flag, gate, controller or plugin of 1.%d", plan.Version.Minor), wide: true, find: find})
}

// ranked gives the positions of the names that match, best first. A name that holds the text whole
// comes before any that only has its letters. Of equal ones, the earlier comes first.
func ranked(typed string, names []string) []int {
	const whole = 1 << 20
	lower, scores := strings.ToLower(typed), make([]int, len(names))
	var order []int
	for _, match := range fuzzy.FindNoSort(typed, names) {
		order, scores[match.Index] = append(order, match.Index), match.Score
		if strings.Contains(strings.ToLower(match.Str), lower) {
			scores[match.Index] += whole
		}
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	return order
}

func (m *Model) catalogItem(e *entry) item {
	plan := m.wizard.Plan()
	return item{
		describe: func() string {
			return fmt.Sprintf("%s %s: %s, default %s\n%s", e.Component, e.Name, e.shape, cmp.Or(e.standard, "empty"), summary(e.Override, plan.Version.Minor))
		},
		draw: func(width int) line {
			component := strings.TrimSuffix(strings.TrimPrefix(string(e.Component), "kube-"), "-manager")
			about := summary(e.Override, plan.Version.Minor)
			return slices.Concat(
				line{m.ink.plain.say(e.Name)}.fit(clamp(width-38, 20, 48)), line{gap(1)},
				line{m.ink.muted.say(component)}.fit(11), line{m.ink.muted.say(e.shape)}.fit(11), line{gap(1)},
				line{m.ink.value.say(e.standard)}.fit(14), line{gap(2), m.ink.muted.say(about)}.fit(max(width-86, 0)),
			)
		},
		choose: func() {
			value := e.standard
			if c := plan.Component(e.Component, e.Pool); c != nil && c.Setting(e.Name) != nil {
				value = c.Setting(e.Name).Value
			}
			m.pane.filter = ""
			m.askOverride(e.Override, value)
		},
	}
}
