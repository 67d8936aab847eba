package defaults

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

const maxSettings = 1000

// layer is one set of the user's overrides, being applied to a component.
type layer struct {
	*Overrides
	f *facts
	c *component
	// field is the path of the overrides in the profile.
	field  string
	reason string
	// written holds the input of each setting that this layer has set.
	written map[string]string
	// replaced holds the lists whose defaults this layer has unset.
	replaced map[string]bool
}

// applyOverrides lays the user's settings over the defaults: the cluster's, then the pool's.
func applyOverrides(f *facts, c *component) {
	applyLayer(f, c, f.Components.Of(c.Name), ComponentPath(c.Name), "you set it"+when(c.Name == Kubelet, " for every kubelet"))
	if c.Name == Kubelet && c.Pool != "" {
		applyPoolIdentity(c)
		applyLayer(f, c, &c.pool.Kubelet, c.pool.field+".kubelet", "you set it for pool "+c.Pool)
	}
	switch c.Name {
	case APIServer:
		dropDisabledPlugins(c)
	case ControllerManager:
		guardSyncPeriod(c)
	}
}

// applyLayer goes from the least to the most particular spelling, so that a flag wins over the config document.
func applyLayer(f *facts, c *component, overrides *Overrides, field, reason string) {
	if overrides.empty() {
		return
	}
	l := &layer{Overrides: overrides, f: f, c: c, field: field, reason: reason, written: map[string]string{}, replaced: map[string]bool{}}
	idle := l.applyUnset()
	l.applyConfig("", l.Config)
	for _, key := range slices.Sorted(maps.Keys(l.Flags)) {
		l.applyFlag(key, l.Flags[key])
	}
	l.applyGates()
	for _, name := range idle {
		l.reportIdleUnset(name)
	}
}

// settingName is the name under which a flag or field is stored.
func (c *component) settingName(typed string) string {
	if field := c.spec.Field(typed); field != nil && field.Flag != "" {
		return field.Flag
	}
	return catalog.FlagName(typed)
}

// applyUnset takes each named setting back to the installer's value, or to nothing.
// It returns the names for which that changed nothing.
func (l *layer) applyUnset() (idle []string) {
	for _, typed := range l.Unset {
		name := l.c.settingName(typed)
		if l.replaced[name] {
			continue
		}
		l.replaced[name] = true
		switch current, installed := l.c.Setting(name), l.c.installedSetting(name); {
		case current == nil || installed != nil && current.Source != FromUser && current.Value == installed.Value:
			idle = append(idle, name)
		case installed != nil:
			*current = *installed
		default:
			l.c.remove(name)
		}
	}
	return idle
}

// reportIdleUnset says why an entry of unset had no effect, unless the layer went on to set it.
func (l *layer) reportIdleUnset(name string) {
	c, field := l.c, l.field+".unset"
	switch {
	case l.written[name] != "":
	case c.Setting(name) != nil:
		c.fail(codeCannotExpress, field, fmt.Sprintf("%s always gives %s its %s", l.f.Target, c.Name, name),
			l.f.orOtherTarget("give it a value of your own", askOwnCommandLine))
	case c.spec != nil && c.spec.Flag(name) == nil && c.spec.Field(name) == nil:
		c.warn(codeNothingToUnset, field, fmt.Sprintf("%s 1.%d has no %q to unset", c.Name, c.Version.Minor, name),
			"mend the spelling, or remove the entry")
	}
}

func (l *layer) applyFlag(key string, values FlagValue) {
	flag := catalog.FlagName(key)
	input := l.field + ".flags[" + strings.TrimLeft(key, "-") + "]"
	if flag == "" || strings.ContainsAny(flag, "= \t\r\n") {
		l.c.fail(codeInvalidFlagName, input, fmt.Sprintf("%q is not a flag's name", key), "write the name as the key and the value after it, like max-pods: 50")
		return
	}
	s := Setting{Flag: flag, Value: strings.Join(values, ","), Input: input}
	if len(values) > 1 && l.c.repeats(flag) {
		s.Repeats = values
	}
	l.set(s)
}

