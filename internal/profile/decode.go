package profile

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

const (
	// codeUnknownKey: A profile has a key that kubewiz does not know.
	codeUnknownKey defaults.Code = "unknown-key"
	// codeWrongType: A profile's value has the wrong shape, such as text where a number belongs.
	codeWrongType defaults.Code = "wrong-type"
	// codeTooMany: A profile has more pools, subnets or groups than the limit, or more faults than are listed.
	codeTooMany defaults.Code = "too-many"
)

const (
	// MaxPools bounds a profile's pools, and likewise its subnets and groups.
	MaxPools = 5000
	// maxFaults bounds the faults of reading that one file gets.
	maxFaults = 100
	// longestPath bounds the paths whose lines are kept.
	longestPath = 200
)

// decoder fills typed values from nodes, going by the text of each scalar and never by YAML's guess at its type.
type decoder struct {
	// file is that of the node in hand. files says where it changes, in a profile that has bases.
	file    string
	files   map[*yaml.Node]string
	faults  []defaults.Diagnostic
	origins origins
}

func (d *decoder) fail(code defaults.Code, path string, line int, message, fix string) {
	if len(d.faults) > maxFaults {
		return
	}
	if len(d.faults) == maxFaults {
		code, path, message, fix = codeTooMany, "", "there are more faults from here on", "fix those above, and run again"
	}
	d.faults = append(d.faults, defaults.Diagnostic{
		Severity: defaults.Error, Code: code, Field: path, Message: message, Fix: fix, File: d.file, Line: line,
	})
}

func (d *decoder) mismatch(path string, node *yaml.Node, wanted, fix string) {
	found := fmt.Sprintf("%.60q", node.Value)
	switch {
	case node.Kind == yaml.MappingNode:
		found = "a mapping"
	case node.Kind == yaml.SequenceNode:
		found = "a list"
	case yamlfile.IsNull(node):
		found = "nothing"
	}
	d.fail(codeWrongType, path, node.Line, "expected "+wanted+", found "+found, fix)
}

func (d *decoder) enter(node *yaml.Node) { d.file = cmp.Or(d.files[node], d.file) }

func (d *decoder) record(path string, node *yaml.Node) {
	d.enter(node)
	// Below long names and keys, paths would take far more memory than the file does. An ancestor's line serves there.
	if len(path) <= longestPath {
		d.origins[originKey(path)] = origin{d.file, node.Line}
	}
}

// decode fills a zero value. It leaves the value alone where the node is empty or faulty.
func (d *decoder) decode(path string, node *yaml.Node, value reflect.Value) {
	kind := value.Kind()
	if yamlfile.IsNull(node) || node.Kind == yaml.ScalarNode && node.Value == "" && value.Type() != flagValueType {
		return
	}
	switch kind {
	case reflect.Struct, reflect.Map:
		switch {
		case node.Kind != yaml.MappingNode:
			d.mismatch(path, node, "a mapping", "write it as indented lines of key: value, with a space after the colon"+example(value.Type()))
		case kind == reflect.Struct:
			d.section(path, node, value)
		case value.Type() == treeType:
			value.Set(reflect.ValueOf(yamlfile.Tree(node)))
			d.recordTree(path, node)
		default:
			d.entries(path, node, value)
		}
	case reflect.Slice:
		d.list(path, node, value)
	case reflect.Pointer:
		if target := reflect.New(value.Type().Elem()); d.scalar(path, node, target.Elem()) {
			value.Set(target)
		}
	default:
		d.scalar(path, node, value)
	}
}

func example(t reflect.Type) string {
	if t.Kind() != reflect.Struct {
		return ""
	}
	return "; its keys are " + strings.Join(keysOf(t), ", ")
}

func (d *decoder) scalar(path string, node *yaml.Node, value reflect.Value) bool {
	switch value.Kind() {
	case reflect.Bool:
		truth, ok := yamlfile.Bool(strings.TrimSpace(node.Value))
		if !ok {
			d.mismatch(path, node, "true or false", "write true or false")
			return false
		}
		value.SetBool(truth)
	case reflect.Int:
		number, err := strconv.ParseInt(strings.TrimSuffix(strings.TrimSpace(node.Value), ".0"), 10, 32)
		if err != nil {
			d.mismatch(path, node, "a whole number", "write up to nine digits and nothing else, such as 24")
			return false
		}
		value.SetInt(number)
	default:
		if node.Kind != yaml.ScalarNode {
			d.mismatch(path, node, "one value", `give one value, in quotes if it holds ": " or starts with [ or {`)
			return false
		}
		if node.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(node.Tag, "!!") {
			d.fail(codeWrongType, path, node.Line, "YAML reads "+node.Tag+" as a tag, not as text", "put the value in quotes")
			return false
		}
		value.SetString(node.Value)
	}
	return true
}

