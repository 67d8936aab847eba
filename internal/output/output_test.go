package output

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// tree is a folder's content by path. An empty folder is listed with a slash at its end.
type tree map[string]string

func (t tree) files() []defaults.File {
	var files []defaults.File
	for _, path := range slices.Sorted(maps.Keys(t)) {
		files = append(files, defaults.File{Path: path, Content: []byte(t[path])})
	}
	return files
}

func mustWrite(t *testing.T, dir string, content tree) []Change {
	t.Helper()
	changes, err := Write(dir, content.files(), false)
	testkit.Must(t, err)
	return changes
}

func snapshot(t *testing.T, dir string) tree {
	t.Helper()
	found := tree{}
	testkit.Must(t, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		if entry.IsDir() {
			if inside, _ := os.ReadDir(filepath.Join(dir, path)); len(inside) == 0 {
				found[path+"/"] = ""
			}
			return nil
		}
		content, err := os.ReadFile(filepath.Join(dir, path))
		found[path] = string(content)
		return err
	}))
	return found
}

// expectAsIfFresh holds that a folder's history has left no trace in it.
func expectAsIfFresh(t *testing.T, dir string, content tree) {
	t.Helper()
	fresh := t.TempDir()
	mustWrite(t, fresh, content)
	if diff := cmp.Diff(snapshot(t, fresh), snapshot(t, dir)); diff != "" {
		t.Error(diff)
	}
}

// generation is a set of files that all differ from those of another number.
func generation(number int) tree {
	content := tree{fmt.Sprintf("only-%d/etc/file", number): "own"}
	for i := range 20 {
		content[fmt.Sprintf("pool-%d/etc/file", i)] = strings.Repeat(fmt.Sprintln(number), 2000)
	}
	return content
}

func TestAFolderFollowsItsFiles(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "new", "out")
	mustWrite(t, dir, tree{"same": "1", "edited": "1", "gone/etc/file": "1"})
	want := tree{"same": "1", "edited": "2", "added/file": "2"}
	planned, err := Compare(dir, want.files())
	testkit.Must(t, err)
	for _, changes := range [][]Change{planned, mustWrite(t, dir, want)} {
		var got []string
		for _, change := range changes {
			got = append(got, change.Path+" "+string(change.Action))
		}
		if diff := cmp.Diff([]string{"added/file created", "edited updated", "same unchanged", "gone/etc/file removed"}, got); diff != "" {
			t.Error(diff)
		}
	}
	got := snapshot(t, dir)
	delete(got, sumsFile)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	expectAsIfFresh(t, dir, want)
}

func TestSomebodysWorkNeedsForce(t *testing.T) {
	dir := t.TempDir()
	mustWrite(t, dir, tree{"a": "1", "edited": "1", "pool/edited": "1", "checked-out": "1\n"})
	for path, content := range (tree{"edited": "mine", "pool/edited": "mine", "theirs": "mine", "pool/notes": "mine", "checked-out": "1\r\n"}) {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, path), []byte(content), 0o666))
	}
	before, next := snapshot(t, dir), tree{"a": "2", "edited": "2", "theirs": "2", "checked-out": "2\n"}

	_, err := Write(dir, next.files(), false)
	if refusal, ok := errors.AsType[*Refusal](err); !ok || !slices.Equal(refusal.Paths, []string{"edited", "theirs", "pool/edited"}) {
		t.Errorf("got %v", err)
	}
	if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
		t.Errorf("the refusal came after a write: %s", diff)
	}

	_, err = Write(dir, next.files(), true)
	testkit.Must(t, err)
	if got := snapshot(t, dir); got["edited"] != "2" || got["pool/edited"] != "" || got["pool/notes"] != "mine" {
		t.Errorf("force left %v", got)
	}
}

func TestNoPathLeadsOutOfTheFolder(t *testing.T) {
	parent := t.TempDir()
	dir := filepath.Join(parent, "out")
	for _, path := range []string{"../x", "a/../../x", filepath.ToSlash(parent) + "/x", `..\x`, "", ".", "a\nb", sumsFile, "OK"} {
		if _, err := Write(dir, []defaults.File{{Path: "ok"}, {Path: path}}, true); err == nil {
			t.Errorf("%q was written", path)
		}
	}
	if got := snapshot(t, parent); len(got) > 0 {
		t.Errorf("found %v", got)
	}

	victim := filepath.Join(parent, "victim")
	testkit.Must(t, os.WriteFile(victim, []byte("keep"), 0o666))
	testkit.Must(t, os.Mkdir(dir, 0o777))
	testkit.Must(t, os.WriteFile(filepath.Join(dir, sumsFile), sums{sumOf("../victim", []byte("keep")): true}.text(), 0o666))
	mustWrite(t, dir, tree{"ok": "1"})
	if snapshot(t, parent)["victim"] != "keep" {
		t.Error("a forged checksum removed a file outside")
	}
}

func TestAFolderInAFilesPlaceStopsAllWriting(t *testing.T) {
	dir := t.TempDir()
	mustWrite(t, dir, tree{"a": "1", "b/file": "1"})
	before := snapshot(t, dir)
	for _, clash := range []tree{{"a": "2", "b": "2"}, {"a/file": "2", "b/file": "2"}, {"a": "2", "c": "2", "c/file": "2"}} {
		if _, err := Write(dir, clash.files(), true); err == nil {
			t.Errorf("%v was written", clash)
		}
		if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestWritersTakeTurns(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for number := range 6 {
		writers.Go(func() {
			if _, err := Write(dir, generation(number).files(), false); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	expectAsIfFresh(t, dir, generation(int(snapshot(t, dir)["pool-0/etc/file"][0]-'0')))
}
