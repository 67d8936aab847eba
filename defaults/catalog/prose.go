package catalog

import (
	"cmp"
	_ "embed" // for the two tables
	"strings"
	"sync"
)

var (
	//go:embed prose/summaries.tsv
	summaryTable string
	//go:embed prose/removals.tsv
	removalTable string
)

// Summary says in one line what a flag is for, or is empty.
func Summary(component, flag string) string {
	table := summaries()
	if component == etcd {
		// An experimental flag does what its successor does.
		return cmp.Or(table[etcd+"/"+flag], table[etcd+"/"+strings.TrimPrefix(flag, "experimental-")])
	}
	return cmp.Or(table[component+"/"+flag], table[flag])
}

// Fate is what became of a removed flag, gate or plugin.
type Fate string

// The fates. Only Replaced always leaves work to do, but whoever had turned
// a Graduated gate off, or a Dropped one on, will see the cluster behave differently.
const (
	// Graduated is a gate whose feature is now always on.
	Graduated Fate = "graduated"
	// Dropped means that nothing need take its place.
	Dropped Fate = "dropped"
	// Replaced means that something else must be set or installed to keep its effect.
	Replaced Fate = "replaced"
)

// Advice says what to do in place of a removed flag, gate or plugin, or is empty.
func Advice(component string, kind Kind, name string) string {
	return removalOf(component, kind, name).advice
}

// FateOf says what became of a removed flag, gate or plugin. It is empty where Advice is.
func FateOf(component string, kind Kind, name string) Fate {
	return removalOf(component, kind, name).fate
}

type removal struct {
	fate   Fate
	advice string
}

type removalKey struct {
	kind Kind
	name string
}

func removalOf(component string, kind Kind, name string) removal {
	table := removals()
	if written := cmp.Or(table[removalKey{kind, component + "/" + name}], table[removalKey{kind, name}]); written.fate != "" {
		return written
	}
	if successor, was := strings.CutPrefix(name, "experimental-"); was && component == etcd && For(etcd, Newest()).Flag(successor) != nil {
		return removal{Replaced, "Give the same value to " + successor + ", which etcd has from 3.6."}
	}
	if span, _ := History(component, kind, name); kind == GateKind && span.Removed != 0 {
		if last := For(component, span.Removed-1).Gate(name); last != nil && last.Stage == "ga" && last.Default {
			return removal{Graduated, "Delete it: the feature is stable, and always on."}
		}
	}
	return removal{}
}

var summaries = sync.OnceValue(func() map[string]string {
	table := map[string]string{}
	for _, row := range proseRows(summaryTable) {
		table[row[0]] = row[1]
	}
	return table
})

var removals = sync.OnceValue(func() map[removalKey]removal {
	table := map[removalKey]removal{}
	for _, row := range proseRows(removalTable) {
		for name := range strings.FieldsSeq(row[2]) {
			table[removalKey{Kind(row[0]), name}] = removal{Fate(row[1]), row[3]}
		}
	}
	return table
})

func proseRows(table string) [][]string {
	var rows [][]string
	for line := range strings.Lines(table) {
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			rows = append(rows, strings.Split(line, "\t"))
		}
	}
	return rows
}
