package importer

import (
	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/importer/input"
	"github.com/kubewiz/kubewiz/internal/pattern"
)

// Words say where a format's files hold the fields of a profile, such as networking.podSubnet for cidrs.pods.
// The engine's advice is reworded with them. A field that the files state needs no entry: its key is used.
type Words map[string]string

var (
	dottedName = pattern.Lazy(`\b[a-z][A-Za-z]+(?:\[[^\]\s]+\])?(?:\.[A-Za-z][\w-]*(?:\[[^\]\s]+\])?)+`)
	// alternative matches what stands between two ways out in a fix.
	alternative = pattern.Lazy(`[,;] or |; `)
	otherTarget = pattern.Lazy(`the [\w, ]+ targets?\b|change the target`)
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
		if !input.IsProfileField(field) {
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
