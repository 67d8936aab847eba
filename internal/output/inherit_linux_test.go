package output

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func oldFile(t *testing.T, mode os.FileMode) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a.yaml")
	testkit.Must(t, os.WriteFile(path, []byte("old"), mode))
	return path
}

func TestARewriteKeepsTheOwner(t *testing.T) {
	path := oldFile(t, 0o640)
	if err := os.Chown(path, 1234, 4321); err != nil {
		t.Skip("only root can give a file away:", err)
	}
	testkit.Must(t, WriteFile(path, []byte("new")))
	info, err := os.Stat(path)
	testkit.Must(t, err)
	if stat := info.Sys().(*syscall.Stat_t); stat.Uid != 1234 || stat.Gid != 4321 || info.Mode() != 0o640 {
		t.Errorf("the file is now %d:%d, %s", stat.Uid, stat.Gid, info.Mode())
	}
}

func TestARewriteKeepsExtendedAttributes(t *testing.T) {
	path, value := oldFile(t, 0o644), make([]byte, 4)
	if err := unix.Setxattr(path, "user.team", []byte("shop"), 0); err != nil {
		t.Skip("this file system has none:", err)
	}
	testkit.Must(t, WriteFile(path, []byte("new")))
	if _, err := unix.Getxattr(path, "user.team", value); err != nil || string(value) != "shop" {
		t.Errorf("got %q, %v", value, err)
	}
}

func TestARewriteRefusesWhatItCannotKeep(t *testing.T) {
	linked := oldFile(t, 0o644)
	testkit.Must(t, os.Link(linked, linked+".link"))
	for path, reason := range map[string]string{linked: "2 hard links", oldFile(t, 0o444): "read-only"} {
		err := WriteFile(path, []byte("new"))
		if content, _ := os.ReadFile(path); err == nil || !strings.Contains(err.Error(), reason) || string(content) != "old" {
			t.Errorf("want a refusal for %s, got %v and %q", reason, err, content)
		}
	}
}

func TestAKilledRunsTemporaryFileIsClearedAway(t *testing.T) {
	ended := exec.Command("true")
	testkit.Must(t, ended.Run())
	path := oldFile(t, 0o644)
	staged := func(pid int) string {
		name := filepath.Join(filepath.Dir(path), fmt.Sprintf(stagedFormat, pid, strings.Repeat("A", 26)))
		testkit.Must(t, os.WriteFile(name, nil, 0o644))
		return name
	}
	abandoned, inUse := staged(ended.Process.Pid), staged(os.Getpid())
	testkit.Must(t, WriteFile(path, []byte("new")))
	if _, err := os.Stat(abandoned); err == nil {
		t.Error("the abandoned file is still there")
	}
	if _, err := os.Stat(inUse); err != nil {
		t.Error("a running writer's file was removed")
	}
}
