// Package testkit holds what the tests of several packages need. It is not linked into kubewiz.
package testkit

import (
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
