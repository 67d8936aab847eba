//go:build !linux && !darwin

package output

import (
	"io/fs"
	"os"
)

// Here a replaced file keeps its permissions alone.

func hardLinks(fs.FileInfo) int { return 1 }

func inheritOwner(_, _ *os.File) error { return nil }

func isRunning(pid int) bool {
	_, err := os.FindProcess(pid)
	return err == nil
}
