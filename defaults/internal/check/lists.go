package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// checkItems runs a check on each item of a list, and drops those for which it returns true.
// The input that it passes is empty for a default.
func checkItems(c *engine.Component, flag string, check func(item, input string) (drop bool)) {
	s := c.Setting(flag)
	if s == nil {
		return
	}
	items := catalog.Items(s.Value)
	count := len(items)
	// A list that replaced its defaults, and did not merge with them, is all the user's.
	merged := slices.ContainsFunc(items, func(item string) bool { return c.InputOf(flag, item) != "" })
	whole := phrase.When(s.Source == model.FromUser && !merged, s.Input)
	items = slices.DeleteFunc(items, func(item string) bool { return check(item, cmp.Or(c.InputOf(flag, item), whole)) })
	switch {
	case len(items) == count:
	case len(items) == 0:
		c.Remove(flag)
	default:
		s.Value = strings.Join(items, ",")
	}
}

func checkPlugins(ck *Checker, c *engine.Component) {
	if c.Name != model.APIServer {
		return
	}
	for _, flag := range []string{flags.EnabledPlugins, flags.DisabledPlugins, "admission-control"} {
		checkItems(c, flag, func(name, input string) bool {
			plugin := c.Spec.Plugin(name)
			if plugin != nil && plugin.Unsure && input != "" {
				warnUnsure(c, pluginNames, name, input)
			}
			return plugin == nil && reportAbsent(ck, c.Spec, pluginNames, name, input)
		})
	}
}

func checkControllers(ck *Checker, c *engine.Component) {
	if c.Name != model.ControllerManager {
		return
	}
	checkItems(c, flags.Controllers, func(item, input string) bool {
		name := strings.TrimPrefix(item, "-")
		controller := c.Spec.Controller(name)
		if controller != nil && controller.Unsure && input != "" {
			warnUnsure(c, controllerNames, name, input)
		}
		return controller == nil && item != "*" && reportAbsent(ck, c.Spec, controllerNames, name, input)
	})
}
