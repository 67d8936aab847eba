package output

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// childFolder tells a test that it runs as its own child, and where.
const childFolder = "OUTPUT_TEST_FOLDER"

func child(t *testing.T, dir string) *exec.Cmd {
	cmd := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	cmd.Env = append(os.Environ(), childFolder+"="+dir)
	return cmd
}

// onSmallDisk runs a test again in a mount namespace of its own, on a file system of 512 KiB.
func onSmallDisk(t *testing.T, test func(dir string)) {
	const noMount = "cannot mount: "
	if dir := os.Getenv(childFolder); dir != "" {
		if err := syscall.Mount("tmpfs", dir, "tmpfs", 0, "size=512k"); err != nil {
			t.Fatal(noMount, err)
		}
		test(dir)
		return
	}
	cmd := child(t, t.TempDir())
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	log, err := cmd.CombinedOutput()
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && (!ran || strings.Contains(string(log), noMount)) {
		t.Skipf("skipped, since this system gives no mount namespace: %v %s", err, log)
	}
	if err != nil {
		t.Fatalf("%s", log)
	}
}

func expectAllOld(t *testing.T, dir string, cause error, write func() error) {
	t.Helper()
	before := snapshot(t, dir)
	if err := write(); !errors.Is(err, cause) {
		t.Errorf("got %v, want %v", err, cause)
	}
	if diff := cmp.Diff(before, snapshot(t, dir)); diff != "" {
		t.Error(diff)
	}
}

func TestAFullDiskLeavesAllOld(t *testing.T) {
	onSmallDisk(t, func(dir string) {
		mustWrite(t, dir, generation(1))
		large := generation(2)
		large["zz/last"] = strings.Repeat("x", 1<<20)
		expectAllOld(t, dir, syscall.ENOSPC, func() error { _, err := Write(dir, large.files(), false); return err })
		expectAllOld(t, dir, syscall.ENOSPC, func() error { return WriteFile(filepath.Join(dir, "pool-0/etc/file"), make([]byte, 1<<20)) })
	})
}

func TestAReadOnlyFolderLeavesAllOld(t *testing.T) {
	onSmallDisk(t, func(dir string) {
		mustWrite(t, dir, generation(1))
		for _, folder := range []string{filepath.Join(dir, "pool-9"), dir} {
			testkit.Must(t, syscall.Mount(folder, folder, "", syscall.MS_BIND|syscall.MS_REC, ""))
			testkit.Must(t, syscall.Mount("", folder, "", syscall.MS_BIND|syscall.MS_REMOUNT|syscall.MS_RDONLY, ""))
			expectAllOld(t, dir, syscall.EROFS, func() error { _, err := Write(dir, generation(2).files(), false); return err })
			expectAllOld(t, dir, syscall.EROFS, func() error { return WriteFile(filepath.Join(dir, "pool-9/etc/file"), nil) })
		}
		mustWrite(t, dir, generation(1))
	})
}

func TestAKillLeavesEachFileWhole(t *testing.T) {
	if dir := os.Getenv(childFolder); dir != "" {
		for number := 1; ; number = 3 - number {
			mustWrite(t, dir, generation(number))
			fmt.Println("written")
		}
	}
	// It kills until one has caught the staging and one the renaming.
	var staging, renaming bool
	for round := 0; !staging || !renaming; round++ {
		if round == 60 {
			t.Skipf("skipped, since no kill came at the right moment: staging %v, renaming %v", staging, renaming)
		}
		dir := t.TempDir()
		killWriter(t, dir, round%2 == 1)
		found, contents := snapshot(t, dir), map[string]bool{}
		for path, first := range generation(1) {
			if !strings.HasPrefix(path, "pool-") {
				continue
			}
			if contents[found[path]] = true; found[path] != first && found[path] != generation(2)[path] {
				t.Fatalf("%s is torn: %d bytes", path, len(found[path]))
			}
		}
		_, staged := found[stagedName(journalFile)]
		staging, renaming = staging || staged, renaming || len(contents) > 1

		mustWrite(t, dir, generation(3))
		expectAsIfFresh(t, dir, generation(3))
	}
}

