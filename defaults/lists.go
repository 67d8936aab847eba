package defaults

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// listItem names an item of a merged list, whatever its value.
type listItem struct{ flag, key string }

// itemKey is what two items share if one replaces the other.
func (c *component) itemKey(flag, item string) string {
	switch flag {
	case flagControllers:
		name := strings.TrimPrefix(item, "-")
		if controller := c.spec.Controller(name); controller != nil {
			return controller.Name
		}
		return name
	case flagTaints:
		taint := parseTaint(item)
		return taint.key + ":" + taint.effect
	}
	if end := strings.IndexAny(item, "=<"); end >= 0 {
		return strings.TrimSpace(item[:end])
	}
	return item
}

// merge adds items to a list, each in place of any with the same key. Maps end up sorted.
func (c *component) merge(flag string, items []string, reason, input string) {
	var merged []string
	if old := c.Setting(flag); old != nil {
		merged = catalog.Items(old.Value)
		if len(merged) > 0 && !strings.Contains(old.Reason, reason) {
			reason = old.Reason + "; " + reason
		}
	}
	places := make(map[string]int, len(merged)+len(items))
	for i, item := range merged {
		places[c.itemKey(flag, item)] = i
	}
	for _, item := range items {
		key := c.itemKey(flag, item)
		if i, ok := places[key]; ok {
			merged[i] = item
			continue
		}
		places[key] = len(merged)
		merged = append(merged, item)
	}
	if flag == flagGates || flag == flagLabels {
		slices.Sort(merged)
	}
	c.set(flag, strings.Join(merged, ","), reason, input)
}

// noteInput records the profile field from which the user gave an item.
func (c *component) noteInput(flag, item, input string) {
	if c.itemInputs == nil {
		c.itemInputs = map[listItem]string{}
	}
	c.itemInputs[listItem{flag, c.itemKey(flag, item)}] = input
}

// inputOf returns the profile field from which the user gave an item of a merged list.
// It is empty if the item is a default.
func (c *component) inputOf(flag, item string) string {
	return c.itemInputs[listItem{flag, c.itemKey(flag, item)}]
}
