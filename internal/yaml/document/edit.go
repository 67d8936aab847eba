package document

import (
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// SetText replaces the value with text, in the quotes that it had.
func (n *Node) SetText(text string) {
	if n.view != nil {
		n.view.value.SetText(text)
		return
	}
	n.own()
	plain := yamlfile.Node(text)
	if n.raw.Kind != yaml.ScalarNode || n.raw.Style == 0 {
		n.raw.Style = plain.Style
	}
	n.raw.Kind, n.raw.Tag, n.raw.Value, n.raw.Content, n.children = yaml.ScalarNode, plain.Tag, text, nil, nil
}

// Put sets a member of a defaults.Tree below a mapping, and adds the mappings on the way there.
func (n *Node) Put(value any, keys ...string) {
	if len(keys) > 1 {
		if next := n.Get(keys[0]); next.IsMap() {
			next.Put(value, keys[1:]...)
			return
		}
		for _, key := range slices.Backward(keys[1:]) {
			value = map[string]any{key: value}
		}
	}
	n.own()
	for _, old := range n.members() {
		if old.Key() == keys[0] {
			old.Remove()
			break
		}
	}
	entry := &Node{raw: yamlfile.Node(value), key: yamlfile.Node(keys[0]), parent: n, file: n.file}
	if len(n.raw.Content) == 0 {
		n.raw.Style = 0
	}
	n.children = append(n.children, entry)
	n.raw.Content = append(n.raw.Content, entry.key, entry.raw)
}

// ToPairs turns a mapping into a list of mappings, each with the keys name and value.
func (n *Node) ToPairs() {
	if !n.IsMap() {
		return
	}
	n.own()
	n.inlineMerges()
	var items []*yaml.Node
	for pair := range slices.Chunk(n.raw.Content, 2) {
		name, value := yamlfile.Node(pair[0].Value), pair[1]
		if value.Kind == yaml.ScalarNode && value.Style == 0 {
			text := yamlfile.Node(value.Value)
			value.Tag, value.Style = text.Tag, text.Style
		}
		items = append(items, &yaml.Node{
			Kind: yaml.MappingNode, HeadComment: pair[0].HeadComment, FootComment: pair[0].FootComment,
			Content: []*yaml.Node{yamlfile.Node("name"), name, yamlfile.Node("value"), value},
		})
	}
	n.raw.Kind, n.raw.Tag, n.raw.Content, n.children = yaml.SequenceNode, "", items, nil
}

// Remove takes the node out of its mapping or list, if it is still there.
func (n *Node) Remove() {
	if n != nil && n.view != nil {
		n.view.entry.Prune()
		return
	}
	if n == nil || n.parent == nil || !n.attached() {
		return
	}
	n.own()
	walk(n.raw, n.unshare)
	parent, end := n.parent, n.slot()+1
	start := end - 1
	if parent.IsMap() {
		start--
	}
	parent.raw.Content = slices.Delete(parent.raw.Content, start, end)
	// Whoever is ranging over the old members goes on undisturbed.
	parent.children = slices.DeleteFunc(slices.Clone(parent.children), func(child *Node) bool { return child == n })
}

// Prune is Remove, and removes too the mapping or list that this leaves empty, unless a template adds to that.
func (n *Node) Prune() {
	if n.Remove(); n != nil && n.parent != nil && len(n.parent.raw.Content) == 0 && !n.parent.HasGap() {
		n.parent.Remove()
	}
}

func (n *Node) attached() bool {
	return n.parent == nil || slices.Contains(n.parent.children, n) && n.parent.attached()
}

// slot is the index of the node's value in its parent's content.
func (n *Node) slot() int {
	if n.key == nil {
		return slices.Index(n.parent.children, n)
	}
	for i := 0; i < len(n.parent.raw.Content); i += 2 {
		if yamlfile.Deref(n.parent.raw.Content[i]).Value == n.key.Value {
			return i + 1
		}
	}
	return -1
}

// own gives this place a value of its own, so that an edit reaches no other place that shares it through an anchor.
func (n *Node) own() {
	if !n.attached() {
		n.raw = clone(n.raw)
		return
	}
	if n.parent != nil {
		n.parent.own()
		if n.parent.merges(n.Key()) {
			n.parent.inlineMerges()
		}
		value := &n.parent.raw.Content[n.slot()]
		if (*value).Kind == yaml.AliasNode {
			*value = clone(*value)
		}
		n.raw = *value
	}
	n.unshare(n.raw)
}

// merges reports whether a << of this mapping brings in the key.
func (n *Node) merges(key string) bool {
	for i := 0; n.IsMap() && i < len(n.raw.Content); i += 2 {
		if n.raw.Content[i].Value == "<<" && yamlfile.Get(&yaml.Node{Kind: yaml.MappingNode, Content: n.raw.Content[i : i+2]}, key) != nil {
			return true
		}
	}
	return false
}

// inlineMerges writes out what << brings into the mapping.
func (n *Node) inlineMerges() {
	var own []*yaml.Node
	for pair := range slices.Chunk(n.raw.Content, 2) {
		if pair[0].Value == "<<" {
			walk(pair[1], n.unshare)
		} else {
			own = append(own, pair...)
		}
	}
	pairs := yamlfile.Pairs(n.raw)
	for _, merged := range pairs[min(len(own)/2, len(pairs)):] {
		own = append(own, clone(merged.Key), clone(merged.Value))
	}
	n.raw.Content = own
}

// unshare replaces each alias of an anchored value with a copy.
func (n *Node) unshare(anchored *yaml.Node) {
	if anchored.Anchor == "" {
		return
	}
	for _, document := range n.file.Documents {
		walk(document.raw, func(node *yaml.Node) {
			if node.Alias == anchored {
				*node = *clone(node)
			}
		})
	}
}

func walk(node *yaml.Node, visit func(*yaml.Node)) {
	visit(node)
	for _, child := range node.Content {
		walk(child, visit)
	}
}

// clone copies a value without its anchors, comments and position.
func clone(node *yaml.Node) *yaml.Node {
	node = yamlfile.Deref(node)
	copied := &yaml.Node{Kind: node.Kind, Style: node.Style, Tag: node.Tag, Value: node.Value}
	for _, child := range node.Content {
		copied.Content = append(copied.Content, clone(child))
	}
	return copied
}
