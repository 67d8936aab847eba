package defaults

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// windowsFolder holds a Windows node's files, where no installer places them.
const windowsFolder = `c:\k\`

// windowsRuntimePipe is where containerd listens on Windows.
const windowsRuntimePipe = "npipe:////./pipe/containerd-containerd"

const reasonWindowsReserve = "Windows itself needs this much memory"

// windowsKubelet sets the defaults of a Windows pool, on any cloud.
func windowsKubelet(f *facts, c *component) {
	if c.pool.OS != Windows || f.refuses(askWindows) {
		return
	}
	suggestFixedSettings(f, c)
	if c.Version.FlagsOnly() {
		return
	}
	c.set("system-reserved", "memory=2Gi", reasonWindowsReserve, c.pool.field+".os")
}

// dropLinuxSettings takes out what a Windows kubelet cannot use, wherever it came from.
func dropLinuxSettings(f *facts, c *component) {
	if s := c.Setting("pod-manifest-path"); s != nil && (s.Source != FromUser || f.Traits.Unmanaged) {
		if s.Source == FromUser {
			c.warn(codeLinuxOnly, s.Input, "pod-manifest-path is left out of Windows pool "+c.Pool+", which runs no static pods", "set it for the Linux pools alone")
		}
		c.remove("pod-manifest-path")
	}

	s := c.Setting(flagEvictionHard)
	if s == nil || c.Version.FlagsOnly() {
		return
	}
	signals := slices.DeleteFunc(catalog.Items(s.Value), func(signal string) bool {
		inodes := strings.Contains(signal, ".inodesFree")
		if input := c.inputOf(flagEvictionHard, signal); inodes && input != "" {
			c.warn(codeLinuxOnly, input, signal+" is left out of Windows pool "+c.Pool+", which has no inodes", "set it for the Linux pools alone")
		}
		return inodes
	})
	s.Value = strings.Join(signals, ",")
}
