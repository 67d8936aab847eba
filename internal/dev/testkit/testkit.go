// Package testkit holds what the tests of several packages need. It is not linked into kubewiz.
package testkit

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Read returns the content of a file that must exist.
func Read(t testing.TB, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	Must(t, err)
	return content
}

// Glob lists the paths that match. There must be one, so that no loop over them passes by doing nothing.
func Glob(t testing.TB, pattern string) []string {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	Must(t, err)
	if len(paths) == 0 {
		t.Fatalf("nothing matches %s", pattern)
	}
	return paths
}

// Root returns the checkout's top folder.
func Root(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	Must(t, err)
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("the test runs outside a checkout")
	return ""
}

// Reference is Glob in the reference data beside the checkout. It skips the test if that data is absent.
func Reference(t testing.TB, pattern string) []string {
	t.Helper()
	folder := filepath.Join(Root(t), "..", "shared", "data")
	if _, err := os.Stat(folder); err != nil {
		t.Skip("skipped: no reference data in ../shared")
	}
	return Glob(t, filepath.Join(folder, pattern))
}

// Home gives the test an empty home folder, which is also its working folder.
func Home(t *testing.T) {
	t.Helper()
	home := t.TempDir()
	for _, name := range []string{"HOME", "USERPROFILE", "XDG_CONFIG_HOME", "AppData"} {
		t.Setenv(name, home)
	}
	t.Chdir(home)
}

// FilesUnder gives the content of each file below a folder, by its relative path. There must be one.
func FilesUnder(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			var content []byte
			content, err = os.ReadFile(filepath.Join(dir, path))
			files[path] = string(content)
		}
		return err
	})
	if err != nil || len(files) == 0 {
		t.Fatalf("nothing was written to %s: %v", dir, err)
	}
	return files
}

// WriteTemporary makes a file in a new folder, and returns its path.
func WriteTemporary(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	Must(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}