func (l *layer) applyGates() {
	gates := slices.Sorted(maps.Keys(l.FeatureGates))
	if len(gates) == 0 {
		return
	}
	inputOf := func(gate string) string { return l.field + ".featureGates[" + gate + "]" }
	items := mapItems(gates, func(gate string) string { return gate + "=" + strconv.FormatBool(l.FeatureGates[gate]) })
	l.set(Setting{Flag: flagGates, Value: strings.Join(items, ","), Input: inputOf(gates[len(gates)-1])})
	for _, gate := range gates {
		l.c.noteInput(flagGates, gate, inputOf(gate))
	}
}

// repeats reports whether a flag takes a list by being passed several times, and not by commas.
func (c *component) repeats(flag string) bool {
	known := c.spec.Flag(flag)
	return known != nil && (known.Type == "stringArray" || known.Type == "namedCertKey" || flag == flagRequiredClaim || flag == "reserved-memory")
}

// set stores one of the user's settings, merging it if it is a list that merges.
func (l *layer) set(s Setting) {
	name, c := s.Name(), l.c
	if len(l.written) == maxSettings {
		c.fail(codeTooManySettings, l.field, fmt.Sprintf("more than %d flags and fields are given to %s", maxSettings, c.Name),
			"look for a document that was pasted in the wrong place")
		return
	}
	if c.Name == Scheduler && s.Flag == "kube-api-qps" {
		s.Value = quantityAsNumber(s.Value)
	}
	earlier := l.written[name]
	l.written[name] = s.Input
	if !isMergedList(name) || slices.Contains(l.f.Traits.WholeLists, name) {
		if old := c.Setting(name); earlier != "" && old != nil && old.Value != s.Value {
			c.warn(codeSetTwice, earlier, fmt.Sprintf("%s is set twice; %q from %s wins over %q", name, s.Value, s.Input, old.Value), "keep one of them")
		}
		s.Reason = l.reason
		c.put(s)
		return
	}

	old := c.Setting(name)
	switch {
	case earlier != "":
	case l.replaced[name] && old != nil:
		c.set(name, "", l.reason, s.Input)
	case !l.replaced[name] && old == nil && name == flagEvictionHard && c.Name == Kubelet:
		c.set(name, defaultEviction(c.Version, c.pool.OS), "the kubelet's own signals are repeated, as it forgets them when given any", s.Input)
	}
	var replaced string
	if old != nil {
		replaced = l.before(name)
	}
	items := catalog.Items(s.Value)
	c.merge(name, items, l.reason, s.Input)
	for _, item := range items {
		c.noteInput(name, item, s.Input)
	}
	merged := c.Setting(name)
	merged.Replaced = when(replaced != merged.Value, replaced)
	if merged.Value == "" && old == nil && name != flagEvictionHard {
		c.remove(name)
	}
}

// before returns a list's value from before the user's overrides.
func (l *layer) before(name string) string {
	s := l.c.Setting(name)
	if s.Source == FromUser {
		return s.Replaced
	}
	return s.Value
}

// applyPoolIdentity passes a pool's labels and taints to its kubelet.
func applyPoolIdentity(c *component) {
	for _, key := range slices.Sorted(maps.Keys(c.pool.Labels)) {
		c.noteInput(flagLabels, key, c.pool.field+".labels["+key+"]")
	}
	if len(c.pool.Labels) > 0 {
		c.merge(flagLabels, joinPairs(c.pool.Labels, "="), "the labels of pool "+c.Pool, c.pool.field+".labels")
	}
	for _, taint := range c.pool.Taints {
		c.noteInput(flagTaints, taint, c.pool.field+".taints")
	}
	if len(c.pool.Taints) > 0 {
		c.merge(flagTaints, c.pool.Taints, "the taints of pool "+c.Pool, c.pool.field+".taints")
	}
}

// dropDisabledPlugins lets the user turn off a plugin that a default turns on: the API server refuses both at once.
func dropDisabledPlugins(c *component) {
	enabled, disabled := c.Setting(flagEnabledPlugins), c.Setting(flagDisabledPlugins)
	if enabled == nil || disabled == nil {
		return
	}
	off := catalog.Items(disabled.Value)
	all := catalog.Items(enabled.Value)
	kept := slices.DeleteFunc(slices.Clone(all), func(plugin string) bool {
		return slices.Contains(off, plugin) && c.inputOf(flagEnabledPlugins, plugin) == ""
	})
	if len(kept) < len(all) {
		c.set(flagEnabledPlugins, strings.Join(kept, ","), enabled.Reason+"; less what you disabled", disabled.Input)
	}
}
