package contract

import (
	"fmt"
	"os"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// imported reads a cluster's files from a folder, as kubewiz import does.
func imported(t *testing.T, c *cluster) *cluster {
	t.Helper()
	dir, tree := t.TempDir(), fstest.MapFS{}
	for path, content := range c.files {
		tree[path] = &fstest.MapFile{Data: []byte(content)}
	}
	testkit.Must(t, os.CopyFS(dir, tree))
	inputs, err := format.Collect([]string{dir}, nil)
	testkit.Must(t, err)
	set := format.Load(inputs)
	if len(set.Clusters) != 1 {
		t.Fatalf("the files are read as %d clusters: %+v", len(set.Clusters), set.Diagnostics)
	}
	text, err := profile.Encode(set.Clusters[0].Read("").Smallest())
	testkit.Must(t, err)
	return build(t, profile.Parse("imported.yaml", text).Profile)
}

func TestWriteImportWriteGivesTheSameFiles(t *testing.T) {
	forEachTarget(t, func(t *testing.T, target string) {
		changed, seen := breaches{}, map[string]bool{}
		for _, tr := range fieldTrials(t) {
			_, p := tr.profiles(t, target)
			first := build(t, p)
			key := fmt.Sprint(first.files)
			if first.plan.HasErrors() || seen[key] {
				continue
			}
			seen[key] = true
			second := imported(t, first)
			// Import leaves the kit off, since the cluster exists. Its files must still not spoil the reading.
			if first.plan.Kit != nil && !second.plan.HasErrors() {
				continue
			}
			if diff := cmp.Diff(first.files, second.files); diff != "" {
				changed[tr.field] = "with " + tr.assignment() + ", the files differ:\n" + diff
			}
		}
		changed.expect(t, target, importKeepsFiles)
	})
}
