package importer

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Words say where a format's files hold the fields of a profile, such as networking.podSubnet for cidrs.pods.
// The engine's advice is reworded with them. A field that the files state needs no entry: its key is used.
type Words map[string]string

var (
	dottedName = Pattern(`\b[a-z][A-Za-z]+(?:\[[^\]\s]+\])?(?:\.[A-Za-z][\w-]*(?:\[[^\]\s]+\])?)+`)
	// alternative matches what stands between two ways out in a fix.
	alternative = Pattern(`[,;] or |; `)
	otherTarget = Pattern(`the [\w, ]+ targets?\b|change the target`)
)

// reword puts a diagnostic of the engine's in the words of the files. It drops the ways out that only a profile has.
func (r *Reading) reword(d defaults.Diagnostic) defaults.Diagnostic {
	d.Message, _ = r.inOwnWords(d.Message)
	var fix string
	joints := append([]string{""}, alternative().FindAllString(d.Fix, -1)...)
	for i, way := range alternative().Split(d.Fix, -1) {
		switch text, ok := r.inOwnWords(way); {
		case !ok || otherTarget().MatchString(way):
		case fix == "":
			fix = text
		default:
			fix += joints[i] + text
		}
	}
	if fix == "" && d.Fix != "" {
		fix = "these files have no place for it; kubewiz import gives a profile, in which you can " + d.Fix
	}
	d.Fix = fix
	return d
}

// inOwnWords replaces each field of a profile in the text. It is false if the files have no word for one.
func (r *Reading) inOwnWords(text string) (reworded string, ok bool) {
	ok = true
	reworded = dottedName().ReplaceAllStringFunc(text, func(field string) string {
		if !IsProfileField(field) {
			return field
		}
		if word := r.wordFor(field); word != "" {
			return word
		}
		ok = false
		return field
	})
	return reworded, ok
}

func (r *Reading) wordFor(field string) string {
	if setting, ok := model.ParseSettingPath(field); ok {
		return string(setting.Component) + "'s " + setting.Name
	}
	if marks := r.places[field]; marks != nil && marks[0].Key() != "" && r.reader.Words[field] == "" {
		return marks[0].Name()
	}
	return r.reader.Words[field]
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
