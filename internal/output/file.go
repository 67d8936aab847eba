package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/kubewiz/kubewiz/defaults"
)

// WriteFile replaces one file whole or not at all, even across a power cut. It keeps the file's
// owner, permissions and extended attributes, writes through a symbolic link, and makes missing folders.
// It refuses a file that is read-only or has hard links.
func WriteFile(path string, content []byte) error {
	return WriteFiles([]defaults.File{{Path: path, Content: content}})
}

// WriteFiles is WriteFile for files in any folders. It stages all before it renames the first, so that
// a full disk or a read-only folder leaves every one of them old.
func WriteFiles(files []defaults.File) error {
	staged, targets := make([]string, len(files)), make([]string, len(files))
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // It is gone if it was renamed.
		}
	}()
	for i, file := range files {
		var err error
		if staged[i], targets[i], err = stageBeside(file.Path, file.Content); err != nil {
			return fmt.Errorf("cannot write %s: %w", file.Path, cause(err))
		}
	}
	for i, file := range files {
		if err := os.Rename(staged[i], targets[i]); err != nil {
			return fmt.Errorf("cannot replace %s, which is file %d of %d: %w", file.Path, i+1, len(files), cause(err))
		}
	}
	return nil
}

// stageBeside fills a new file beside the one that a path leads to. It names both, even where filling fails.
func stageBeside(path string, content []byte) (staged, target string, err error) {
	var old *os.File
	if info, err := os.Stat(path); err == nil {
		switch {
		case !info.Mode().IsRegular():
			return "", "", errors.New("it is not a regular file")
		case info.Mode().Perm()&0o222 == 0:
			return "", "", errors.New("it is read-only; allow writing with chmod u+w")
		case hardLinks(info) > 1:
			return "", "", fmt.Errorf("it has %d hard links, and the others would keep the old content; make it a copy, or use symbolic links", hardLinks(info))
		}
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return "", "", err
		}
		if old, err = os.Open(path); err != nil {
			return "", "", err
		}
		defer old.Close()
	}
	folder := filepath.Dir(path)
	if err := os.MkdirAll(folder, 0o777); err != nil {
		return "", "", err
	}
	removeAbandoned(folder)
	file, err := os.OpenFile(filepath.Join(folder, fmt.Sprintf(stagedFormat, os.Getpid(), rand.Text())), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", "", err
	}
	return file.Name(), path, fill(file, content, old, true)
}

// stagedFormat names a temporary file by its process. The kubelet does not read a name that starts with a dot.
const stagedFormat = ".kubewiz-%d-%s"

// removeAbandoned clears away the temporary files of runs that were killed, as far as it can.
func removeAbandoned(folder string) {
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		var pid int
		var random string
		if _, err := fmt.Sscanf(entry.Name(), stagedFormat, &pid, &random); err == nil && len(random) == len(rand.Text()) && !isRunning(pid) {
			_ = os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
