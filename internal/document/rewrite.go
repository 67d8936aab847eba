package document

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding/unicode"

	"github.com/kubewiz/kubewiz/internal/yamlfile"
)

// Rewrite returns the file's content with its edits, in the encoding and line endings that it had.
func (f *File) Rewrite() ([]byte, error) {
	before, err := yamlfile.Text(f.Path, f.data)
	if err != nil {
		return nil, err
	}
	var after string
	if f.words != nil {
		after = f.rewriteWords(string(before))
	} else if after, err = f.rewriteYAML(before); err != nil {
		return nil, fmt.Errorf("rewrite %s: %w", f.Path, err)
	}
	if after == string(before) {
		return f.data, nil
	}
	if bytes.Contains(f.data, []byte("\r\n")) || bytes.Contains(f.data, []byte("\r\x00\n")) {
		after = strings.ReplaceAll(after, "\n", "\r\n")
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
	return encoding.NewEncoder().Bytes([]byte(after))
}

func (f *File) rewriteYAML(text []byte) (string, error) {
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
	if err != nil {
		return "", err
	}
	originals, err := yamlfile.Parse(f.Path, text)
	switch {
	case err != nil:
		return "", err
	case f.equals(originals):
		return string(text), nil
	case json.Valid(text):
		return rewriteJSON(text, f.Documents[0].raw)
	}
	// Lines are spliced where they can be. What that does not get right is written anew, a document at a time.
	for _, whole := range []bool{false, true} {
		s := splicer{lines: strings.SplitAfter(string(text), "\n")}
		for i, original := range originals {
			s.document(original, f.Documents[i].raw, whole)
		}
		result := s.result()
		if reread, err := yamlfile.Parse(f.Path, []byte(result)); err == nil && f.equals(reread) {
			return result, nil
		}
	}
	return "", fmt.Errorf("its layout cannot be edited safely; make the repairs by hand")
}

func (f *File) equals(documents []*yaml.Node) bool {
	return slices.EqualFunc(f.Documents, documents, func(n *Node, document *yaml.Node) bool {
		return equal(n.raw, document.Content[0])
	})
}

func equal(a, b *yaml.Node) bool {
	if a.Kind == yaml.ScalarNode && b.Kind == yaml.ScalarNode {
		return yamlfile.Value(a) == yamlfile.Value(b)
	}
	return a.Kind == b.Kind && a.Value == b.Value && slices.EqualFunc(a.Content, b.Content, equal)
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
