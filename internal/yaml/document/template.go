package document

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yaml/placeholder"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// template is what a file keeps of having been read with its placeholders masked.
type template struct {
	masked string
	// spellings gives each value that has a placeholder as it stands in the masked text.
	spellings map[string]string
	// gaps are the lines that a template fills in or leaves out, in order.
	gaps []int
	// unread are the lines that were left out because they fit only some ways to render the file.
	unread []int
}

// maxRetriedBytes bounds the text that is parsed again while lines are left out, and so the time that it takes.
const maxRetriedBytes = 1 << 20

// ParseTemplate is Parse for a file that may be a template, which it reads as far as it can. All branches
// of a condition are read. A fault that no placeholder can explain is still an error.
func ParseTemplate(path string, data []byte) (*File, error) {
	file, err := Parse(path, data)
	text, _ := yamlfile.Text(path, data) // What is no text has no placeholder.
	if yamlfile.IsTooLarge(err) || err == nil && !placeholder.PassesForComment(string(text)) || !utf8.Valid(text) || !placeholder.CanMask(string(text)) {
		return file, err
	}
	return parseMasked(path, data, placeholder.Mask(string(text)))
}

var errNoHereDocument = errors.New("the script has no here-document with an apiVersion")

// ParseScript reads the here-documents of a shell script that state an apiVersion.
func ParseScript(path string, data []byte) (*File, error) {
	text, _ := yamlfile.Text(path, data) // What is no text has none.
	if len(text) > maxRetriedBytes || !bytes.Contains(text, []byte("<<")) {
		return nil, errNoHereDocument
	}
	masked := placeholder.Mask(string(text))
	if !masked.KeepHereDocuments("apiVersion:") {
		return nil, errNoHereDocument
	}
	return parseMasked(path, data, masked)
}

func parseMasked(path string, data []byte, masked *placeholder.Masked) (*File, error) {
	t := &template{spellings: map[string]string{}}
	for retried := 0; ; retried += len(t.masked) {
		t.masked, t.gaps = masked.String(), masked.Gaps()
		file, err := Parse(path, []byte(t.masked))
		if err == nil {
			file.data, file.template = data, t
			t.unmask(file.Documents)
			return file, nil
		}
		fault, _ := errors.AsType[*yamlfile.Error](err)
		fault.Message = placeholder.Unmask(fault.Message)
		if retried > maxRetriedBytes || !masked.Explains(fault.Line) || !masked.Hide(fault.Line) {
			return nil, fault
		}
		t.unread = append(t.unread, fault.Line)
	}
}

func (t *template) unmask(roots []*Node) {
	for _, root := range roots {
		walk(root.raw, func(node *yaml.Node) {
			if plain := placeholder.Unmask(node.Value); plain != node.Value {
				t.spellings[plain], node.Value = node.Value, plain
			}
		})
	}
}

func (t *template) mask(roots []*Node) {
	for _, root := range roots {
		walk(root.raw, func(node *yaml.Node) {
			if spelling, ok := t.spellings[node.Value]; ok {
				node.Value = spelling
			} else if node.Kind == yaml.ScalarNode && placeholder.In(node.Value) {
				node.Value = placeholder.MaskValue(node.Value)
			}
		})
	}
}

// rewriteTemplate edits the masked text, and takes the masks off the result.
func (f *File) rewriteTemplate() (string, error) {
	f.template.mask(f.Documents)
	defer f.template.unmask(f.Documents)
	text := []byte(f.template.masked)
	masked, err := f.rewriteYAML(text, text)
	return placeholder.Unmask(masked), err
}

// UnreadLines lists the lines of a template's document that were left out, because they fit only some ways to render it.
func (n *Node) UnreadLines() []int {
	if n.file.template == nil {
		return nil
	}
	var unread []int
	start, end := n.lines()
	for _, line := range n.file.template.unread {
		if start <= line && line < end {
			unread = append(unread, n.outerLine(line))
		}
	}
	return unread
}

// HasGap reports whether a template adds to the mapping or list, or decides whether a part of it is there.
// What the value lacks, and which of its parts go together, is then not known.
func (n *Node) HasGap() bool {
	if n == nil {
		return false
	}
	if n.parent == nil && (n.mappingFilledIn || n.file.hasStatements) {
		return true
	}
	if n.file.template == nil {
		return false
	}
	start, end := n.lines()
	inText := map[int]bool{}
	walk(n.raw, func(node *yaml.Node) {
		if node.Style&yaml.LiteralStyle != 0 {
			for i := range strings.Count(node.Value, "\n") {
				inText[node.Line+1+i] = true
			}
		}
	})
	return slices.ContainsFunc(n.file.template.gaps, func(gap int) bool { return start <= gap && gap < end && !inText[gap] })
}

// lines returns the line of the file's own text on which the node starts, and that of whatever follows it.
func (n *Node) lines() (start, end int) {
	siblings, end := n.file.Documents, yamlfile.MaxBytes
	if n.parent != nil {
		siblings = n.parent.children
		_, end = n.parent.lines()
	}
	start = n.ownLine()
	for _, sibling := range siblings {
		if line := sibling.ownLine(); line > start {
			end = min(end, line)
		}
	}
	return start, end
}

// Spans reports whether a line of the file lies between the node's first and that of whatever follows it.
func (n *Node) Spans(line int) bool {
	if n.file.host != nil {
		return n.file.host.Spans(line)
	}
	start, end := n.lines()
	return start <= line && line < end
}
