package input

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/pattern"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

var (
	// ProfileHeader matches the start of a profile as kubewiz saves it.
	ProfileHeader = pattern.Lazy(`\A(?:#.*\n|\n)*apiVersion: kubewiz/`)
	// ProfileHints are the words of which each profile has one.
	ProfileHints = []string{"kubewiz", "Kubewiz", "kubernetesVersion", "plugin:", `plugin"`, "extends"}
)

// IsProfile takes for a profile what says so, and what has a profile's fields and no kind.
// In a folder, where other programs' settings may have some of those fields, most of its keys must be such.
func IsProfile(root *document.Node, found bool) bool {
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

// IsProfileField reports whether a path, such as cidrs.pods or pools[gpu].max, leads into a profile.
func IsProfileField(text string) bool {
	path, ok := model.ParsePath(text)
	holder := reflect.TypeFor[defaults.Profile]()
	for _, step := range path {
		switch holder.Kind() {
		case reflect.Map:
			return ok
		case reflect.Slice:
			holder = holder.Elem()
		case reflect.Struct:
			fields := reflect.VisibleFields(holder)
			i := slices.IndexFunc(fields, func(field reflect.StructField) bool {
				name, _, _ := strings.Cut(field.Tag.Get("yaml"), ",")
				return name == step.Name
			})
			if i < 0 {
				return false
			}
			holder = fields[i].Type
		default:
			return false
		}
	}
	return ok
}
