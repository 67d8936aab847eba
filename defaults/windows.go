package defaults

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// codeLinuxOnly: A setting that only Linux has is left out of a Windows pool.
const codeLinuxOnly Code = "linux-only"

// windowsFolder holds a Windows node's files under the plain target.
const windowsFolder = `c:\k\`

// windowsRuntimePipe is where containerd listens on Windows.
const windowsRuntimePipe = "npipe:////./pipe/containerd-containerd"

const reasonWindowsReserve = "Windows itself needs this much memory"

// windowsKubelet sets the defaults of a Windows pool, on any cloud.
func windowsKubelet(f *facts, c *component) {
	if c.pool.OS != Windows || f.Target == KopsTarget {
		return
	}
	suggestFixedSettings(f, c)
	if c.Version.Minor < catalog.Oldest {
		return
	}
	c.set("system-reserved", "memory=2Gi", reasonWindowsReserve, c.pool.field+".os")
	if f.Target != Plain {
		return
	}
	c.setPath(flagConfig, windowsFolder+"kubelet-config.yaml", reasonConfigFile)
	if f.shared.BootstrapTokens {
		c.setPath("bootstrap-kubeconfig", windowsFolder+"bootstrap-config", reasonBootstrap)
	}
	if c.Version.Minor >= 24 {
		c.setPath("container-runtime-endpoint", windowsRuntimePipe, "containerd's pipe on Windows")
	}
	c.remove("cgroup-driver")
}

// dropLinuxSettings takes out what a Windows kubelet cannot use, wherever it came from.
func dropLinuxSettings(f *facts, c *component) {
	if s := c.Setting("pod-manifest-path"); s != nil && (s.Source != FromUser || f.Target == Plain) {
		if s.Source == FromUser {
			c.warn(codeLinuxOnly, s.Input, "pod-manifest-path is left out of Windows pool "+c.Pool+", which runs no static pods", "set it for the Linux pools alone")
		}
		c.remove("pod-manifest-path")
	}

	s := c.Setting(flagEvictionHard)
	if s == nil || c.Version.Minor < catalog.Oldest {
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
