package engine

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
)

// listItem names an item of a merged list, whatever its value.
type listItem struct{ flag, key string }

// ItemKey is what two items share if one replaces the other.
func (c *Component) ItemKey(flag, item string) string {
	switch flag {
	case flags.Controllers:
		name := strings.TrimPrefix(item, "-")
		if controller := c.Spec.Controller(name); controller != nil {
			return controller.Name
		}
		return name
	case flags.Taints:
		taint := flags.ParseTaint(item)
		return taint.Key + ":" + taint.Effect
	}
	if end := strings.IndexAny(item, "=<"); end >= 0 {
		return strings.TrimSpace(item[:end])
	}
	return item
}

// Merge adds items to a list, each in place of any with the same key. Maps end up sorted.
func (c *Component) Merge(flag string, items []string, reason, input string) {
	var merged []string
	if old := c.Setting(flag); old != nil {
		merged = catalog.Items(old.Value)
		if len(merged) > 0 && !strings.Contains(old.Reason, reason) {
			reason = old.Reason + "; " + reason
		}
	}
	places := make(map[string]int, len(merged)+len(items))
	for i, item := range merged {
		places[c.ItemKey(flag, item)] = i
	}
	for _, item := range items {
		key := c.ItemKey(flag, item)
		if i, ok := places[key]; ok {
			merged[i] = item
			continue
		}
		places[key] = len(merged)
		merged = append(merged, item)
	}
	if flag == flags.Gates || flag == flags.Labels {
		slices.Sort(merged)
	}
	c.Set(flag, strings.Join(merged, ","), reason, input)
}

// recordInput records the profile field from which the user gave an item.
func (c *Component) recordInput(flag, item, input string) {
	if c.itemInputs == nil {
		c.itemInputs = map[listItem]string{}
	}
	c.itemInputs[listItem{flag, c.ItemKey(flag, item)}] = input
}

// InputOf returns the profile field from which the user gave an item of a merged list.
// It is empty if the item is a default.
func (c *Component) InputOf(flag, item string) string {
	return c.itemInputs[listItem{flag, c.ItemKey(flag, item)}]
}
