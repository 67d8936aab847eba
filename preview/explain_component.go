package preview

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// The furthest that a long name or default pushes the columns after it.
const (
	nameColumn    = 64
	defaultColumn = 26
)

// option is a line of a component's table.
type option struct{ name, upstream, last string }

// explainComponent lists every flag by section with its upstream default, and then
// its effective value or, without a plan, its summary.
func (t Topic) explainComponent(planned []*defaults.Component) (string, error) {
	c := &defaults.Component{Name: t.Component}
	header := option{"FLAG", "UPSTREAM DEFAULT", "WHAT IT IS FOR"}
	title := string(t.Component)
	if len(planned) > 0 {
		// The first pool of ordinary nodes tells more than the control plane's.
		c = planned[max(0, slices.IndexFunc(planned, func(c *defaults.Component) bool { return c.Pool != defaults.ControlPlanePool }))]
		header.last = "EFFECTIVE VALUE"
		title += when(c.Pool != "", " on "+Safe(c.Pool))
		t.Minor = c.Version.Minor
	}
	known := catalog.For(string(t.Component), t.Minor)
	if known == nil && len(planned) == 0 {
		return "", fmt.Errorf("kubewiz has no list of the flags of %s 1.%d: with a profile it lists those that it sets", t.Component, t.Minor)
	}
	sections := optionsBySection(c, cmp.Or(known, &catalog.Component{}), len(planned) > 0)
	var text strings.Builder
	fmt.Fprintf(&text, "%s, %s\n", title, t.version())
	for _, section := range slices.Sorted(maps.Keys(sections)) {
		fmt.Fprintf(&text, "\n%s\n", section)
		writeOptions(&text, append([]option{header}, sections[section]...))
	}
	if t.Plan != nil && len(planned) == 0 {
		text.WriteString(t.notPlanned())
	}
	return text.String() + t.versionNote(), nil
}

func optionsBySection(c *defaults.Component, known *catalog.Component, effective bool) map[string][]option {
	sections := map[string][]option{}
	add := func(section, name, label, upstream string) {
		o := option{label, orEmpty(upstream), catalog.Summary(string(c.Name), name)}
		if effective {
			o.last = o.upstream
		}
		if setting := c.Setting(name); setting != nil {
			o.last = orEmpty(setting.Value) + "  # " + why(setting)
		}
		sections[section] = append(sections[section], o)
	}
	for i := range known.Flags {
		flag := &known.Flags[i]
		add(cmp.Or(flag.Section, "all flags"), flag.Name, "--"+flag.Name+when(flag.Deprecated && flag.Field == "", " (deprecated)"), known.Default(flag.Name, c.ConfigAPIVersion != ""))
	}
	for _, field := range known.Fields {
		if field.Flag == "" && field.Type != catalog.Struct {
			add(fieldSection, field.Path, field.Path, field.Default)
		}
	}
	for i := range c.Settings {
		if s := &c.Settings[i]; known.Flag(s.Flag) == nil && known.Field(s.Field) == nil {
			add("not in the catalog", s.Name(), when(s.Flag != "", "--")+s.Name(), "?")
		}
	}
	return sections
}

func writeOptions(text *strings.Builder, options []option) {
	widen := func(width int, cell string, limit int) int {
		if n := utf8.RuneCountInString(cell); n <= limit {
			return max(width, n)
		}
		return width
	}
	var names, values int
	for _, o := range options {
		names, values = widen(names, o.name, nameColumn), widen(values, o.upstream, defaultColumn)
	}
	for _, o := range options {
		line := fmt.Sprintf("  %-*s  %-*s  %s", names, Safe(o.name), values, o.upstream, Safe(o.last))
		text.WriteString(strings.TrimRight(line, " ") + "\n")
	}
}
