//go:build unix

package output

import (
	"errors"
	"os"
	"syscall"
)

// lock waits for the folder's other writers. It locks the folder itself, which leaves nothing behind.
// On a file system without locks, writers go ahead together.
func lock(root *os.Root) (unlock func(), err error) {
	folder, err := root.Open(".")
	if err != nil {
		return nil, err
	}
	for err = syscall.EINTR; errors.Is(err, syscall.EINTR); {
		err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX)
	}
	return func() { _ = folder.Close() }, nil
}
