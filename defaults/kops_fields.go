package defaults

import (
	_ "embed" // for the table
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

//go:embed kops_fields.tsv
var kopsFieldTable string

// KopsField is a field of a component's section in a kOps manifest, and the setting that it becomes.
type KopsField struct {
	// Path is dotted, from the section.
	Path string
	Type catalog.FieldType
	// Flag is the setting's flag. Config is its config field, given where it has no flag.
	Flag, Config string
	// DropsZero is true where kOps cannot tell a zero or empty value from none.
	DropsZero bool

	via Via
}

var kopsFields = sync.OnceValue(func() map[ComponentName][]KopsField {
	fields := map[ComponentName][]KopsField{}
	for line := range strings.Lines(kopsFieldTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := mapItems(strings.Fields(line), func(cell string) string { return when(cell != "-", cell) })
		name := ComponentName(cells[0])
		fields[name] = append(fields[name], KopsField{
			Path: cells[1], Type: catalog.FieldType(cells[2]), Flag: cells[3], Config: when(cells[3] == "", cells[4]),
			via: Via(cells[5]), DropsZero: cells[6] == "dropped",
		})
	}
	return fields
})

// KopsSection returns the name of the component's section in a kOps Cluster, and those of its fields
// that become a setting. kOps has no other way to pass one. The fields are shared and must not be changed.
func (n ComponentName) KopsSection() (string, []KopsField) {
	return kopsSections[n], kopsFields()[n]
}

var kopsSections = map[ComponentName]string{
	APIServer: "kubeAPIServer", ControllerManager: "kubeControllerManager", Scheduler: "kubeScheduler",
	Kubelet: "kubelet", Proxy: "kubeProxy", CloudControllerManager: "cloudControllerManager",
}

// kopsFieldKey names a field by its flag or, where it has none, by its config field.
type kopsFieldKey struct {
	component    ComponentName
	flag, config string
}

var kopsFieldIndex = sync.OnceValue(func() map[kopsFieldKey]*KopsField {
	index := map[kopsFieldKey]*KopsField{}
	for name, fields := range kopsFields() {
		for i, field := range fields {
			index[kopsFieldKey{name, field.Flag, field.Config}] = &fields[i]
		}
	}
	return index
})

// kopsField returns the field that carries a setting, or nil. Of two, it is the flag's.
func kopsField(name ComponentName, s *Setting) *KopsField {
	if field := kopsFieldIndex()[kopsFieldKey{name, s.Flag, ""}]; field != nil {
		return field
	}
	return kopsFieldIndex()[kopsFieldKey{name, "", s.Field}]
}

// KopsValues returns what a kOps manifest must say for the component to get its settings, by the path of
// each field in its section. The scheduler's other config fields belong in a document of their own.
func (c *Component) KopsValues() Tree {
	values := Tree{}
	for i := range c.Settings {
		s := &c.Settings[i]
		field := kopsField(c.Name, s)
		if field == nil || s.Implied && s.Source != FromUser {
			continue
		}
		// What the user wrote in the scheduler's document stays there.
		if c.Name == Scheduler && field.via == ViaFile && strings.Contains(s.Input, ".config[") {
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
			if items = without(items, kopsGates(c)); len(items) > 0 {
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
