// Package golden holds what tests yield against pinned files, which go test -update rewrites.
// It is not linked into kubewiz.
package golden

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// Update is the -update flag.
var Update = flag.Bool("update", false, "rewrite the pinned output")

// File pins the whole of a file.
func File(t *testing.T, path string, got []byte) {
	t.Helper()
	if *Update {
		testkit.Must(t, os.WriteFile(path, got, 0o644))
	} else if changes := diff.Diff(path, testkit.Read(t, path), "now", got); changes != nil {
		t.Errorf("if this change is meant, run the test with -update\n%s", changes)
	}
}

// Section pins the part of a page between two marker lines. The page's line ends may be Windows's.
func Section(t *testing.T, path, begin, end, got string) {
	t.Helper()
	page := strings.ReplaceAll(string(testkit.Read(t, path)), "\r\n", "\n")
	before, rest, _ := strings.Cut(page, begin)
	pinned, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("%s lacks the marker %q, or %q after it", path, begin, end)
	}
	if pinned != got {
		File(t, path, []byte(before+begin+got+end+after))
	}
}

const wantedPrefix = "want/"

// A Case is a txtar archive: a comment, the files given to the test, and under want/ those that it yields.
type Case struct {
	Name, Comment string
	Given         []txtar.File
	path          string
}

// Cases reads the archives in a folder.
func Cases(t testing.TB, dir string) []Case {
	t.Helper()
	var cases []Case
	for _, path := range testkit.Glob(t, filepath.Join(dir, "*.txtar")) {
		archive := txtar.Parse(testkit.Read(t, path))
		given := slices.DeleteFunc(archive.Files, func(file txtar.File) bool { return strings.HasPrefix(file.Name, wantedPrefix) })
		cases = append(cases, Case{strings.TrimSuffix(filepath.Base(path), ".txtar"), string(archive.Comment), given, path})
	}
	return cases
}

// Yields pins the files under want/. Their names come without that prefix.
func (c Case) Yields(t *testing.T, got []txtar.File) {
	t.Helper()
	archive := txtar.Archive{Comment: []byte(c.Comment), Files: slices.Clone(c.Given)}
	for _, file := range got {
		archive.Files = append(archive.Files, txtar.File{Name: wantedPrefix + file.Name, Data: file.Data})
	}
	File(t, c.path, txtar.Format(&archive))
}
