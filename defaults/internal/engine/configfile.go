package engine

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// applyConfig turns the user's config document into settings, one for each field that is not a struct.
func (l *layer) applyConfig(prefix string, tree model.Tree) {
	c := l.c
	if len(tree) > 0 && (c.Spec == nil || c.Name.ConfigKind() == "") {
		c.Fail(model.CodeNoConfigFile, l.field+".config", fmt.Sprintf("%s 1.%d gets no config file", c.Name, c.Version.Minor), "give these settings under flags")
		return
	}
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		path, value := prefix+key, tree[key]
		input := l.field + ".config[" + path + "]"
		field := c.Spec.Field(path)
		members, isMap := value.(model.Tree)
		switch {
		case value == nil:
		case path == "apiVersion" || path == "kind":
			c.readConfigHeader(path, fmt.Sprint(value), input)
		case field == nil:
			l.set(model.Setting{Field: path, Value: ValueText(value), Input: input, Structured: value})
		case field.Type == catalog.Struct && isMap:
			l.applyConfig(path+".", members)
		default:
			l.applyField(field, value, input)
		}
	}
}

func (c *Component) readConfigHeader(key, value, input string) {
	switch {
	case key == "kind" && value != c.Name.ConfigKind():
		c.Fail(model.CodeConfigAPIVersion, input, fmt.Sprintf("%s reads no %q", c.Name, value), "write "+c.Name.ConfigKind()+", or leave kind out")
	case key == "kind":
	case slices.Contains(c.Spec.ConfigAPIVersions, value):
		c.ConfigAPIVersion = value
	default:
		c.Add(model.Diagnostic{
			Severity: model.Error, Code: model.CodeConfigAPIVersion, Field: input, Subject: value, Suggestion: seq.First(c.Spec.ConfigAPIVersions),
			Message: fmt.Sprintf("%s 1.%d does not read %s", c.Name, c.Version.Minor, value),
			Fix:     "use " + strings.Join(c.Spec.ConfigAPIVersions, " or "),
		})
	}
}

func (l *layer) applyField(field *catalog.Field, value any, input string) {
	text, ok := FlagText(field, value)
	if !ok {
		l.c.RefuseShape(field, value, input)
		return
	}
	s := model.Setting{Flag: field.Flag, Field: field.Path, Value: text, Input: input}
	switch {
	case field.Flag == flags.Taints:
	case field.Type == catalog.Objects || field.Type == catalog.Free:
		s.Flag, s.Structured = "", value
	case field.Type == catalog.StringMap && !flags.Merges(field.Flag):
		// An entry may hold a comma, which the text could not give back.
		if entries, ok := value.(model.Tree); ok {
			s.Structured = mapValues(entries, func(entry any) any { return ValueText(entry) })
		}
	}
	l.set(s)
}

// RefuseShape reports a value that has not the shape of its config field.
func (c *Component) RefuseShape(field *catalog.Field, value any, input string) {
	shape := shapeName(field.Type)
	c.Fail(model.CodeConfigShape, input, fmt.Sprintf("%s takes %s, not %s", field.Path, shape, ValueText(value)), "write it as "+shape)
}

func shapeName(shape catalog.FieldType) string {
	switch shape {
	case catalog.Struct:
		return "a map of fields"
	case catalog.StringMap, catalog.BoolMap:
		return "a map of single values"
	case catalog.Strings:
		return "a list of single values"
	case catalog.Objects:
		return "a list of maps"
	}
	return "a single value"
}
