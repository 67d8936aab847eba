package programs

import (
	"syscall"

	"golang.org/x/sys/unix"
)

// isolateThread moves the calling thread into a new network namespace and brings its loopback up.
func isolateThread() error {
	if err := unix.Unshare(unix.CLONE_NEWNET); err != nil {
		return err
	}
	return configure("lo", unix.SIOCSIFFLAGS, func(request *unix.Ifreq) error {
		request.SetUint16(unix.IFF_UP)
		return nil
	})
}

// addLoopbackAddress gives the loopback of the calling thread's namespace a second IPv4 address.
func addLoopbackAddress(address [4]byte) error {
	return configure("lo:1", unix.SIOCSIFADDR, func(request *unix.Ifreq) error { return request.SetInet4Addr(address[:]) })
}

func configure(device string, operation uint, fill func(*unix.Ifreq) error) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer func() { _ = unix.Close(socket) }()
	request, err := unix.NewIfreq(device)
	if err != nil {
		return err
	}
	if err := fill(request); err != nil {
		return err
	}
	return unix.IoctlIfreq(socket, operation, request)
}

// confinement makes a program die with its sandbox's thread and, if drop is set, run as nobody.
func confinement(drop bool) *syscall.SysProcAttr {
	attributes := &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if drop {
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return attributes
}
