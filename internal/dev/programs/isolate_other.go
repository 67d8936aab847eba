//go:build !linux

package programs

import (
	"errors"
	"syscall"
)

func isolateThread() error { return errors.New("the real programs run on Linux only") }

func confinement(bool) *syscall.SysProcAttr { return nil }

func addLoopbackAddress([4]byte) error { return errors.ErrUnsupported }
