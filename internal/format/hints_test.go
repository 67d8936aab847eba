package format

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/golden"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/importer"
)

func claimedFiles(set importer.Set) []string {
	var paths []string
	for _, cluster := range slices.Concat(set.Clusters, set.AddOns) {
		for _, file := range cluster.Files() {
			paths = append(paths, file.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// A file that its format's hints miss would be passed over without a word.
func TestFilesAreFoundInAFolderAsWhenNamed(t *testing.T) {
	for _, c := range golden.Cases(t, "testdata/cases") {
		folder := t.TempDir()
		var paths []string
		for _, file := range c.Given {
			path := filepath.Join(folder, file.Name)
			testkit.Must(t, os.MkdirAll(filepath.Dir(path), 0o700))
			testkit.Must(t, os.WriteFile(path, file.Data, 0o600))
			paths = append(paths, path)
		}
		named, err := Collect(paths, nil)
		testkit.Must(t, err)
		found, err := Collect([]string{folder}, nil)
		testkit.Must(t, err)
		if got, want := claimedFiles(Load(found)), claimedFiles(Load(named)); !slices.Equal(got, want) {
			t.Errorf("%s: the folder gives %v, and its files %v", c.Name, got, want)
		}
	}
}
