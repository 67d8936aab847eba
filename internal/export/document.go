package export

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	yamlv2 "go.yaml.in/yaml/v2"
	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults"
)

// tree is a document's body. Installers' formats are open-ended, since passthrough may add anything.
type tree = defaults.Tree

// document is one YAML document. A patch has no apiVersion and kind.
type document struct {
	apiVersion, kind string
	body             tree
}

var keepLongLines = sync.OnceFunc(yamlv2.FutureLineWrap)

// rawInJSON matches what JSON leaves unescaped, but the YAML library, which reads that JSON, refuses or changes.
var rawInJSON = regexp.MustCompile(`[\x{7f}-\x{9f}\x{feff}\x{fffe}\x{ffff}]`)

// encode writes apiVersion and kind first, and the other keys in order.
func (r *renderer) encode(documents []document) ([]byte, error) {
	keepLongLines()
	var out bytes.Buffer
	for i, doc := range documents {
		if i > 0 {
			out.WriteString("---\n")
		}
		if doc.kind != "" {
			fmt.Fprintf(&out, "apiVersion: %s\nkind: %s\n", doc.apiVersion, doc.kind)
		}
		if len(doc.body) == 0 {
			continue
		}
		data, err := json.Marshal(doc.body)
		if err != nil {
			return nil, err
		}
		// Pools share many of their documents, and this conversion is most of a replay's work.
		if r.converted[string(data)] == nil {
			if r.converted[string(data)], err = yaml.JSONToYAML(rawInJSON.ReplaceAllFunc(data, escapeRune)); err != nil {
				return nil, err
			}
		}
		out.Write(r.converted[string(data)])
	}
	return out.Bytes(), nil
}

func escapeRune(raw []byte) []byte {
	char, _ := utf8.DecodeRune(raw)
	return fmt.Appendf(nil, `\u%04x`, char)
}

// put sets the field at a dotted path, and makes the maps on the way.
func put(body tree, path string, value any) {
	for {
		key, rest, nested := strings.Cut(path, ".")
		if !nested {
			body[key] = value
			return
		}
		next, ok := body[key].(tree)
		if !ok {
			next = tree{}
			body[key] = next
		}
		body, path = next, rest
	}
}

// putAny is put for a value that is left out when it is empty.
func putAny[T string | []any | []string](body tree, path string, value T) {
	if len(value) > 0 {
		put(body, path, value)
	}
}

// mergeInto lays passthrough over a body. Maps merge by key. Lists gain the items that they lack,
// an item taking the place of one with its name. A null removes the key. The passthrough is never changed.
func mergeInto(body, passthrough tree) {
	for key, over := range passthrough {
		switch over := over.(type) {
		case nil:
			delete(body, key)
		case tree:
			under, ok := body[key].(tree)
			if !ok {
				under = tree{}
				body[key] = under
			}
			mergeInto(under, over)
		case []any:
			under, _ := body[key].([]any)
			kept := slices.DeleteFunc(slices.Clone(under), func(item any) bool {
				return slices.ContainsFunc(over, func(other any) bool { return sameItem(item, other) })
			})
			body[key] = append(append([]any{}, kept...), over...)
		default:
			body[key] = over
		}
	}
}

func sameItem(a, b any) bool {
	first, _ := a.(tree)
	second, _ := b.(tree)
	if name, ok := first["name"].(string); ok && name == second["name"] {
		return true
	}
	return reflect.DeepEqual(a, b)
}

// subtree returns the map at a path of keys, or nil.
func subtree(body tree, keys ...string) tree {
	for _, key := range keys {
		body, _ = body[key].(tree)
	}
	return body
}

// A filter picks the settings that a file has to state.
type filter func(*defaults.Setting) bool

func everySetting(*defaults.Setting) bool { return true }

// configDocument is a component's config file.
func configDocument(c *defaults.Component, wanted filter) document {
	body := tree{}
	for i := range c.Settings {
		if s := &c.Settings[i]; s.Via == defaults.ViaFile && wanted(s) {
			put(body, s.Field, s.Data())
		}
	}
	return document{c.ConfigAPIVersion, c.Name.ConfigKind(), body}
}

// argument is a flag and one value.
type argument struct{ name, value string }

// arguments lists a component's flags in order, a repeated one once for each value.
func arguments(c *defaults.Component, wanted filter) []argument {
	var list []argument
	for i := range c.Settings {
		s := &c.Settings[i]
		if s.Via != defaults.ViaFlag || !wanted(s) {
			continue
		}
		if len(s.Repeats) == 0 {
			list = append(list, argument{s.Flag, s.Value})
		}
		for _, value := range s.Repeats {
			list = append(list, argument{s.Flag, value})
		}
	}
	return list
}

// commandLine spells all of a component's flags as its program takes them.
func commandLine(c *defaults.Component) []string {
	var line []string
	for _, arg := range arguments(c, everySetting) {
		line = append(line, "--"+arg.name+"="+arg.value)
	}
	return line
}
