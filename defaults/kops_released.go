package defaults

import (
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// KopsField is a field of a component's section in a kOps manifest, and the setting that it becomes.
type kopsFieldAlias = KopsField

// KopsSection returns the name of the component's section in a kOps Cluster, and those of its fields
// that become a setting. kOps has no other way to pass one. The fields are shared and must not be changed.
func (n ComponentName) KopsSection() (string, []KopsField) {
	return kopsSection(string(n)), kopsFieldsOf(string(n))
}

// KopsValues returns what a kOps manifest must say for the component to get its settings, by the path of
// each field in its section. The scheduler's other config fields belong in a document of their own.
func (c *Component) KopsValues() Tree {
	values := Tree{}
	for i := range c.Settings {
		s := &c.Settings[i]
		field := findKopsField(string(c.Name), s.Flag, s.Field)
		if field == nil || s.Implied && s.Source != FromUser {
			continue
		}
		// What the user wrote in the scheduler's document stays there.
		if c.Name == Scheduler && field.InFile && PartOf(s.Input) == InConfig {
			continue
		}
		items := catalog.Items(s.Value)
		switch s.Flag {
		case flagEnabledPlugins:
			if len(without(kopsPlugins, items)) == 0 {
				putItems(values, "appendAdmissionPlugins", without(items, kopsPlugins))
			} else {
				putItems(values, field.Path, items)
			}
		case flagIssuer:
			values[field.Path] = firstOr(items)
			putItems(values, "additionalServiceAccountIssuers", items[min(1, len(items)):])
		case flagAccountKeys:
			putItems(values, field.Path, without(items, []string{kopsAccountKey}))
		case flagTaints:
			putItems(values, field.Path, without(items, kopsRoleTaints))
		case flagGates:
			if c.Pool == ControlPlanePool {
				items = without(items, kopsGates(c.Version.Minor))
			}
			if len(items) > 0 {
				values[field.Path] = (&Setting{Value: strings.Join(items, ","), shape: catalog.StringMap}).Data()
			}
		case flagEncryption:
			if s.Value != kopsEncryptionFile {
				values[field.Path] = s.Value
			}
		default:
			values[field.Path] = (&Setting{Value: s.Value, shape: field.Type}).Data()
		}
	}
	return values
}

func putItems(values Tree, path string, items []string) {
	if len(items) > 0 {
		values[path] = mapItems(items, func(item string) any { return item })
	}
}
