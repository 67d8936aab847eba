package output

import (
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/lockedfile"
)

// lock waits for the user's other writers, since Windows cannot lock a folder.
func lock(*os.Root) (unlock func(), err error) {
	return lockedfile.MutexAt(filepath.Join(os.TempDir(), "kubewiz.lock")).Lock()
}