// killWriter kills a child in its second write: when it has begun to stage, or to rename.
func killWriter(t *testing.T, dir string, whileRenaming bool) {
	cmd := child(t, dir)
	lines, err := cmd.StdoutPipe()
	testkit.Must(t, err)
	testkit.Must(t, cmd.Start())
	_, err = bufio.NewReader(lines).ReadString('\n')
	await := func(exists bool) {
		for deadline := time.Now().Add(time.Second); time.Now().Before(deadline); {
			if _, err := os.Lstat(filepath.Join(dir, stagedName("pool-1/etc/file"))); (err == nil) == exists {
				return
			}
		}
	}
	if await(true); whileRenaming {
		await(false)
	}
	testkit.Must(t, errors.Join(err, cmd.Process.Kill()))
	_ = cmd.Wait() // It reports the kill.
}

func TestAKillBetweenAFileAndItsFolderLeavesNothing(t *testing.T) {
	dir := t.TempDir()
	mustWrite(t, dir, tree{"kept": "1", "gone/etc/file": "1"})
	testkit.Must(t, os.Remove(filepath.Join(dir, "gone/etc/file")))
	mustWrite(t, dir, tree{"kept": "1"})
	expectAsIfFresh(t, dir, tree{"kept": "1"})
}

func TestLinksDoNotLeadOut(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(outside, "file"), []byte("keep"), 0o666))
	testkit.Must(t, os.Symlink(outside, filepath.Join(dir, "pool")))
	testkit.Must(t, os.Symlink(filepath.Join(outside, "file"), filepath.Join(dir, "link")))
	if _, err := Write(dir, tree{"pool/file": "new"}.files(), true); err == nil {
		t.Error("a linked folder was followed")
	}
	if _, err := Write(dir, tree{"link": "new"}.files(), false); err == nil {
		t.Error("a link was replaced without force")
	}
	_, err := Write(dir, tree{"link": "new"}.files(), true)
	testkit.Must(t, err)
	if diff := cmp.Diff(tree{"file": "keep"}, snapshot(t, outside)); diff != "" {
		t.Error(diff)
	}
}

func TestReplacingKeepsPermissionsAndLinks(t *testing.T) {
	dir := t.TempDir()
	file, link, pipe := filepath.Join(dir, "file"), filepath.Join(dir, "link"), filepath.Join(dir, "pipe")
	mustWrite(t, dir, tree{"file": "1"})
	testkit.Must(t, os.Chmod(file, 0o600))
	mustWrite(t, dir, tree{"file": "2"})
	testkit.Must(t, os.Symlink("file", link))
	testkit.Must(t, WriteFile(link, []byte("3")))
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 || snapshot(t, dir)["file"] != "3" {
		t.Errorf("got %v, %v", info, err)
	}
	testkit.Must(t, syscall.Mkfifo(pipe, 0o666))
	if WriteFile(pipe, nil) == nil {
		t.Error("a pipe was replaced by a file")
	}
}

func TestFilesAreReplacedTogetherOrNotAtAll(t *testing.T) {
	onSmallDisk(t, func(dir string) {
		first, second, link := filepath.Join(dir, "first"), filepath.Join(dir, "second"), filepath.Join(dir, "link")
		testkit.Must(t, os.WriteFile(first, []byte("old"), 0o640))
		testkit.Must(t, os.WriteFile(second, []byte("old"), 0o600))
		testkit.Must(t, os.Symlink("second", link))
		files := []defaults.File{{Path: first, Content: []byte("new")}, {Path: link, Content: make([]byte, 1<<20)}}
		expectAllOld(t, dir, syscall.ENOSPC, func() error { return WriteFiles(files) })

		want := snapshot(t, dir)
		files[1].Content = []byte("new")
		testkit.Must(t, WriteFiles(files))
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
