package realkops

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// addedOnTheNode lists what kOps gives a component only when it starts it, so that no completed spec shows it.
// Its own file paths are of that kind too.
var addedOnTheNode = map[defaults.ComponentName][]string{
	defaults.Kubelet: {
		"anonymous-auth", "authorization-mode", "authentication-token-webhook", "runtime-request-timeout", "max-pods", "register-with-taints",
		"crashLoopBackOff.maxContainerRestartPeriod",
	},
	defaults.Proxy: {"master", "conntrack-max-per-core"},
}

// Differences holds a component's section of a spec that kOps has completed against its preview, both ways.
// The section may be spelt as manifests are, or as kOps's own types are, which differ in letter case.
func Differences(c *defaults.Component, section defaults.Tree) []string {
	var found []string
	_, fields := c.Name.KopsSection()
	for _, field := range fields {
		name := field.Flag + field.Config
		setting, value := c.Setting(name), fold(section, field.Path)
		switch {
		case value == nil && setting == nil || name == "node-labels":
		case value == nil && field.Flag == "" && setting.Flag != "":
			// kOps has two fields for it, and the flag's own is compared.
		case value == nil && c.Name == defaults.Scheduler && strings.Contains(setting.Input, ".config["):
			// The scheduler's own document carries it.
		case value == nil:
			// The cloud controller's add-on has flags of its own.
			late := setting.Plumbing || c.Name == defaults.CloudControllerManager || slices.Contains(addedOnTheNode[c.Name], name)
			if !setting.Implied || !late {
				found = append(found, fmt.Sprintf("%s %s: the preview has %q, and kOps nothing", c.Name, name, setting.Value))
			}
		case setting == nil:
			found = append(found, fmt.Sprintf("%s %s: kOps has %q, and the preview nothing", c.Name, name, flagText(value)))
		case !sameText(flagText(value), setting.Value):
			found = append(found, fmt.Sprintf("%s %s: kOps has %q, and the preview %q", c.Name, name, flagText(value), setting.Value))
		}
	}
	if image, ok := section["image"].(string); ok && image != c.Image {
		found = append(found, fmt.Sprintf("%s: kOps has the image %s, and the preview %s", c.Name, image, c.Image))
	}
	return found
}

// fold follows a dotted path, whatever its letter case.
func fold(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		fields, _ := value.(defaults.Tree)
		value = nil
		for name, inner := range fields {
			if strings.EqualFold(name, key) {
				value = inner
			}
		}
	}
	return value
}

func flagText(value any) string {
	var items []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			items = append(items, flagText(item))
		}
	case defaults.Tree:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, key+"="+flagText(value[key]))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(items, ",")
}

// sameText takes the quantity 3140m for the number 3.14.
func sameText(completed, previewed string) bool {
	thousandths, err := strconv.ParseFloat(strings.Replace(completed, "m", "e-3", 1), 64)
	return completed == previewed || err == nil && strconv.FormatFloat(thousandths, 'f', -1, 64) == previewed
}
