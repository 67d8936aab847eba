package document

import (
	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// view makes a node stand for values that lie elsewhere, so that patches can be read as the document that they make.
// Removing it removes its entry, and SetText changes its value. It takes no other edit.
type view struct {
	value, entry *Node
}

// As returns the node as the value of another key. The entry is all that must go to remove it.
func (n *Node) As(key string, entry *Node) *Node {
	name := yamlfile.Node(key)
	name.Line = n.raw.Line
	if n.key != nil {
		name.Line = n.key.Line
	}
	return &Node{raw: n.raw, key: name, parent: n.parent, file: n.file, children: n.members(), view: &view{n, entry}}
}

// AsMap returns a mapping of the members, with the node's key and line.
func (n *Node) AsMap(members []*Node) *Node { return n.holding(yaml.MappingNode, members) }

// AsList returns a list of the members, with the node's key and line.
func (n *Node) AsList(members []*Node) *Node { return n.holding(yaml.SequenceNode, members) }

func (n *Node) holding(kind yaml.Kind, members []*Node) *Node {
	raw := &yaml.Node{Kind: kind, Line: n.raw.Line}
	for _, member := range members {
		if kind == yaml.MappingNode {
			raw.Content = append(raw.Content, member.key)
		}
		raw.Content = append(raw.Content, member.raw)
	}
	return &Node{raw: raw, key: n.key, parent: n.parent, file: n.file, children: members, view: &view{n, n}}
}
