package document

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yamlfile"
)

// splicer compares a document with its edited self, and replaces the lines of the entries that differ.
// Its result must be read back and compared, as it takes the usual block layout for granted.
type splicer struct {
	lines             []string
	patches           []patch
	dropsItemComments bool
}

// patch replaces lines[start:end].
type patch struct {
	start, end int
	text       string
}

func (s *splicer) result() string {
	var text strings.Builder
	done := 0
	for _, p := range s.patches {
		text.WriteString(strings.Join(s.lines[done:max(done, p.start)], ""))
		if text.Len() > 0 && p.text != "" && !strings.HasSuffix(text.String(), "\n") {
			text.WriteByte('\n')
		}
		text.WriteString(p.text)
		done = max(done, p.end)
	}
	return text.String() + strings.Join(s.lines[done:], "")
}

func (s *splicer) document(original, after *yaml.Node, whole bool) {
	before := original.Content[0]
	if equal(before, after) {
		return
	}
	start := min(before.Line, len(s.lines)) - 1
	end := start + 1
	for end < len(s.lines) && !strings.HasPrefix(s.lines[end], "---") && !strings.HasPrefix(s.lines[end], "...") {
		end++
	}
	if end = s.trim(start, end); whole || !s.block(before, after, end) {
		prefix := ""
		if strings.HasPrefix(s.lines[start], "---") {
			prefix = "---\n"
		}
		s.replace(start, end, []*yaml.Node{before}, "", prefix+render(after, "", ""))
	}
}

// trim moves an end back over blank lines and comments.
func (s *splicer) trim(start, end int) int {
	for end > start+1 && isFiller(s.lines[end-1]) {
		end--
	}
	return end
}

func isFiller(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// block patches a mapping or list that ends before line end. It returns false if it must be written anew.
func (s *splicer) block(before, after *yaml.Node, end int) bool {
	if before.Kind != after.Kind || before.Style&yaml.FlowStyle != 0 || len(before.Content) == 0 || len(after.Content) == 0 {
		return false
	}
	width, column := 2, before.Content[0].Column-1
	first := s.lines[min(before.Content[0].Line, len(s.lines))-1]
	if before.Kind == yaml.SequenceNode {
		width, column = 1, strings.LastIndex(first[:min(column, len(first))], "-")
	}
	if column < 0 || column > len(first) {
		return false
	}
	indent := strings.Repeat(" ", column)
	same := func(a, b []*yaml.Node) bool { return a[0].Line == b[0].Line && a[0].Column == b[0].Column }
	old, edited := slices.Collect(slices.Chunk(before.Content, width)), slices.Collect(slices.Chunk(after.Content, width))
	if first[:column] != indent && !same(old[0], edited[0]) {
		return false // The first entry shares its line with a dash.
	}
	entry := func(nodes []*yaml.Node, prefix string) string {
		return render(&yaml.Node{Kind: after.Kind, Content: nodes}, prefix, indent)
	}
	// next is the line after the entries so far, and kept whether any of them is still there.
	next, kept := min(old[0][0].Line, end)-1, false
	for i, was := range old {
		for len(edited) > 0 && !same(was, edited[0]) && !slices.ContainsFunc(old, func(o []*yaml.Node) bool { return same(o, edited[0]) }) {
			s.patches = append(s.patches, patch{next, next, entry(edited[0], indent)})
			edited, kept = edited[1:], true
		}
		start, stop := min(was[0].Line, end)-1, end
		if i+1 < len(old) {
			stop = s.trim(start, min(old[i+1][0].Line, end)-1)
		}
		next = stop
		if len(edited) == 0 || !same(was, edited[0]) {
			if width == 1 && s.dropsItemComments {
				s.dropItem(start, stop, !kept && i+1 < len(old))
			} else {
				s.replace(start, stop, was, indent, "")
			}
			continue
		}
		kept = true
		now := edited[0]
		edited = edited[1:]
		switch {
		case slices.EqualFunc(was, now, equal):
		case (width == 1 || equal(was[0], now[0])) && s.block(was[width-1], now[width-1], stop):
		default:
			s.replace(start, stop, was, indent, entry(now, s.lines[start][:min(column, len(s.lines[start]))]))
		}
	}
	for _, added := range edited {
		s.patches = append(s.patches, patch{end, end, entry(added, indent)})
	}
	return true
}

// dropItem removes an item with the comment above it, and the blank lines that part it from the rest.
func (s *splicer) dropItem(start, end int, first bool) {
	blank := func(line int) bool { return strings.TrimSpace(s.lines[line]) == "" }
	for start > 0 && isFiller(s.lines[start-1]) && !blank(start-1) {
		start--
	}
	for !first && start > 0 && blank(start-1) {
		start--
	}
	for first && end < len(s.lines) && blank(end) {
		end++
	}
	s.patches = append(s.patches, patch{start, end, ""})
}

// replace puts text in place of the lines of the old nodes, after those of their comments that it lacks.
func (s *splicer) replace(start, end int, old []*yaml.Node, indent, text string) {
	end = max(start, end)
	replaced, kept := strings.Join(s.lines[start:end], ""), ""
	for _, root := range old {
		walk(root, func(node *yaml.Node) {
			for comment := range strings.SplitSeq(node.HeadComment+"\n"+node.LineComment+"\n"+node.FootComment, "\n") {
				if comment != "" && strings.Contains(replaced, comment) && !strings.Contains(text, comment) {
					kept += indent + comment + "\n"
				}
			}
		})
	}
	s.patches = append(s.patches, patch{start, end, kept + text})
}

// render writes a node without the comments around it, which stay where they are in the file.
func render(node *yaml.Node, firstIndent, indent string) string {
	text, _ := yamlfile.Encode(node) // What fails to encode fails the comparison too.
	lines := slices.Collect(strings.Lines(string(text)))
	for len(lines) > 0 && isFiller(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isFiller(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	for i, line := range lines {
		if i == 0 {
			lines[i] = firstIndent + line
		} else if line != "\n" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "")
}
