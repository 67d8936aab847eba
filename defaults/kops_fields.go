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
	// InFile is true where kOps puts it in the config file, and not on the command line.
	InFile bool
}

var kopsFields = sync.OnceValue(func() map[string][]KopsField {
	fields := map[string][]KopsField{}
	for line := range strings.Lines(kopsFieldTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := mapItems(strings.Fields(line), func(cell string) string { return when(cell != "-", cell) })
		name := cells[0]
		fields[name] = append(fields[name], KopsField{
			Path: cells[1], Type: catalog.FieldType(cells[2]), Flag: cells[3], Config: when(cells[3] == "", cells[4]),
			InFile: cells[5] == "file", DropsZero: cells[6] == "dropped",
		})
	}
	return fields
})

var kopsSections = map[string]string{
	"kube-apiserver": "kubeAPIServer", "kube-controller-manager": "kubeControllerManager", "kube-scheduler": "kubeScheduler",
	"kubelet": "kubelet", "kube-proxy": "kubeProxy", "cloud-controller-manager": "cloudControllerManager",
}

// kopsSection is the name of a component's section in a Cluster.
func kopsSection(component string) string { return kopsSections[component] }

// kopsFieldsOf lists the fields of that section that become a setting. They are shared and must not be changed.
func kopsFieldsOf(component string) []KopsField { return kopsFields()[component] }

// kopsFieldKey names a field by its flag or, where it has none, by its config field.
type kopsFieldKey struct {
	component    string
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

// findKopsField returns the field that carries a flag or config field, or nil. Of two, it is the flag's.
func findKopsField(component, flag, config string) *KopsField {
	if field := kopsFieldIndex()[kopsFieldKey{component, flag, ""}]; field != nil {
		return field
	}
	return kopsFieldIndex()[kopsFieldKey{component, "", config}]
}
