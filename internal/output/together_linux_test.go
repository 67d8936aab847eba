package output

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
)

func TestFilesAreReplacedTogetherOrNotAtAll(t *testing.T) {
	onSmallDisk(t, func(dir string) {
		first, second, link := filepath.Join(dir, "first"), filepath.Join(dir, "second"), filepath.Join(dir, "link")
		must(t, os.WriteFile(first, []byte("old"), 0o640))
		must(t, os.WriteFile(second, []byte("old"), 0o600))
		must(t, os.Symlink("second", link))
		files := []defaults.File{{Path: first, Content: []byte("new")}, {Path: link, Content: make([]byte, 1<<20)}}
		expectAllOld(t, dir, syscall.ENOSPC, func() error { return ReplaceTogether(files) })

		want := snapshot(t, dir)
		files[1].Content = []byte("new")
		must(t, ReplaceTogether(files))
		for name, content := range want {
			if content == "old" {
				want[name] = "new"
			}
		}
		if diff := cmp.Diff(want, snapshot(t, dir)); diff != "" {
			t.Error(diff)
		}
		if info, err := os.Stat(second); err != nil || info.Mode() != 0o600 {
			t.Errorf("got %v, %v", info, err)
		}
	})
}
