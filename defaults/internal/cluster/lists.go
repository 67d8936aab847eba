package cluster

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const authorizers = "authorization-mode"

// neededItems are those of an installer's lists that the cluster depends on.
var neededItems = []struct {
	component        model.ComponentName
	flag, item, harm string
}{
	{model.APIServer, flags.EnabledPlugins, "NodeRestriction", "any kubelet may change every Node and its labels"},
	{model.APIServer, authorizers, "Node", "kubelets have no rights"},
	{model.APIServer, authorizers, "RBAC", "the cluster's roles have no effect"},
	{model.ControllerManager, flags.Controllers, "bootstrapsigner", "nodes cannot join with a token"},
	{model.ControllerManager, flags.Controllers, "tokencleaner", "expired tokens are never removed"},
}

// CheckLists reports what a list of the user's has pushed out of the installer's, or of the program's own.
func CheckLists(f *engine.Facts, c *engine.Component) {
	if c.Name == model.Kubelet {
		checkEviction(f, c)
		return
	}
	has := func(s *model.Setting, item string) bool {
		return s != nil && slices.ContainsFunc(catalog.Items(s.Value), func(other string) bool { return c.ItemKey(s.Flag, other) == c.ItemKey(s.Flag, item) })
	}
	allowsAll := c.Name == model.APIServer && has(c.Setting(authorizers), "AlwaysAllow")
	if allowsAll {
		c.Warn(model.CodeNoAuthorization, c.Setting(authorizers).Input, "with AlwaysAllow in "+authorizers+", every caller may do everything", "use Node,RBAC")
	}
	for _, needed := range neededItems {
		if c.Name != needed.component || needed.flag == authorizers && allowsAll {
			continue
		}
		if s := c.Setting(needed.flag); s != nil && s.Source == model.FromUser && has(c.InstalledSetting(needed.flag), needed.item) && !has(s, needed.item) {
			c.Warn(model.CodeLostDefault, s.Input, fmt.Sprintf("%s replaces %s's list whole, so %s is lost and %s", needed.flag, f.Traits.Title, needed.item, needed.harm),
				"add "+needed.item+" to the list")
		}
	}
}

// checkEviction reports the signals that a kubelet forgets when it is given any.
func checkEviction(f *engine.Facts, c *engine.Component) {
	given := c.Setting(flags.EvictionHard)
	if given == nil || given.Source != model.FromUser || c.Pool == "" || slices.Contains(f.Traits.WholeLists, flags.EvictionHard) ||
		given.Via == model.ViaFile && c.Effective("mergeDefaultEvictionSettings") == "true" {
		return
	}
	lost := slices.DeleteFunc([]string{"memory.available", "nodefs.available", "nodefs.inodesFree", "imagefs.available"}, func(signal string) bool {
		own := c.InstalledSetting(flags.EvictionHard)
		return strings.Contains(given.Value, signal) || own != nil && !strings.Contains(own.Value, signal) || signal == "nodefs.inodesFree" && c.NodePool.OS == model.Windows
	})
	if len(lost) == 0 {
		return
	}
	report := c.Warn
	if lost[0] == "imagefs.available" {
		report = c.Note // Images usually share the node's file system, whose signal is there.
	}
	report(model.CodeLostDefault, given.Input, "eviction thresholds replace the kubelet's defaults whole, so those for "+strings.Join(lost, ", ")+" are zero",
		"list every signal or, in a config file from 1.33, set mergeDefaultEvictionSettings: true")
}
