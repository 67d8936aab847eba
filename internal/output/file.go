package output

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/kubewiz/kubewiz/defaults"
)

// WriteFile replaces one file whole or not at all, even across a power cut. It keeps the file's
// permissions, writes through a symbolic link, and makes missing folders.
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
	var mode fs.FileMode
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return "", "", errors.New("it is not a regular file")
		}
		mode = info.Mode().Perm()
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return "", "", err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", "", err
	}
	file, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".kubewiz-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return "", "", err
	}
	return file.Name(), path, fill(file, content, mode, true)
}