func (d *decoder) section(path string, node *yaml.Node, value reflect.Value) {
	keys := keysOf(value.Type())
	for _, pair := range yamlfile.Pairs(node) {
		key := pair.Key.Value
		at := join(path, key)
		d.enter(pair.Key)
		switch i := slices.Index(keys, key); {
		case i >= 0:
			d.record(at, pair.Key)
			d.decode(at, pair.Value, value.Field(i))
		case path == "" && (strings.HasPrefix(key, anchorsPrefix) || key == schemaKey):
		case len(d.faults) <= maxFaults:
			d.fail(codeUnknownKey, at, pair.Key.Line, fmt.Sprintf("unknown key %.60q", key), keyAdvice(key, value.Type()))
		}
	}
}

// entries fills a map with free-form keys. An empty label or tag is one; an empty flag or gate says nothing.
func (d *decoder) entries(path string, node *yaml.Node, value reflect.Value) {
	value.Set(reflect.MakeMap(value.Type()))
	for _, pair := range yamlfile.Pairs(node) {
		at := path + "[" + entryName(value.Type(), pair.Key.Value) + "]"
		d.record(at, pair.Key)
		entry, faults := reflect.New(value.Type().Elem()).Elem(), len(d.faults)
		switch {
		case entry.Kind() == reflect.Bool:
			d.scalar(at, pair.Value, entry)
		case entry.Type() == flagValueType && yamlfile.IsNull(pair.Value):
			d.fail(codeWrongType, at, pair.Key.Line, "the flag has no value", `give one: true for a switch, "" for empty text`)
		default:
			d.decode(at, pair.Value, entry)
		}
		if len(d.faults) == faults {
			value.SetMapIndex(reflect.ValueOf(pair.Key.Value), entry)
		}
	}
}

// entryName is a key as paths spell it: a flag has no dashes in front.
func entryName(mapType reflect.Type, key string) string {
	if mapType.Elem() == flagValueType {
		return strings.TrimLeft(key, "-")
	}
	return key
}

func (d *decoder) list(path string, node *yaml.Node, value reflect.Value) {
	items := yamlfile.Items(node)
	sections := isSectionList(value.Type())
	if sections && len(items) > MaxPools {
		d.fail(codeTooMany, path, node.Line, fmt.Sprintf("there are %d, and the limit is %d", len(items), MaxPools), "merge those that are alike")
		return
	}
	if node.Kind == yaml.ScalarNode && !sections && value.Type() != flagValueType && strings.Count(node.Value, ",") < MaxPools {
		items = commaSeparated(node)
	}
	list := reflect.MakeSlice(value.Type(), 0, len(items))
	for i, item := range items {
		if yamlfile.IsNull(item) {
			continue
		}
		at := path + "[" + strconv.Itoa(i) + "]"
		d.record(at, item)
		name := itemName(item)
		if sections && len(name) > yamlfile.MaxKeyBytes {
			d.fail(codeWrongType, at, item.Line, fmt.Sprintf("the name is longer than %d bytes", yamlfile.MaxKeyBytes), "give it a short one")
			continue
		}
		d.record(path+"["+name+"]", item)
		if sections && name != "" {
			at = path + "[" + name + "]"
		}
		list = reflect.Append(list, reflect.Zero(value.Type().Elem()))
		d.decode(at, item, list.Index(list.Len()-1))
	}
	value.Set(list)
}

// itemName is what tells a list's item from the others: its name if it is a mapping, else its text.
func itemName(item *yaml.Node) string {
	if name := yamlfile.Get(item, "name"); name != nil {
		return name.Value
	}
	return yamlfile.Deref(item).Value
}

func commaSeparated(node *yaml.Node) []*yaml.Node {
	var items []*yaml.Node
	for text := range strings.SplitSeq(node.Value, ",") {
		if item := *node; strings.TrimSpace(text) != "" {
			item.Value = strings.TrimSpace(text)
			items = append(items, &item)
		}
	}
	return items
}

func (d *decoder) recordTree(path string, node *yaml.Node) {
	for _, pair := range yamlfile.Pairs(node) {
		if len(path)+len(pair.Key.Value) < longestPath {
			d.record(join(path, pair.Key.Value), pair.Key)
			d.recordTree(join(path, pair.Key.Value), pair.Value)
		}
	}
}
