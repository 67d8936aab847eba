// Package kopsfacts holds kOps's fields and its own values, as tables. It stands apart from the kops installer
// because released methods of the model read it too.
package kopsfacts

import (
	_ "embed" // for the table
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
)

//go:embed fields.tsv
var fieldTable string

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

var allFields = sync.OnceValue(func() map[string][]KopsField {
	fields := map[string][]KopsField{}
	for line := range strings.Lines(fieldTable) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := seq.Map(strings.Fields(line), func(cell string) string { return phrase.When(cell != "-", cell) })
		name := cells[0]
		fields[name] = append(fields[name], KopsField{
			Path: cells[1], Type: catalog.FieldType(cells[2]), Flag: cells[3], Config: phrase.When(cells[3] == "", cells[4]),
			InFile: cells[5] == "file", DropsZero: cells[6] == "dropped",
		})
	}
	return fields
})

var sections = map[string]string{
	"kube-apiserver": "kubeAPIServer", "kube-controller-manager": "kubeControllerManager", "kube-scheduler": "kubeScheduler",
	"kubelet": "kubelet", "kube-proxy": "kubeProxy", "cloud-controller-manager": "cloudControllerManager",
}

// Section is the name of a component's section in a Cluster.
func Section(component string) string { return sections[component] }

// Fields lists the fields of that section that become a setting. They are shared and must not be changed.
func Fields(component string) []KopsField { return allFields()[component] }

// fieldKey names a field by its flag or, where it has none, by its config field.
type fieldKey struct {
	component    string
	flag, config string
}

var fieldIndex = sync.OnceValue(func() map[fieldKey]*KopsField {
	index := map[fieldKey]*KopsField{}
	for name, fields := range allFields() {
		for i, field := range fields {
			index[fieldKey{name, field.Flag, field.Config}] = &fields[i]
		}
	}
	return index
})

// FindField returns the field that carries a flag or config field, or nil. Of two, it is the flag's.
func FindField(component, flag, config string) *KopsField {
	if field := fieldIndex()[fieldKey{component, flag, ""}]; field != nil {
		return field
	}
	return fieldIndex()[fieldKey{component, "", config}]
}
