package output

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/kubewiz/kubewiz/defaults"
)

// ReplaceTogether is WriteFile for existing files in any folders. It stages all before it renames
// the first, so that a full disk or a read-only folder leaves every one of them old.
func ReplaceTogether(files []defaults.File) error {
	staged, targets := make([]string, len(files)), make([]string, len(files))
	defer func() {
		for _, name := range staged {
			_ = os.Remove(name) // It is gone if it was renamed.
		}
	}()
	for i, file := range files {
		var err error
		if targets[i], err = filepath.EvalSymlinks(file.Path); err == nil {
			staged[i], err = stageBeside(targets[i], file.Content)
		}
		if err != nil {
			return fmt.Errorf("cannot write %s, so no file was changed: %w", file.Path, cause(err))
		}
	}
	for i, file := range files {
		if err := os.Rename(staged[i], targets[i]); err != nil {
			return fmt.Errorf("cannot replace %s, after %d of %d files were: %w", file.Path, i, len(files), cause(err))
		}
	}
	return nil
}

// stageBeside returns the name of a new file with the target's permissions, even where filling it fails.
func stageBeside(target string, content []byte) (string, error) {
	info, err := os.Stat(target)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fmt.Errorf("%s is not a regular file", target)
	}
	file, err := os.CreateTemp(filepath.Dir(target), ".kubewiz-")
	if err != nil {
		return "", err
	}
	return file.Name(), fill(file, content, info.Mode().Perm(), true)
}
