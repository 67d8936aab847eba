package profile

import (
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yamlfile"
)

// patch carries the change from before to after into the node that a person wrote, and returns what
// takes that node's place. What did not change stays as it was written.
func patch(written, before, after *yaml.Node) *yaml.Node {
	if sameValue(before, after) {
		return written
	}
	if written.Kind == yaml.AliasNode {
		written = withComments(copyNode(written, true), written)
	}
	if written.Kind == yaml.ScalarNode && !yamlfile.IsNull(written) && after.Kind == yaml.SequenceNode && len(after.Content) == 1 &&
		after.Content[0].Value != "" && !strings.ContainsAny(after.Content[0].Value, ", \n") {
		after = after.Content[0] // A list that was written as one value stays so.
	}
	if written.Kind != after.Kind || after.Kind == yaml.ScalarNode {
		return withComments(after, written)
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

func withComments(node, from *yaml.Node) *yaml.Node {
	commented := *node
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
		if i := keyIndex(written, old.Key.Value); i >= 0 && keyIndex(after, old.Key.Value) < 0 {
			removeEntry(written, i)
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

// removeEntry hands the comments above and below an entry to a neighbour, since they may not be about it alone.
func removeEntry(mapping *yaml.Node, i int) {
	key := mapping.Content[i]
	mapping.Content = slices.Delete(mapping.Content, i, i+2)
	switch {
	case i < len(mapping.Content):
		mapping.Content[i].HeadComment = joinComments(key.HeadComment, key.FootComment, mapping.Content[i].HeadComment)
	case i > 0:
		mapping.Content[i-2].FootComment = joinComments(mapping.Content[i-2].FootComment, strings.TrimPrefix(key.HeadComment, blankMark), key.FootComment)
	}
}

func joinComments(comments ...string) string {
	return strings.Join(slices.DeleteFunc(comments, func(comment string) bool { return comment == "" }), "\n")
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
	if len(written.Content) > 0 {
		first := written.Content[0]
		first.HeadComment = strings.TrimLeft(strings.TrimPrefix(first.HeadComment, blankMark), "\n")
	}
}

// copyNode copies a tree. To expand is to write out what aliases and merges stand for.
func copyNode(node *yaml.Node, expand bool) *yaml.Node {
	copied := *node
	children := node.Content
	if expand {
		if node.Kind == yaml.AliasNode {
			return withComments(copyNode(node.Alias, true), node)
		}
		copied.Anchor = ""
		if node.Kind == yaml.MappingNode && keyIndex(node, "<<") >= 0 {
			children = nil
			for _, pair := range yamlfile.Pairs(node) {
				children = append(children, pair.Key, pair.Value)
			}
		}
	}
	copied.Content = make([]*yaml.Node, len(children))
	for i, child := range children {
		copied.Content[i] = copyNode(child, expand)
	}
	return &copied
}

// The YAML library drops blank lines but keeps comments, so a blank line travels through it as one.
const blankMark = "#kubewiz:blank"

var blankMarks = regexp.MustCompile(`(\A|\n+)( *` + blankMark + `\n+)+`)

func keepBlankLines(node *yaml.Node, lines []string) {
	if node.Style&yaml.FlowStyle != 0 {
		return
	}
	for i, child := range node.Content {
		startsEntry := i > 0 && (node.Kind == yaml.SequenceNode || i%2 == 0)
		above := child.Line - 2
		if child.HeadComment != "" {
			above -= 1 + strings.Count(child.HeadComment, "\n")
		}
		if startsEntry && 0 <= above && above < len(lines) && strings.TrimSpace(lines[above]) == "" {
			child.HeadComment = joinComments(blankMark, child.HeadComment)
		}
		keepBlankLines(child, lines)
	}
}
