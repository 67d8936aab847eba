package realkops

import (
	"strconv"
	"time"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// SetEveryField gives a kops profile a new value for each boolean, number and duration that kOps has a flag's
// field for, as far as it stays free of errors. It returns how many it set.
func SetEveryField(p *defaults.Profile) int {
	before, count := defaults.Resolve(*p), 0
	for _, c := range before.Components {
		if c.Pool != "" && c.Pool != defaults.ControlPlanePool {
			continue
		}
		overrides := p.Components.Of(c.Name)
		overrides.Flags = map[string]defaults.FlagValue{}
		_, fields := c.Name.KopsSection()
		for _, field := range fields {
			value := nextValue(field.Type, c.Effective(field.Flag))
			// Only an instance group can allow anonymous callers, and no completed Cluster shows that.
			if value == "" || field.Flag == "" || c.Name == defaults.Kubelet && field.Flag == "anonymous-auth" {
				continue
			}
			overrides.Flags[field.Flag] = defaults.FlagValue{value}
			if plan := defaults.Resolve(*p); plan.HasErrors() {
				delete(overrides.Flags, field.Flag)
			}
		}
		count += len(overrides.Flags)
	}
	return count
}

// nextValue returns a value near the present one, or nothing for a type that has no such thing.
func nextValue(shape catalog.FieldType, present string) string {
	number, _ := strconv.ParseFloat(present, 64)
	period, _ := time.ParseDuration(present)
	switch shape {
	case catalog.Bool:
		return strconv.FormatBool(present != "true")
	case catalog.Int:
		return strconv.Itoa(int(number) + 1)
	case catalog.Quantity:
		return strconv.FormatFloat(number+0.5, 'f', -1, 64)
	case catalog.Duration:
		return (period + time.Second).String()
	}
	return ""
}
