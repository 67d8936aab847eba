package profile

import (
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
)

var (
	profileType   = reflect.TypeFor[defaults.Profile]()
	treeType      = reflect.TypeFor[defaults.Tree]()
	flagValueType = reflect.TypeFor[defaults.FlagValue]()
)

// Field describes a field of a profile, as its struct tags give it.
type Field struct {
	// Path has empty brackets for the item of a list: pools[].max.
	Path string
	Doc  string
	Type reflect.Type
	// Variable is the environment variable that overrides it, if it is a fixed field.
	Variable string
}

// Fields lists every field, each section before its members.
var Fields = sync.OnceValue(func() []Field { return fieldsBelow("", profileType) })

func fieldsBelow(path string, section reflect.Type) []Field {
	var fields []Field
	for i, key := range keysOf(section) {
		member := section.Field(i)
		field := Field{Path: join(path, key), Doc: member.Tag.Get("doc"), Type: member.Type}
		var members []Field
		switch {
		case member.Type.Kind() == reflect.Struct:
			members = fieldsBelow(field.Path, member.Type)
		case isSectionList(member.Type):
			members = fieldsBelow(field.Path+"[]", member.Type.Elem())
		case member.Type.Kind() != reflect.Map && !strings.Contains(path, "[") && key != "apiVersion" && key != extendsKey:
			field.Variable = variableFor(field.Path)
		}
		fields = append(append(fields, field), members...)
	}
	return fields
}

// Choices lists the values that an enumerated or boolean field takes.
func (f Field) Choices() []string {
	if f.Type.Kind() == reflect.Bool || f.Type == reflect.TypeFor[*bool]() {
		return []string{"true", "false"}
	}
	return choicesOf(f.Type)
}

func choicesOf(t reflect.Type) []string {
	if enum, ok := reflect.Zero(t).Interface().(interface{ Choices() []string }); ok {
		return enum.Choices()
	}
	return nil
}

// variableFor spells controlPlane.machineType as KUBEWIZ_CONTROL_PLANE_MACHINE_TYPE.
func variableFor(path string) string {
	name := []byte(variablePrefix)
	for i := range len(path) {
		switch char := path[i]; {
		case char == '.' || char == '-':
			name = append(name, '_')
		case i > 0 && 'A' <= char && char <= 'Z' && 'a' <= path[i-1]:
			name = append(name, '_', char)
		default:
			name = append(name, char)
		}
	}
	return strings.ToUpper(string(name))
}

var keysByType sync.Map

// keysOf gives the YAML keys of a struct, by field index.
func keysOf(section reflect.Type) []string {
	if keys, ok := keysByType.Load(section); ok {
		return keys.([]string)
	}
	keys := make([]string, section.NumField())
	for i := range keys {
		keys[i] = section.Field(i).Tag.Get("yaml")
	}
	keysByType.Store(section, keys)
	return keys
}

func isSectionList(t reflect.Type) bool {
	return t.Kind() == reflect.Slice && t.Elem().Kind() == reflect.Struct
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

// keyAdvice says what to write in place of a key that a section lacks.
func keyAdvice(key string, section reflect.Type) string {
	keys := keysOf(section)
	if strings.ContainsRune(key, '\u00a0') {
		return "the line holds a no-break space, as text copied from a web page does; type its spaces again"
	}
	if first, _, dotted := strings.Cut(key, "."); dotted && slices.Contains(keys, first) {
		return "write each part of the path as a key of its own, indented under " + first
	}
	if near := catalog.Nearest(key, keys); near != "" {
		return "did you mean " + near + "?"
	}
	var homes []string
	for _, field := range Fields() {
		if field.Path == key || strings.HasSuffix(field.Path, "."+key) {
			homes = append(homes, field.Path)
		}
	}
	if len(homes) > 0 {
		return "check its place and indentation: a profile has " + strings.Join(homes[:min(len(homes), 3)], ", ")
	}
	return "remove it, or use one of " + strings.Join(keys, ", ")
}
