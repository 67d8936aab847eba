package profile

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// patch carries the change from before to after into the node that a person wrote, and returns what
// takes that node's place. What did not change stays as it was written.
func patch(written, before, after *yaml.Node) *yaml.Node {
	if sameValue(before, after) {
		return written
	}
	if written.Kind == yaml.AliasNode {
		written = inPlaceOf(writtenOut(written.Alias), written)
	}
	if written.Kind == yaml.ScalarNode && !yamlfile.IsNull(written) && after.Kind == yaml.SequenceNode && len(after.Content) == 1 &&
		after.Content[0].Value != "" && !strings.ContainsAny(after.Content[0].Value, ", \n") {
		after = after.Content[0] // A list that was written as one value stays so.
	}
	if written.Kind != after.Kind || after.Kind == yaml.ScalarNode {
		return inPlaceOf(after, written)
	}
	if len(written.Content) == 0 {
		written.Style = after.Style
	}
	if after.Kind == yaml.MappingNode {
		patchMapping(written, before, after)
	} else {
		patchList(written, before, after)
	}
	return written
}

// inPlaceOf gives a node the position and comments of another.
func inPlaceOf(node, from *yaml.Node) *yaml.Node {
	commented := *node
	commented.Line, commented.Column = from.Line, from.Column
	commented.HeadComment, commented.LineComment, commented.FootComment = from.HeadComment, from.LineComment, from.FootComment
	if node.Kind != yaml.ScalarNode && node.Style&yaml.FlowStyle == 0 && len(node.Content) > 0 && from.LineComment != "" {
		// A block has no line of its own for a comment to end.
		first := *node.Content[0]
		first.HeadComment, commented.LineComment = from.LineComment, ""
		commented.Content = append([]*yaml.Node{&first}, node.Content[1:]...)
	}
	return &commented
}

// sameValue compares nodes that valueNode made.
func sameValue(a, b *yaml.Node) bool {
	return a != nil && a.Kind == b.Kind && a.Value == b.Value && a.Tag == b.Tag && slices.EqualFunc(a.Content, b.Content, sameValue)
}

func keyIndex(mapping *yaml.Node, key string) int {
	for i := 0; i < len(mapping.Content); i += 2 {
		if yamlfile.Deref(mapping.Content[i]).Value == key {
			return i
		}
	}
	return -1
}

func patchMapping(written, before, after *yaml.Node) {
	for _, old := range yamlfile.Pairs(before) {
		if keyIndex(after, old.Key.Value) >= 0 {
			continue
		}
		if i := keyIndex(written, "<<"); i >= 0 && yamlfile.Get(&yaml.Node{Kind: yaml.MappingNode, Content: written.Content[i : i+2]}, old.Key.Value) != nil {
			inlineMerge(written)
		}
		if i := keyIndex(written, old.Key.Value); i >= 0 {
			written.Content = slices.Delete(written.Content, i, i+2)
		}
	}
	next := 0
	for _, pair := range yamlfile.Pairs(after) {
		old := yamlfile.Get(before, pair.Key.Value)
		if i := keyIndex(written, pair.Key.Value); i >= 0 {
			written.Content[i+1] = patch(written.Content[i+1], old, pair.Value)
			next = i + 2
		} else if !sameValue(old, pair.Value) {
			// A new key never goes first, where it would part the opening comment from the top.
			next = max(next, min(2, len(written.Content)))
			written.Content = slices.Insert(written.Content, next, pair.Key, pair.Value)
			next += 2
		}
	}
}

// patchList pairs items by name or text, and a renamed one by its position.
func patchList(written, before, after *yaml.Node) {
	items := slices.DeleteFunc(written.Content, yamlfile.IsNull)
	if before == nil || len(items) != len(before.Content) {
		written.Content = after.Content
		return
	}
	unused, wanted := map[string]int{}, map[string]bool{}
	for i, item := range before.Content {
		unused[itemName(item)] = i
	}
	for _, item := range after.Content {
		wanted[itemName(item)] = true
	}
	written.Content = slices.Clone(after.Content)
	for position, item := range after.Content {
		name := itemName(item)
		i, ok := unused[name]
		if !ok && position < len(items) {
			i, name = position, itemName(before.Content[position])
			ok = !wanted[name]
		}
		if ok {
			delete(unused, name)
			written.Content[position] = patch(items[i], before.Content[i], item)
		}
	}
}

// inlineMerge writes out what << brings into a mapping. A value with an anchor of its own stays an alias.
func inlineMerge(mapping *yaml.Node) {
	pairs, i := yamlfile.Pairs(mapping), keyIndex(mapping, "<<")
	mapping.Content = slices.Delete(mapping.Content, i, i+2)
	for _, pair := range pairs {
		if keyIndex(mapping, pair.Key.Value) >= 0 {
			continue
		}
		value := writtenOut(pair.Value)
		if anchor := pair.Value.Anchor; anchor != "" {
			value = &yaml.Node{Kind: yaml.AliasNode, Value: anchor, Alias: pair.Value}
		}
		mapping.Content = append(mapping.Content, writtenOut(pair.Key), value)
	}
}

// writtenOut copies a value for another place, where it must not define its anchors again.
func writtenOut(node *yaml.Node) *yaml.Node {
	copied := *node
	copied.Anchor, copied.Line, copied.Column, copied.Content = "", 0, 0, nil
	for _, child := range node.Content {
		copied.Content = append(copied.Content, writtenOut(child))
	}
	return &copied
}

// copyNode copies a tree, and writes out what the aliases of some anchors stand for.
func copyNode(node *yaml.Node, expand []string) *yaml.Node {
	isExpanded := func(n *yaml.Node) bool { return n.Kind == yaml.AliasNode && slices.Contains(expand, n.Value) }
	if isExpanded(node) {
		return inPlaceOf(copyNode(writtenOut(node.Alias), expand), node)
	}
	copied := *node
	copied.Content = slices.Clone(node.Content)
	if slices.Contains(expand, node.Anchor) {
		copied.Anchor = ""
	}
	if node.Kind == yaml.MappingNode {
		if i := keyIndex(node, "<<"); i >= 0 && (isExpanded(node.Content[i+1]) || slices.ContainsFunc(node.Content[i+1].Content, isExpanded)) {
			inlineMerge(&copied)
		}
	}
	for i, child := range copied.Content {
		copied.Content[i] = copyNode(child, expand)
	}
	return &copied
}

// anchorsIn lists the anchors that a tree defines.
func anchorsIn(node *yaml.Node) []string {
	var anchors []string
	if node.Anchor != "" {
		anchors = append(anchors, node.Anchor)
	}
	for _, child := range node.Content {
		anchors = append(anchors, anchorsIn(child)...)
	}
	return anchors
}
