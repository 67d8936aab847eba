package document

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/internal/yaml/placeholder"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// splicer compares a document with its edited self, and replaces the lines of the entries that differ.
// Its result must be read back and compared, as it takes the usual block layout for granted.
type splicer struct {
	page
	patches []patch
	// revised has what is removed take its comments along.
	revised bool
	// template leaves an emptied mapping or list open, for what a template adds to it.
	template bool
	// movedGap is set once a patch has taken in a line that a template fills in, which then is out of its place.
	movedGap bool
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

// block patches a mapping or list that ends before line end. It returns false if it must be written anew.
func (s *splicer) block(before, after *yaml.Node, end int) bool {
	if before.Kind != after.Kind || before.Style&yaml.FlowStyle != 0 || len(before.Content) == 0 || len(after.Content) == 0 && !s.template {
		return false
	}
	width, isList := 2, before.Kind == yaml.SequenceNode
	if isList {
		width = 1
	}
	old, edited := slices.Collect(slices.Chunk(before.Content, width)), slices.Collect(slices.Chunk(after.Content, width))
	next := s.startOf(old[0])
	first, column := s.lines[next], before.Content[0].Column-1
	if isList {
		column = strings.LastIndex(first[:min(column, len(first))], "-")
	}
	if column < 0 || column > len(first) {
		return false
	}
	indent := strings.Repeat(" ", column)
	if first[:column] != indent && (len(edited) == 0 || !samePlace(old[0], edited[0])) {
		return false // The first entry shares its line with a dash.
	}
	entry := func(nodes []*yaml.Node, prefix string) string {
		return render(&yaml.Node{Kind: after.Kind, Content: nodes}, prefix, indent)
	}
	// insert adds the next edited entry after those so far. An item that has moved brings its comment.
	insert := func() {
		text := entry(edited[0], indent)
		if comment := edited[0][0].HeadComment; isList && s.revised && comment != "" {
			text = indent + strings.ReplaceAll(comment, "\n", "\n"+indent) + "\n" + text
		}
		s.patches, edited = append(s.patches, patch{next, next, text}), edited[1:]
	}
	if isList {
		next = s.head(next, column)
	}
	count := len(edited)
	for i, was := range old {
		for len(edited) > 0 && !samePlace(was, edited[0]) && !slices.ContainsFunc(old, func(o []*yaml.Node) bool { return samePlace(o, edited[0]) }) {
			insert()
		}
		start, stop := s.startOf(was), end
		if i+1 < len(old) {
			stop = s.trim(start, s.startOf(old[i+1]))
		}
		next = s.tail(stop, column)
		switch stays := len(edited) > 0 && samePlace(was, edited[0]); {
		case stays:
			now := edited[0]
			if !slices.EqualFunc(was, now, equal) && (!isList && !equal(was[0], now[0]) || !s.block(was[width-1], now[width-1], stop)) {
				s.replace(start, stop, was, indent, entry(now, s.lines[start][:min(column, len(s.lines[start]))]))
			}
			edited = edited[1:]
		case !s.revised:
			s.replace(start, stop, was, indent, "")
		case isList:
			s.dropItem(s.head(start, column), next, len(edited) == count && i+1 < len(old))
		default:
			s.patches = append(s.patches, patch{start, next, ""})
		}
	}
	for len(edited) > 0 {
		insert()
	}
	return true
}

// samePlace reports whether two entries stand for the same one of the file.
func samePlace(a, b []*yaml.Node) bool { return a[0].Line == b[0].Line && a[0].Column == b[0].Column }

// dropItem removes an item with the blank lines that part it from the rest: those after it if it is the first.
func (s *splicer) dropItem(start, end int, first bool) {
	if first {
		end = s.pastBlanks(end)
	}
	for !first && start > 0 && s.isBlank(start-1) {
		start--
	}
	s.patches = append(s.patches, patch{start, end, ""})
}

// replace puts text in place of the lines of the old nodes, after those of their comments that it lacks.
func (s *splicer) replace(start, end int, old []*yaml.Node, indent, text string) {
	end = max(start, end)
	replaced, kept := strings.Join(s.lines[start:end], ""), ""
	s.movedGap = s.movedGap || s.hasGap(start, end)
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

func (s *splicer) hasGap(start, end int) bool {
	for line := start; line < end; line++ {
		if placeholder.HasGap(s.lines[line]) && !s.literal[line] {
			return true
		}
	}
	return false
}

// render writes a node without the comments around it, which stay where they are in the file.
func render(node *yaml.Node, firstIndent, indent string) string {
	text, _ := yamlfile.Encode(node)              // What fails to encode fails the comparison too.
	documents, _ := yamlfile.Parse("entry", text) // With an alias in it, it cannot be read alone.
	p := newPage(string(text), documents)
	start := 0
	for start < len(p.lines)-1 && p.isFiller(start) {
		start++
	}
	lines := p.lines[start:p.trim(start, len(p.lines))]
	for i, line := range lines {
		if i == 0 {
			lines[i] = firstIndent + line
		} else if line != "\n" {
			lines[i] = indent + line
		}
	}
	return strings.Join(lines, "")
}
