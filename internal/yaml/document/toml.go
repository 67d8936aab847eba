package document

import (
	"bytes"
	"errors"
	"slices"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// codeTOML: A TOML file cannot be parsed.
const codeTOML model.Code = "toml-syntax"

// ParseTOML reads a TOML file as one document, which cannot be edited. Any error is a *yamlfile.Error.
func ParseTOML(path string, data []byte) (*File, error) {
	text, err := yamlfile.Text(path, data)
	if err != nil {
		return nil, err
	}
	if bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{"))+bytes.Count(text, []byte("=")) > maxTOMLEntries {
		return nil, yamlfile.NewError(codeTOML, path, 1, "a TOML file may have at most 2,000 tables, lists and keys", "check that this is the file you meant")
	}
	if err := toml.Unmarshal(text, new(struct{})); err != nil {
		line := 1
		if fault, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ = fault.Position()
		}
		return nil, yamlfile.NewError(codeTOML, path, line, err.Error(), "correct it; each table and each key may stand only once")
	}
	var t tomlTree
	root := &yaml.Node{Kind: yaml.MappingNode, Line: 1}
	table := root
	for t.Reset(text); t.NextExpression(); {
		if expression := t.Expression(); expression.Kind == unstable.KeyValue {
			t.assign(table, expression)
		} else {
			table = t.descend(root, expression)
		}
	}
	file := &File{Path: path, data: data, readOnly: true}
	file.Documents = []*Node{{raw: root, file: file}}
	return file, nil
}

const maxTOMLEntries = 2000

// tomlTree builds nodes from expressions. The tables of an array are merged into one.
type tomlTree struct{ unstable.Parser }

// descend follows an expression's dotted key from a table, and adds the tables that are missing.
func (t *tomlTree) descend(table *yaml.Node, expression *unstable.Node) *yaml.Node {
	for keys := expression.Key(); keys.Next(); {
		key := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: string(keys.Node().Data), Line: t.Shape(keys.Node().Raw).Start.Line}
		i := slices.IndexFunc(yamlfile.Pairs(table), func(pair yamlfile.Pair) bool { return pair.Key.Value == key.Value })
		if i < 0 {
			i, table.Content = len(table.Content)/2, append(table.Content, key, &yaml.Node{Kind: yaml.MappingNode, Line: key.Line})
		}
		table = table.Content[2*i+1]
	}
	return table
}

func (t *tomlTree) assign(table *yaml.Node, expression *unstable.Node) {
	t.fill(t.descend(table, expression), expression.Value())
}

func (t *tomlTree) fill(node *yaml.Node, value *unstable.Node) {
	switch children := value.Children(); value.Kind {
	case unstable.InlineTable:
		for children.Next() {
			t.assign(node, children.Node())
		}
	case unstable.Array:
		for node.Kind = yaml.SequenceNode; children.Next(); {
			item := &yaml.Node{Kind: yaml.MappingNode, Line: node.Line}
			t.fill(item, children.Node())
			node.Content = append(node.Content, item)
		}
	default:
		node.Kind, node.Tag, node.Value = yaml.ScalarNode, "!!str", string(value.Data)
	}
}
