package main

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// fact is a row of a table, less its minors. Package catalog describes the format.
type fact struct {
	table         string
	kind          catalog.Kind
	name, details string
}

// details joins those that are not empty.
func details(all ...string) string {
	return strings.Join(slices.DeleteFunc(all, func(d string) bool { return d == "" }), "\t")
}

func pair(key, value string) string { return mark(key+"="+value, value != "") }

func mark(name string, set bool) string {
	if !set {
		return ""
	}
	return name
}

// detail returns a pair's value, and whether the pair or mark is there.
func (f fact) detail(key string) (string, bool) {
	for detail := range strings.SplitSeq(f.details, "\t") {
		if k, value, _ := strings.Cut(detail, "="); k == key {
			return value, true
		}
	}
	return "", false
}

// tables holds the sorted minors for which each fact holds.
type tables map[fact][]int

func readTables(dir string) (tables, error) {
	paths, err := filepath.Glob(filepath.Join(dir, "*.tsv"))
	if err != nil || len(paths) == 0 {
		return nil, cmp.Or(err, fmt.Errorf("no tables in %s", dir))
	}
	all := tables{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(data)) {
			columns := append(strings.SplitN(strings.TrimRight(line, "\r\n"), "\t", 4), "")
			if len(columns) < 4 {
				return nil, fmt.Errorf("%s: short row %q", path, line)
			}
			f := fact{strings.TrimSuffix(filepath.Base(path), ".tsv"), catalog.Kind(columns[0]), columns[1], columns[3]}
			if all[f], err = parseRuns(columns[2], catalog.Newest()); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
		}
	}
	return all, nil
}

func parseRuns(text string, newest int) ([]int, error) {
	var minors []int
	for run := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(run, "-")
		if !isRange {
			to = from
		}
		first, err1 := strconv.Atoi(from)
		last, err2 := strconv.Atoi(cmp.Or(to, strconv.Itoa(newest)))
		if err := cmp.Or(err1, err2); err != nil {
			return nil, err
		}
		for minor := first; minor <= last; minor++ {
			minors = append(minors, minor)
		}
	}
	return minors, nil
}

// formatRuns leaves the newest minor's run open, so that a new minor changes only the rows that it changes.
func formatRuns(minors []int, newest int) string {
	var runs []string
	for len(minors) > 0 {
		n := 1
		for n < len(minors) && minors[n] == minors[0]+n {
			n++
		}
		run := strconv.Itoa(minors[0])
		if last := minors[n-1]; last == newest {
			run += "-"
		} else if n > 1 {
			run += "-" + strconv.Itoa(last)
		}
		runs, minors = append(runs, run), minors[n:]
	}
	return strings.Join(runs, ",")
}

func (t tables) put(minor int, f fact) {
	if i, found := slices.BinarySearch(t[f], minor); !found {
		t[f] = slices.Insert(t[f], i, minor)
	}
}

// of returns what is known of a minor's components.
func (t tables) of(minor int) []fact {
	var facts []fact
	for f, minors := range t {
		if f.table != "minors" && slices.Contains(minors, minor) {
			facts = append(facts, f)
		}
	}
	return facts
}

func (t tables) replace(minor int, facts []fact) {
	for _, f := range t.of(minor) {
		if t[f] = slices.DeleteFunc(t[f], func(m int) bool { return m == minor }); len(t[f]) == 0 {
			delete(t, f)
		}
	}
	for _, f := range facts {
		t.put(minor, f)
	}
}

func (t tables) write(dir string) error {
	newest := 0
	for _, minors := range t {
		newest = max(newest, slices.Max(minors))
	}
	files := map[string][]byte{}
	for _, f := range slices.SortedFunc(maps.Keys(t), t.compare) {
		runs := formatRuns(t[f], newest)
		if f.table == "minors" {
			runs = strconv.Itoa(t[f][0])
		}
		files[f.table] = fmt.Appendln(files[f.table], details(string(f.kind), f.name, runs, f.details))
	}
	for table, content := range files {
		if err := os.WriteFile(filepath.Join(dir, table+".tsv"), content, 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (t tables) compare(a, b fact) int {
	byMinor := cmp.Compare(t[a][0], t[b][0])
	if a.table == "minors" && b.table == "minors" {
		return byMinor
	}
	return cmp.Or(cmp.Compare(a.table, b.table), cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name), byMinor, cmp.Compare(a.details, b.details))
}
