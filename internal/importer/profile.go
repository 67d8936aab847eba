package importer

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

var (
	profileHeader = Pattern(`\A(?:#.*\n|\n)*apiVersion: kubewiz/`)
	profileHints  = []string{"kubewiz", "Kubewiz", "kubernetesVersion", "plugin:", `plugin"`, "extends"}
)

// isProfile takes for a profile what says so, and what has a profile's fields and no kind.
// In a folder, where other programs' settings may have some of those fields, most of its keys must be such.
func isProfile(root *document.Node, found bool) bool {
	if !root.IsMap() || root.Get("kind") != nil {
		return false
	}
	if version := root.Get("apiVersion"); version != nil {
		return strings.HasPrefix(strings.ToLower(version.Peek()), "kubewiz")
	}
	looksLike := root.Get("kubernetesVersion") != nil && root.Get("name") != nil ||
		root.Get("networking").IsMap() && root.Get("networking", "plugin") != nil || extendsYAML(root.Get("extends"))
	return looksLike && (!found || hasProfileKeys(root))
}

// extendsYAML tells a profile's bases from those of a linter's or a compiler's settings.
func extendsYAML(bases *document.Node) bool {
	return slices.ContainsFunc(bases.Items(), func(base *document.Node) bool {
		return strings.HasSuffix(base.Peek(), ".yaml") || strings.HasSuffix(base.Peek(), ".yml")
	})
}

// hasProfileKeys reports whether at least two in three of a mapping's keys are a profile's. The rest may be mistyped.
func hasProfileKeys(root *document.Node) bool {
	keys := []string{"extends"}
	for field := range reflect.TypeFor[defaults.Profile]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
		keys = append(keys, key)
	}
	known := 0
	for _, entry := range root.Entries() {
		if slices.Contains(keys, entry.Key()) || strings.HasPrefix(entry.Key(), "x-") {
			known++
		}
	}
	return 3*known >= 2*len(root.Entries())
}
