// Package output writes files so that nothing is lost. Each file is replaced whole or not at all, no
// path leads out of its folder, and only files that kubewiz wrote, and nobody edited since, are
// overwritten or removed unasked. A list of checksums in the folder tells which those are.
package output

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/kubewiz/kubewiz/defaults"
)

// Action is what writing does to a file.
type Action string

// The actions.
const (
	Create Action = "created"
	Update Action = "updated"
	Remove Action = "removed"
	Keep   Action = "unchanged"
)

// Change is what writing does to one file of the folder.
type Change struct {
	// Path is relative to the folder, and separated by slashes.
	Path     string
	Action   Action
	Old, New []byte
	// Foreign is true if the change destroys something that kubewiz did not write, and so needs force.
	Foreign bool

	// replacesFile is true if a regular file is there now.
	replacesFile bool
}

// Compare says what Write would do, file by file in the order given and then the removals. It writes nothing.
func Compare(dir string, files []defaults.File) ([]Change, error) {
	if err := checkPaths(files); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	if errors.Is(err, fs.ErrNotExist) {
		changes := make([]Change, len(files))
		for i, file := range files {
			changes[i] = Change{Path: file.Path, Action: Create, New: file.Content}
		}
		return changes, nil
	}
	if err != nil {
		return nil, err
	}
	defer root.Close()
	changes, _, err := compare(root, files)
	return changes, err
}

func checkPaths(files []defaults.File) error {
	seen := map[string]bool{sumsFile: true, journalFile: true}
	for _, file := range files {
		if !isPlainPath(file.Path) {
			return fmt.Errorf("%q is not a path inside the output folder", file.Path)
		}
		// On macOS and Windows, names that differ only in case are one file.
		folded := strings.ToLower(file.Path)
		if seen[folded] {
			return fmt.Errorf("two files would be written to %s", file.Path)
		}
		seen[folded] = true
	}
	for _, file := range files {
		for dir := path.Dir(file.Path); dir != "."; dir = path.Dir(dir) {
			if seen[strings.ToLower(dir)] {
				return fmt.Errorf("%s would be both a file and the folder of %s", dir, file.Path)
			}
		}
	}
	return nil
}

func isPlainPath(name string) bool {
	return name != "." && fs.ValidPath(name) && filepath.IsLocal(name) &&
		!strings.ContainsFunc(name, func(r rune) bool { return r == '\\' || unicode.IsControl(r) })
}

// compare also returns the checksums that the folder holds.
func compare(root *os.Root, files []defaults.File) ([]Change, sums, error) {
	written, err := readSums(root, sumsFile)
	if err != nil {
		return nil, nil, err
	}
	changes := make([]Change, 0, len(files))
	wanted := make(map[string]bool, len(files))
	for _, file := range files {
		wanted[file.Path] = true
		changes = append(changes, Change{Path: file.Path, Action: Update, New: file.Content})
	}
	for _, old := range written.paths() {
		if !wanted[old] {
			changes = append(changes, Change{Path: old, Action: Remove})
		}
	}
	for i := range changes {
		if err := changes[i].inspect(root, written); err != nil {
			return nil, nil, fmt.Errorf("in %s: %w", root.Name(), err)
		}
	}
	return slices.DeleteFunc(changes, func(c Change) bool { return c.Action == "" }), written, nil
}

// inspect corrects a presumed update or removal by what is there. It clears the action of a needless removal.
func (c *Change) inspect(root *os.Root, written sums) error {
	info, err := root.Lstat(c.Path)
	missing := errors.Is(err, fs.ErrNotExist)
	switch {
	case c.Action == Remove && (missing || err == nil && info.IsDir()):
		c.Action = ""
	case missing:
		c.Action = Create
	case err != nil:
		return err
	case info.IsDir():
		return fmt.Errorf("%s is a folder, where a file belongs", c.Path)
	case !info.Mode().IsRegular():
		c.Foreign = true
	default:
		c.replacesFile = true
		if c.Old, err = root.ReadFile(c.Path); err != nil {
			return err
		}
		if c.Action == Update && bytes.Equal(c.Old, c.New) {
			c.Action = Keep
		} else {
			c.Foreign = !written[sumOf(c.Path, c.Old)] || c.Action == Update && hardLinks(info) > 1
		}
	}
	return nil
}
