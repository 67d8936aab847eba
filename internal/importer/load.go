// Package importer holds what all formats share in reading clusters that already exist. A Loader has the
// formats claim documents, and groups those into clusters. Reading a cluster gives a profile, and the line
// behind each of its fields. The engine judges that profile; the readers add only what concerns the files.
package importer

import (
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/kubewiz/kubewiz/defaults"
)

// Set is what a list of files holds.
type Set struct {
	// Profiles are left to the profile reader.
	Profiles []Input
	Clusters []*Cluster
	// AddOns are the groups of add-ons' documents that have no cluster beside them. They can only be checked.
	AddOns []*Cluster
	// Fragments lie inside other files, such as scripts. They too can only be checked.
	Fragments []*Cluster
	// Unrelated are the paths of the files from folders that hold no cluster configuration.
	Unrelated []string
	// Diagnostics tell of the files and documents that belong to neither.
	Diagnostics []defaults.Diagnostic
}

// Loader reads files for a list of formats.
type Loader struct {
	// Readers are offered each file and document in this order.
	Readers []*Reader
	// UnknownFix is the advice on a file that none of them claims.
	UnknownFix string

	gatherHints sync.Once
	allHints    wordSet
}

// Load parses the inputs, and sorts them into profiles and clusters.
func (l *Loader) Load(inputs []Input) Set {
	var set Set
	var parts []*Part
	sources := Map(inputs, func(in *Input) *Source { return l.recognise(*in) })
	for i, file := range sources {
		if file.isProfile {
			set.Profiles = append(set.Profiles, inputs[i])
		}
		parts, set.Fragments = append(parts, file.Parts...), append(set.Fragments, file.fragments...)
		set.Diagnostics = append(set.Diagnostics, file.diagnostics...)
	}
	set.Clusters, set.AddOns = group(l.link(parts))
	for _, c := range set.Clusters {
		c.given = inputs
	}
	for _, file := range sources {
		if !file.isProfile && len(file.diagnostics)+len(file.fragments)+len(slices.DeleteFunc(file.Parts, isUnsure)) == 0 {
			set.Unrelated = append(set.Unrelated, file.Path)
		}
	}
	if len(inputs) > 0 && len(set.Unrelated) == len(inputs) {
		nothing := l.unknownFormat("", 0, "none of the files is of a kind that kubewiz reads")
		nothing.Severity = defaults.Warning
		set.Diagnostics = append(set.Diagnostics, nothing)
	}
	return set
}

// link lets each format see all the documents, and drops those that stay unsure.
func (l *Loader) link(parts []*Part) []*Part {
	for _, r := range l.Readers {
		if r.Link != nil {
			parts = r.Link(parts)
		}
	}
	return slices.DeleteFunc(parts, isUnsure)
}

func isUnsure(p *Part) bool { return p.Unsure }

// Map calls work for each item, on all cores, and returns the results in order.
func Map[T, R any](items []T, work func(*T) R) []R {
	results := make([]R, len(items))
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(items)) {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(items)); i = next.Add(1) - 1 {
				results[i] = work(&items[i])
			}
		})
	}
	workers.Wait()
	return results
}
