package profile

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// extensions are those of saved profiles, the preferred one first.
var extensions = []string{".yaml", ".yml", ".json"}

// Folder is where profiles are saved by name. It need not exist.
func Folder() (string, error) {
	config, err := os.UserConfigDir()
	if err != nil {
		return "", fmt.Errorf("there is no folder for saved profiles: %w", err)
	}
	return filepath.Join(config, "kubewiz", "profiles"), nil
}

// Names lists the saved profiles in order.
func Names() ([]string, error) {
	folder, err := Folder()
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name := entry.Name()
		if extension := filepath.Ext(name); slices.Contains(extensions, extension) && !entry.IsDir() && name[0] != '.' {
			names = append(names, strings.TrimSuffix(name, extension))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// SavedPath returns the path of the saved profile with that name, or "" if there is none.
func SavedPath(name string) string {
	folder, err := Folder()
	if err != nil || filepath.Base(name) != name {
		return ""
	}
	for _, extension := range extensions {
		if path := filepath.Join(folder, name+extension); isFile(path) {
			return path
		}
	}
	return ""
}

// Find returns the path that a user means: a file comes before a saved profile, and that before a folder.
func Find(pathOrName string) string {
	if isFile(pathOrName) {
		return pathOrName
	}
	return cmp.Or(SavedPath(pathOrName), pathOrName)
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

// NotFound is the error for a name that is neither a file nor a saved profile.
func NotFound(name string) error {
	message := fmt.Sprintf("%s: no such file or saved profile", name)
	names, _ := Names() // They only serve a hint.
	if near := catalog.Nearest(name, names); near != "" {
		message += "; did you mean " + near + "?"
	}
	return errors.New(message)
}
