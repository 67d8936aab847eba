package importer

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/model"
)

// OncePerGate keeps the first of the like findings on a gate that one line gives to several components.
func OncePerGate(diagnostics []model.Diagnostic) []model.Diagnostic {
	seen := map[model.Diagnostic]bool{}
	return slices.DeleteFunc(diagnostics, func(d model.Diagnostic) bool {
		setting, _ := model.ParseSettingPath(d.Field)
		key := model.Diagnostic{Severity: d.Severity, Code: d.Code, File: d.File, Line: d.Line, Field: setting.Name}
		repeated := seen[key]
		seen[key] = true
		return repeated && setting.Part == model.InGates
	})
}
