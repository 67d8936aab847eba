package model

import (
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/kopsfacts"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
)

// KopsField is a field of a component's section in a kOps manifest, and the setting that it becomes.
type KopsField = kopsfacts.KopsField

// KopsSection returns the name of the component's section in a kOps Cluster, and those of its fields
// that become a setting. kOps has no other way to pass one. The fields are shared and must not be changed.
func (n ComponentName) KopsSection() (string, []KopsField) {
	return kopsfacts.Section(string(n)), kopsfacts.Fields(string(n))
}

// KopsValues returns what a kOps manifest must say for the component to get its settings, by the path of
// each field in its section. The scheduler's other config fields belong in a document of their own.
func (c *Component) KopsValues() Tree {
	values := Tree{}
	for i := range c.Settings {
		s := &c.Settings[i]
		field := kopsfacts.FindField(string(c.Name), s.Flag, s.Field)
		if field == nil || s.Implied && s.Source != FromUser {
			continue
		}
		// What the user wrote in the scheduler's document stays there.
		if c.Name == Scheduler && field.InFile && PartOf(s.Input) == InConfig {
			continue
		}
		items := catalog.Items(s.Value)
		switch s.Flag {
		case flags.EnabledPlugins:
			if len(seq.Without(kopsfacts.Plugins, items)) == 0 {
				putItems(values, "appendAdmissionPlugins", seq.Without(items, kopsfacts.Plugins))
			} else {
				putItems(values, field.Path, items)
			}
		case flags.Issuer:
			values[field.Path] = seq.First(items)
			putItems(values, "additionalServiceAccountIssuers", items[min(1, len(items)):])
		case flags.AccountKeys:
			putItems(values, field.Path, seq.Without(items, []string{kopsfacts.AccountKey}))
		case flags.Taints:
			putItems(values, field.Path, seq.Without(items, kopsfacts.RoleTaints))
		case flags.Gates:
			if c.Pool == ControlPlanePool {
				items = seq.Without(items, kopsfacts.Gates(c.Version.Minor))
			}
			if len(items) > 0 {
				values[field.Path] = (&Setting{Value: strings.Join(items, ","), Shape: catalog.StringMap}).Data()
			}
		case flags.Encryption:
			if s.Value != kopsfacts.EncryptionFile {
				values[field.Path] = s.Value
			}
		default:
			values[field.Path] = (&Setting{Value: s.Value, Shape: field.Type}).Data()
		}
	}
	return values
}

func putItems(values Tree, path string, items []string) {
	if len(items) > 0 {
		values[path] = seq.Map(items, func(item string) any { return item })
	}
}
