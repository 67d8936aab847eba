package profile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// Encode writes a new profile: what was chosen, in the order of the manual.
func Encode(p defaults.Profile) ([]byte, error) {
	return new(Document).Encode(p)
}

// Encode writes a profile as an edit of the document's file, keeping its comments, order and spelling.
// A file that extends others gets only what differs from them.
// A field that still holds what the environment gave it is written as the file had it.
func (d *Document) Encode(p defaults.Profile) ([]byte, error) {
	if d.unreadable {
		return nil, fmt.Errorf("%s could not be read as a profile, so it cannot be edited", d.File)
	}
	for _, path := range d.temporary {
		if field := fixedField(&p, path); reflect.DeepEqual(field.Interface(), fixedField(&d.Profile, path).Interface()) {
			field.Set(fixedField(&d.saved, path))
		}
	}
	v := newViper(d)
	for key, value := range sections(&p) {
		v.Set(key, value.Interface())
	}
	var text bytes.Buffer
	err := v.WriteConfigTo(&text)
	return text.Bytes(), err
}

func fixedField(p *defaults.Profile, path string) reflect.Value {
	value := reflect.ValueOf(p).Elem()
	for key := range strings.SplitSeq(path, ".") {
		value = value.Field(slices.Index(keysOf(value.Type()), key))
	}
	return value
}

// write returns only text that reads back as the profile.
func (d *Document) write(p defaults.Profile) ([]byte, error) {
	if d.root == nil {
		p.APIVersion = defaults.APIVersion
		return yamlfile.Encode(profileNode(p))
	}
	before, after := profileNode(d.saved), profileNode(p)
	if sameValue(before, after) {
		return d.source, nil
	}
	before, after = d.ownPart(before), d.ownPart(after)
	revised := func(expand []string) []byte {
		text, err := document.Revise(d.File, d.source, patch(copyNode(d.root, expand), before, after))
		if err != nil || !d.reader.Parse(d.File, text).readsAs(p) {
			return nil
		}
		return text
	}
	if text := revised(nil); text != nil {
		return text, nil
	}
	// An edit under an anchor would reach its aliases too. Write all out, and take back each that can stay.
	anchors := anchorsIn(d.root)
	expand, text := anchors, revised(anchors)
	if text == nil {
		return nil, errors.New("the changes cannot be written into " + d.File + " as it is laid out; quit, and they are kept in a new file")
	}
	for _, anchor := range anchors[:min(len(anchors), maxAnchorsKept)] {
		fewer := slices.DeleteFunc(slices.Clone(expand), func(other string) bool { return other == anchor })
		if shorter := revised(fewer); shorter != nil {
			expand, text = fewer, shorter
		}
	}
	return text, nil
}

// maxAnchorsKept bounds the work of one save.
const maxAnchorsKept = 32

func profileNode(p defaults.Profile) *yaml.Node { return valueNode(reflect.ValueOf(p)) }

// valueNode encodes a value, leaving out the fields that were not chosen.
func valueNode(value reflect.Value) *yaml.Node {
	switch value.Kind() {
	case reflect.Struct:
		node := &yaml.Node{Kind: yaml.MappingNode}
		for i, key := range keysOf(value.Type()) {
			if field := value.Field(i); !field.IsZero() {
				if child := valueNode(field); child.Kind != yaml.MappingNode || len(child.Content) > 0 {
					node.Content = append(node.Content, yamlfile.Node(key), child)
				}
			}
		}
		return node
	case reflect.Map:
		if value.Type() == treeType {
			return yamlfile.Node(value.Interface())
		}
		node, keys := &yaml.Node{Kind: yaml.MappingNode}, value.MapKeys()
		slices.SortFunc(keys, func(a, b reflect.Value) int { return strings.Compare(a.String(), b.String()) })
		for _, key := range keys {
			node.Content = append(node.Content, yamlfile.Node(key.String()), valueNode(value.MapIndex(key)))
		}
		return node
	case reflect.Slice:
		return listNode(value)
	case reflect.Pointer:
		return valueNode(value.Elem())
	case reflect.String:
		return yamlfile.Node(value.String())
	default:
		return yamlfile.Node(value.Interface())
	}
}

func listNode(list reflect.Value) *yaml.Node {
	const widestFlow = 60
	if list.Type() == flagValueType && list.Len() == 1 {
		return flagNode(list.Index(0).String())
	}
	node, width := &yaml.Node{Kind: yaml.SequenceNode}, 0
	for i := range list.Len() {
		node.Content = append(node.Content, valueNode(list.Index(i)))
		width += len(node.Content[i].Value) + len(", ")
	}
	// Within brackets, text with a colon would need quotes.
	if width <= widestFlow && !isSectionList(list.Type()) &&
		!slices.ContainsFunc(node.Content, func(item *yaml.Node) bool { return strings.Contains(item.Value, ":") }) {
		node.Style = yaml.FlowStyle
	}
	return node
}

// flagNode leaves true and 50 without quotes, as a person would.
func flagNode(text string) *yaml.Node {
	if bare := yamlfile.Node(yamlfile.Value(&yaml.Node{Kind: yaml.ScalarNode, Value: text})); bare.Value == text {
		return bare
	}
	return yamlfile.Node(text)
}
