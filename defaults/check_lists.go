package defaults

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// checkItems runs a check on each item of a list, and drops those for which it returns true.
// The input that it passes is empty for a default.
func checkItems(c *component, flag string, check func(item, input string) (drop bool)) {
	s := c.Setting(flag)
	if s == nil {
		return
	}
	items := catalog.Items(s.Value)
	count := len(items)
	// A list that replaced its defaults, and did not merge with them, is all the user's.
	merged := slices.ContainsFunc(items, func(item string) bool { return c.inputOf(flag, item) != "" })
	whole := when(s.Source == FromUser && !merged, s.Input)
	items = slices.DeleteFunc(items, func(item string) bool { return check(item, cmp.Or(c.inputOf(flag, item), whole)) })
	switch {
	case len(items) == count:
	case len(items) == 0:
		c.remove(flag)
	default:
		s.Value = strings.Join(items, ",")
	}
}

func checkPlugins(ck *checker, c *component) {
	if c.Name != APIServer {
		return
	}
	for _, flag := range []string{flagEnabledPlugins, flagDisabledPlugins, "admission-control"} {
		checkItems(c, flag, func(name, input string) bool {
			plugin := c.spec.Plugin(name)
			if plugin != nil && plugin.Unsure && input != "" {
				warnUnsure(c, pluginNames, name, input)
			}
			return plugin == nil && reportAbsent(ck, c.spec, pluginNames, name, input)
		})
	}
}

func checkControllers(ck *checker, c *component) {
	if c.Name != ControllerManager {
		return
	}
	checkItems(c, flagControllers, func(item, input string) bool {
		name := strings.TrimPrefix(item, "-")
		controller := c.spec.Controller(name)
		if controller != nil && controller.Unsure && input != "" {
			warnUnsure(c, controllerNames, name, input)
		}
		return controller == nil && item != "*" && reportAbsent(ck, c.spec, controllerNames, name, input)
	})
}
