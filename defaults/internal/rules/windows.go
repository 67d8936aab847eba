package rules

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// WindowsFolder holds a Windows node's files, where no installer places them.
const WindowsFolder = `c:\k\`

// WindowsRuntimePipe is where containerd listens on Windows.
const WindowsRuntimePipe = "npipe:////./pipe/containerd-containerd"

const reasonWindowsReserve = "Windows itself needs this much memory"

// windowsKubelet sets the defaults of a Windows pool, on any cloud.
func windowsKubelet(f *engine.Facts, c *engine.Component) {
	if c.NodePool.OS != model.Windows || f.Refuses(engine.AskWindows) {
		return
	}
	offerFixedSettings(f, c)
	if c.Version.FlagsOnly() {
		return
	}
	c.Set("system-reserved", "memory=2Gi", reasonWindowsReserve, c.NodePool.Path+".os")
}

// dropLinuxSettings takes out what a Windows kubelet cannot use, wherever it came from.
func dropLinuxSettings(f *engine.Facts, c *engine.Component) {
	if s := c.Setting("pod-manifest-path"); s != nil && (s.Source != model.FromUser || f.Traits.Unmanaged) {
		if s.Source == model.FromUser {
			c.Warn(model.CodeLinuxOnly, s.Input, "pod-manifest-path is left out of Windows pool "+c.Pool+", which runs no static pods", "set it for the Linux pools alone")
		}
		c.Remove("pod-manifest-path")
	}

	s := c.Setting(flags.EvictionHard)
	if s == nil || c.Version.FlagsOnly() {
		return
	}
	signals := slices.DeleteFunc(catalog.Items(s.Value), func(signal string) bool {
		inodes := strings.Contains(signal, ".inodesFree")
		if input := c.InputOf(flags.EvictionHard, signal); inodes && input != "" && !strings.Contains(model.DefaultEviction(c.Version, model.Linux), signal) {
			c.Warn(model.CodeLinuxOnly, input, signal+" is left out of Windows pool "+c.Pool+", which has no inodes", "set it for the Linux pools alone")
		}
		return inodes
	})
	s.Value = strings.Join(signals, ",")
}
