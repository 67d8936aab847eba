package defaults

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// applyConfig turns the user's config document into settings, one for each field that is not a struct.
func (l *layer) applyConfig(prefix string, tree Tree) {
	c := l.c
	if len(tree) > 0 && (c.spec == nil || c.Name.ConfigKind() == "") {
		c.fail(codeNoConfigFile, l.field+".config", fmt.Sprintf("%s 1.%d gets no config file", c.Name, c.Version.Minor), "give these settings under flags")
		return
	}
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		path, value := prefix+key, tree[key]
		input := l.field + ".config[" + path + "]"
		field := c.spec.Field(path)
		members, isMap := value.(Tree)
		switch {
		case value == nil:
		case path == "apiVersion" || path == "kind":
			c.readConfigHeader(path, fmt.Sprint(value), input)
		case field == nil:
			l.set(Setting{Field: path, Value: depict(value), Input: input, data: value})
		case field.Type == catalog.Struct && isMap:
			l.applyConfig(path+".", members)
		default:
			l.applyField(field, value, input)
		}
	}
}

func (c *component) readConfigHeader(key, value, input string) {
	switch {
	case key == "kind" && value != c.Name.ConfigKind():
		c.fail(codeConfigAPIVersion, input, fmt.Sprintf("%s reads no %q", c.Name, value), "write "+c.Name.ConfigKind()+", or leave kind out")
	case key == "kind":
	case slices.Contains(c.spec.ConfigAPIVersions, value):
		c.ConfigAPIVersion = value
	default:
		c.add(Diagnostic{
			Severity: Error, Code: codeConfigAPIVersion, Field: input, Suggestion: firstOr(c.spec.ConfigAPIVersions),
			Message: fmt.Sprintf("%s 1.%d does not read %s", c.Name, c.Version.Minor, value),
			Fix:     "use " + strings.Join(c.spec.ConfigAPIVersions, " or "),
		})
	}
}

func (l *layer) applyField(field *catalog.Field, value any, input string) {
	text, ok := flagText(field, value)
	if !ok {
		l.c.refuseShape(field, value, input)
		return
	}
	s := Setting{Flag: field.Flag, Field: field.Path, Value: text, Input: input}
	switch {
	case field.Flag == flagTaints:
	case field.Type == catalog.Objects || field.Type == catalog.Free:
		s.Flag, s.data = "", value
	case field.Type == catalog.StringMap && !isMergedList(field.Flag):
		// An entry may hold a comma, which the text could not give back.
		if entries, ok := value.(Tree); ok {
			s.data = mapValues(entries, func(entry any) any { return depict(entry) })
		}
	}
	l.set(s)
}

func (c *component) refuseShape(field *catalog.Field, value any, input string) {
	shape := shapeName(field.Type)
	c.fail(codeConfigShape, input, fmt.Sprintf("%s takes %s, not %s", field.Path, shape, depict(value)), "write it as "+shape)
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
