package document

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// page is the lines of a YAML text, counted from 0. A range of them ends before its end.
type page struct {
	lines []string
	// literal marks the lines of block scalars, which are no comments whatever they start with.
	literal map[int]bool
}

func newPage(text string, documents []*yaml.Node) page {
	p := page{lines: strings.SplitAfter(text, "\n"), literal: map[int]bool{}}
	for _, document := range documents {
		walk(document, func(node *yaml.Node) {
			if node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 && strings.TrimSpace(node.Value) != "" {
				p.markLiteral(node.Line)
			}
		})
	}
	return p
}

func (p page) markLiteral(start int) {
	start = p.pastBlanks(start)
	for line := start; line < len(p.lines) && p.indent(line) >= p.indent(start); line = p.pastBlanks(line + 1) {
		p.literal[line] = true
	}
}

func (p page) indent(line int) int {
	return len(p.lines[line]) - len(strings.TrimLeft(p.lines[line], " "))
}

func (p page) isBlank(line int) bool { return strings.TrimSpace(p.lines[line]) == "" }

func (p page) isComment(line int) bool {
	return strings.HasPrefix(strings.TrimSpace(p.lines[line]), "#") && !p.literal[line]
}

func (p page) isFiller(line int) bool { return p.isBlank(line) || p.isComment(line) }

func (p page) pastBlanks(line int) int {
	for line < len(p.lines) && p.isBlank(line) {
		line++
	}
	return line
}

// trim moves an end back over blank lines and comments.
func (p page) trim(start, end int) int {
	for end > start+1 && p.isFiller(end-1) {
		end--
	}
	return end
}

// tail moves the end of an entry at that column on over the comments that are indented as its members are.
func (p page) tail(end, column int) int {
	for line := p.pastBlanks(end); line < len(p.lines) && p.isComment(line) && p.indent(line) > column; line = p.pastBlanks(end) {
		end = line + 1
	}
	return end
}

// head moves the start of an entry at that column back over the comments that stand right above it.
func (p page) head(start, column int) int {
	for start > 0 && p.isComment(start-1) && p.indent(start-1) <= column {
		start--
	}
	return start
}

// startOf is the line on which an entry starts. A list item's dash may stand on one above its value.
func (p page) startOf(entry []*yaml.Node) int {
	line := min(entry[0].Line, len(p.lines)) - 1
	if len(entry) == 1 && p.indent(line) >= entry[0].Column-1 {
		line = max(p.trim(-1, line)-1, 0)
	}
	return line
}
