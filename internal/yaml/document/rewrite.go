package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// Rewrite returns the file's content with its edits, in the encoding and line endings that it had.
func (f *File) Rewrite() ([]byte, error) {
	if f.readOnly {
		return f.data, nil
	}
	before, err := yamlfile.Text(f.Path, f.data)
	if err != nil {
		return nil, err
	}
	var after string
	switch err = f.rewriteEmbedded(); {
	case err != nil:
	case f.words != nil:
		after = f.rewriteWords(string(before))
	case f.template != nil:
		after, err = f.rewriteTemplate()
	default:
		after, err = f.rewriteYAML(f.data, before)
	}
	if err != nil {
		return nil, fmt.Errorf("rewrite %s: %w", f.Path, err)
	}
	if after == string(before) {
		return f.data, nil
	}
	encoding := unicode.UTF8
	switch {
	case bytes.HasPrefix(f.data, []byte("\xef\xbb\xbf")):
		encoding = unicode.UTF8BOM
	case bytes.HasPrefix(f.data, []byte("\xff\xfe")):
		encoding = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(f.data, []byte("\xfe\xff")):
		encoding = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	original, err := encoding.NewDecoder().String(string(f.data))
	if err != nil {
		return nil, err
	}
	return encoding.NewEncoder().Bytes([]byte(withLineEnds(after, original)))
}

// Revise is Rewrite for a file of one document that its user has changed. The nodes of root that have
// the line and column of one in the file stand for that one.
func Revise(path string, data []byte, root *yaml.Node) ([]byte, error) {
	file := &File{Path: path, data: data, revised: true}
	file.Documents = []*Node{{raw: root, file: file}}
	return file.Rewrite()
}

// withLineEnds ends each line as the original ends the same line, and a new one as it ends most.
func withLineEnds(text, original string) string {
	saved := map[string][]string{}
	for line := range strings.Lines(original) {
		plain := strings.Replace(line, "\r\n", "\n", 1)
		saved[plain] = append(saved[plain], line)
	}
	usual := "\n"
	if 2*strings.Count(original, "\r\n") > strings.Count(original, "\n") {
		usual = "\r\n"
	}
	var result strings.Builder
	for line := range strings.Lines(text) {
		if same := saved[line]; len(same) > 0 {
			result.WriteString(same[0])
			saved[line] = same[1:]
		} else {
			result.WriteString(strings.Replace(line, "\n", usual, 1))
		}
	}
	return result.String()
}

// otherLineBreaks end a line for the parser, whose line numbers then are not the text's.
const otherLineBreaks = "\r\u0085\u2028\u2029"

// rewriteEmbedded puts the edits of embedded files into the values that hold them.
func (f *File) rewriteEmbedded() error {
	var err error
	for _, document := range f.Documents {
		document.Walk(func(n *Node) bool {
			if n.embedded != nil && err == nil {
				var inner []byte
				if inner, err = n.embedded.Rewrite(); err == nil && string(inner) != n.Peek() {
					n.SetText(string(inner))
				}
			}
			return n.children != nil
		})
	}
	return err
}

// rewriteYAML parses the data as it was first parsed, so that each comment has the same owner, and edits its text.
func (f *File) rewriteYAML(data, text []byte) (string, error) {
	originals, err := yamlfile.Parse(f.Path, data)
	switch {
	case err != nil:
		return "", err
	case f.equals(originals):
		return string(text), nil
	case json.Valid(text):
		return rewriteJSON(text, f.Documents[0].raw)
	}
	countable := !bytes.ContainsAny(text, otherLineBreaks)
	if countable {
		if result, ok := f.splice(string(text), originals); ok {
			return result, nil
		}
	}
	// A user's own changes are worth more than the file's layout.
	if (f.revised || !countable) && f.template == nil {
		for i, original := range originals {
			original.Content[0] = f.Documents[i].raw
		}
		if result, err := yamlfile.Encode(originals...); err == nil && f.isHeldBy(result) {
			return string(result), nil
		}
	}
	return "", fmt.Errorf("its layout cannot be edited safely; make the repairs by hand")
}

// splice replaces lines where it can. What that does not get right is written anew, a document at a time.
func (f *File) splice(text string, originals []*yaml.Node) (result string, ok bool) {
	page := newPage(text, originals)
	for _, whole := range []bool{false, true} {
		s := splicer{page: page, revised: f.revised, template: f.template != nil}
		for i, original := range originals {
			s.document(original, f.Documents[i].raw, whole)
		}
		if result := s.result(); !s.movedGap && f.isHeldBy([]byte(result)) {
			return result, true
		}
	}
	return "", false
}

// isHeldBy reports whether the text reads back as the edited documents.
func (f *File) isHeldBy(text []byte) bool {
	reread, err := yamlfile.Parse(f.Path, text)
	return err == nil && f.equals(reread)
}

func (f *File) equals(documents []*yaml.Node) bool {
	return slices.EqualFunc(f.Documents, documents, func(n *Node, document *yaml.Node) bool {
		return equal(n.raw, document.Content[0])
	})
}

func equal(a, b *yaml.Node) bool {
	if isEmptied(a) && b.Tag == "!!null" { // In a template it is written as its key alone.
		return true
	}
	if a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode {
		return yamlfile.Value(a) == yamlfile.Value(b)
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equal)
}

// isEmptied reports whether edits have left nothing of a mapping or list that had its entries on lines of their own.
func isEmptied(node *yaml.Node) bool {
	return (node.Kind == yaml.MappingNode || node.Kind == yaml.SequenceNode) && node.Line > 0 && node.Style&yaml.FlowStyle == 0 && len(node.Content) == 0
}

// rewriteJSON writes the value with the keys in their order, indented as the second line of the old text is.
func rewriteJSON(old []byte, root *yaml.Node) (string, error) {
	var compact, indented bytes.Buffer
	writeJSON(&compact, root)
	_, second, _ := strings.Cut(strings.TrimSpace(string(old)), "\n")
	if second == "" {
		return compact.String() + "\n", nil
	}
	err := json.Indent(&indented, compact.Bytes(), "", second[:len(second)-len(strings.TrimLeft(second, " \t"))])
	return indented.String() + "\n", err
}

func writeJSON(out *bytes.Buffer, node *yaml.Node) {
	switch {
	case node.Kind != yaml.ScalarNode:
		brackets := "[]"
		if node.Kind == yaml.MappingNode {
			brackets = "{}"
		}
		out.WriteByte(brackets[0])
		for i, child := range node.Content {
			if node.Kind == yaml.MappingNode && i%2 == 1 {
				out.WriteByte(':')
			} else if i > 0 {
				out.WriteByte(',')
			}
			writeJSON(out, child)
		}
		out.WriteByte(brackets[1])
	case node.Tag == "!!str":
		encoder := json.NewEncoder(out)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(node.Value) // Text always encodes.
		out.Truncate(out.Len() - 1)
	default:
		out.WriteString(node.Value)
	}
}
