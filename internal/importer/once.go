package importer

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// SayOnce keeps one finding and one repair for a line that gives a setting to several components or nodes.
// Call it when all has been read.
func (r *Reading) SayOnce() {
	stated := map[[2]*document.Node]bool{}
	r.Stated = slices.DeleteFunc(r.Stated, func(s Stated) bool {
		key := [2]*document.Node{s.Value, s.Entry[0]}
		repeated := stated[key]
		stated[key] = true
		return repeated
	})
	r.AfterPlan(func() {
		first := map[model.Diagnostic]string{}
		r.Diagnostics = slices.DeleteFunc(r.Diagnostics, func(d model.Diagnostic) bool {
			setting, isSetting := model.ParseSettingPath(d.Field)
			key := model.Diagnostic{Severity: d.Severity, Code: d.Code, File: d.File, Line: d.Line, Field: setting.Name}
			if first[key] == "" {
				first[key] = d.Field
			}
			return isSetting && first[key] != d.Field
		})
	})
}
