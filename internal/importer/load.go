// Package importer holds what all formats share in reading clusters that already exist. A Loader has the
// formats claim documents, and groups those into clusters. Reading a cluster gives a profile, and the line
// behind each of its fields. The engine judges that profile; the readers add only what concerns the files.
package importer

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// StdinName is the name that diagnostics give to standard input.
const StdinName = "<stdin>"

// Input is a file's name and content.
type Input struct {
	Path string
	Data []byte
	// found is true of a file that was in a folder, which may be about something else.
	found bool
}

// Set is what a list of files holds.
type Set struct {
	// Profiles are left to the profile reader.
	Profiles []Input
	Clusters []*Cluster
	// Diagnostics tell of the files and documents that belong to neither.
	Diagnostics []defaults.Diagnostic
}

// Loader reads files for a list of formats.
type Loader struct {
	// Readers are offered each file and document in this order.
	Readers []*Reader
	// UnknownFix is the advice on a file that none of them claims.
	UnknownFix string
}

// Collect reads files, the configuration files below folders, and standard input for "-".
// It returns all that it could read, and an error that names the rest.
func (l *Loader) Collect(paths []string, stdin io.Reader) ([]Input, error) {
	var inputs []Input
	var failures []error
	seen := map[string]bool{}
	add := func(path string, found bool) {
		if key, err := filepath.Abs(path); err != nil || !seen[key] {
			seen[key] = true
			inputs = append(inputs, Input{Path: path, found: found})
		}
	}
	for _, path := range paths {
		if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
			add(path, false)
			continue
		}
		files, err := l.filesBelow(path)
		failures = append(failures, err)
		for _, file := range files {
			add(file, true)
		}
	}
	unread := Map(inputs, func(in *Input) error {
		read, err := ReadInput(in.Path, stdin)
		in.Path, in.Data = read.Path, read.Data
		return err
	})
	var read []Input
	for i, in := range inputs {
		if unread[i] == nil {
			read = append(read, in)
		}
	}
	return read, errors.Join(append(failures, unread...)...)
}

// ReadInput reads a file, or standard input for "-".
func ReadInput(path string, stdin io.Reader) (Input, error) {
	if path == "-" {
		data, err := yamlfile.ReadAll(stdin)
		return Input{Path: StdinName, Data: data}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Input{Path: path}, err
	}
	data, err := yamlfile.ReadAll(file)
	return Input{Path: path, Data: data}, errors.Join(err, file.Close())
}

// configurationName matches the usual extensions of the files that are read from a folder.
var configurationName = Pattern(`(?i)\.(ya?ml|json|env|conf|manifest)$`)

func (l *Loader) finds(path string) bool {
	return configurationName().MatchString(path) || slices.ContainsFunc(l.Readers, func(r *Reader) bool { return r.Finds != nil && r.Finds(path) })
}

func (l *Loader) filesBelow(folder string) ([]string, error) {
	var files []string
	var failures []error
	// The separator makes a link to a folder count as that folder. The walk itself never fails.
	top := folder + string(filepath.Separator)
	_ = filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			failures = append(failures, err)
		case path != top && strings.HasPrefix(entry.Name(), "."):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case l.finds(filepath.ToSlash(path)):
			if info, err := os.Stat(path); err != nil || info.Mode().IsRegular() {
				files = append(files, path)
			}
		}
		return nil
	})
	if len(files)+len(failures) == 0 {
		return nil, fmt.Errorf("%s holds no configuration files", folder)
	}
	return files, errors.Join(failures...)
}

// Load parses the inputs, and sorts them into profiles and clusters.
func (l *Loader) Load(inputs []Input) Set {
	var set Set
	var parts []*Part
	for i, file := range Map(inputs, func(in *Input) *Source { return l.recognise(*in) }) {
		if file.isProfile {
			set.Profiles = append(set.Profiles, inputs[i])
		}
		parts = append(parts, file.Parts...)
		set.Diagnostics = append(set.Diagnostics, file.diagnostics...)
	}
	set.Clusters = group(parts)
	if len(inputs) > 0 && len(set.Profiles)+len(set.Clusters) == 0 && !HasErrors(set.Diagnostics) {
		set.Diagnostics = append(set.Diagnostics, l.unknownFormat(inputs[0].Path, 1, "none of the files is of a kind that kubewiz reads"))
	}
	return set
}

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
