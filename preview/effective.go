package preview

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
)

const (
	fieldSection = "config file only"
	otherSection = "other"
)

// Effective lists a panel's rows and the program's own default for all the rest, under section headings.
// The Setting of such a default has no Source.
func (p Panel) Effective() []Row {
	if p.Component == nil {
		return p.Rows
	}
	known := catalog.For(string(p.Component.Name), p.Component.Version.Minor)
	if known == nil {
		return p.Rows
	}
	sections := map[string][][]Row{}
	for rest := p.Rows; len(rest) > 0; {
		end := 1
		for end < len(rest) && rest[end].Kind == ItemRow {
			end++
		}
		if rest[0].Change != Removed {
			name := sectionOf(known, rest[0].Setting)
			sections[name] = append(sections[name], rest[:end])
		}
		rest = rest[end:]
	}
	for _, setting := range upstreamDefaults(p.Component, known) {
		name := sectionOf(known, setting)
		sections[name] = append(sections[name], []Row{{Name: setting.Name(), Value: setting.Value, Setting: setting}})
	}
	var rows []Row
	for _, name := range slices.Sorted(maps.Keys(sections)) {
		slices.SortFunc(sections[name], func(a, b []Row) int { return cmp.Compare(a[0].Name, b[0].Name) })
		rows = append(rows, Row{Kind: HeadingRow, Name: name})
		rows = append(rows, slices.Concat(sections[name]...)...)
	}
	return rows
}

func sectionOf(known *catalog.Component, setting *defaults.Setting) string {
	if flag := known.Flag(setting.Flag); flag != nil {
		return cmp.Or(flag.Section, otherSection)
	}
	if known.Field(setting.Field) != nil {
		return fieldSection
	}
	return otherSection
}

// upstreamDefaults gives the values that nothing sets. A program with a config file takes that file's defaults.
func upstreamDefaults(c *defaults.Component, known *catalog.Component) []*defaults.Setting {
	var settings []*defaults.Setting
	hasFile := c.ConfigAPIVersion != ""
	for _, flag := range known.Flags {
		if flag.Hidden || c.Setting(flag.Name) != nil || c.Setting(flag.Field) != nil {
			continue
		}
		setting := &defaults.Setting{Flag: flag.Name, Field: flag.Field, Via: defaults.ViaFlag, Value: known.Default(flag.Name, hasFile), Reason: "the program's own default"}
		if hasFile && flag.Field != "" {
			setting.Via = defaults.ViaFile
		}
		settings = append(settings, setting)
	}
	for _, field := range known.Fields {
		if hasFile && field.Flag == "" && field.Type != catalog.Struct && c.Setting(field.Path) == nil {
			settings = append(settings, &defaults.Setting{Field: field.Path, Via: defaults.ViaFile, Value: field.Default, Reason: "the config file's own default"})
		}
	}
	return settings
}
