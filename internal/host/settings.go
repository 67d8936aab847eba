package host

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/kubewiz/kubewiz/internal/output"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// What the wizard keeps beside the folder of saved profiles.
const (
	themeFile        = "theme"
	unfinishedFolder = "unfinished"
)

func settingsPath(parts ...string) (string, error) {
	profiles, err := profile.Folder()
	return filepath.Join(filepath.Dir(profiles), filepath.Join(parts...)), err
}

// RememberTheme keeps a theme's name for later runs.
func (h *Host) RememberTheme(name string) error {
	path, err := settingsPath(themeFile)
	if err != nil {
		return err
	}
	return output.WriteFile(path, []byte(name+"\n"))
}

// RememberedTheme gives the name that RememberTheme kept, or "".
func RememberedTheme() string {
	path, err := settingsPath(themeFile)
	if err != nil {
		return ""
	}
	name, _ := os.ReadFile(path) // None may have been chosen yet.
	return strings.TrimSpace(string(name))
}
