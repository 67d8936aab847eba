package kops

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

//go:embed schema.txt
var schemaText string

// schema holds the fields of each object, by a path such as Cluster.spec.api. A map with free keys has no entry.
var schema = sync.OnceValue(func() map[string][]string {
	fields := map[string][]string{}
	for line := range strings.Lines(schemaText) {
		words := strings.Fields(line)
		fields[words[0]] = words[1:]
	}
	return fields
})

// checkFieldNames reports the keys of a value, or of each item of a list, that kOps does not have.
func (k *reader) checkFieldNames(path string, node *document.Node) {
	known := schema()[path]
	for _, item := range node.Items() {
		if known == nil || !item.IsMap() {
			continue
		}
		for _, entry := range item.Entries() {
			if slices.Contains(known, entry.Key()) {
				k.checkFieldNames(path+"."+entry.Key(), entry)
			} else if !isSetting(path, entry.Key()) {
				fix := "correct its spelling, or remove it"
				if near := catalog.Nearest(entry.Key(), known); near != "" {
					fix = "did you mean " + near + "?"
				}
				k.Report(defaults.Warning, codeKopsIgnored, entry, "kOps has no field "+entry.Key()+" in "+node.Key()+", and drops it in silence", fix)
			}
		}
	}
}

// isSetting also takes the word of the table of components' fields, which may come from a later kOps than the schema.
func isSetting(path, key string) bool {
	return slices.ContainsFunc(defaults.ComponentName("").Choices(), func(name string) bool {
		section, fields := defaults.ComponentName(name).KopsSection()
		return strings.HasSuffix(strings.Replace(path, "masterKubelet", "kubelet", 1), "spec."+section) &&
			slices.ContainsFunc(fields, func(field defaults.KopsField) bool { return field.Path == key })
	})
}
