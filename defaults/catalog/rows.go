package catalog

import (
	"embed"
	"iter"
	"math"
	"strconv"
	"strings"
)

//go:generate go run ../../internal/dev/cataloggen

//go:embed data/*.tsv
var tables embed.FS

// row is a line of a table: a kind, a name, runs of minors such as 17-25,29- and then details,
// each a bare mark or key=value. Tabs separate them. Rows are sorted by kind and name.
type row struct {
	kind                  Kind
	name, minors, details string
}

// rows yields nothing for a table that does not exist.
func rows(table string) iter.Seq[row] {
	return func(yield func(row) bool) {
		data, _ := tables.ReadFile("data/" + table + ".tsv")
		for line := range strings.Lines(string(data)) {
			kind, rest, _ := strings.Cut(strings.TrimSpace(line), "\t")
			r := row{kind: Kind(kind)}
			r.name, rest, _ = strings.Cut(rest, "\t")
			r.minors, _, _ = strings.Cut(rest, "\t")
			r.details = rest[len(r.minors):]
			if !yield(r) {
				return
			}
		}
	}
}

// runs yields the first and last minor of each run. The newest minor's run has no end.
func (r row) runs(yield func(first, last int) bool) {
	for run := range strings.SplitSeq(r.minors, ",") {
		from, to, isRange := strings.Cut(run, "-")
		first, _ := strconv.Atoi(from)
		last := first
		if to != "" {
			last, _ = strconv.Atoi(to)
		} else if isRange {
			last = math.MaxInt
		}
		if !yield(first, last) {
			return
		}
	}
}

func (r row) covers(minor int) bool {
	for first, last := range r.runs {
		if first <= minor && minor <= last {
			return true
		}
	}
	return false
}

// detail returns a pair's value, and whether the pair or mark is there. Each detail follows a tab.
func (r row) detail(key string) (string, bool) {
	for rest := r.details; ; {
		at := strings.Index(rest, key)
		if at < 0 {
			return "", false
		}
		starts := at > 0 && rest[at-1] == '\t'
		rest = rest[at+len(key):]
		if starts && (rest == "" || rest[0] == '\t' || rest[0] == '=') {
			value, _, _ := strings.Cut(rest, "\t")
			return strings.TrimPrefix(value, "="), true
		}
	}
}

func (r row) get(key string) string {
	value, _ := r.detail(key)
	return value
}

func (r row) has(mark string) bool {
	_, found := r.detail(mark)
	return found
}

func (r row) list(key string) []string {
	if value := r.get(key); value != "" {
		return strings.Split(value, ",")
	}
	return nil
}
