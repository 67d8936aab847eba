package upgrade

import (
	"fmt"
	"path"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// codeNotConverted: upgrade --write cannot move a document to a newer API version until this is decided.
const codeNotConverted defaults.Code = "not-converted"

// scheduler moves a config file that the new minor refuses, from the versions that v1 has all the fields of.
func (e *Edits) scheduler(root *document.Node) {
	at, known := root.Get("apiVersion"), catalog.For(string(defaults.Scheduler), e.To().Minor)
	if api := path.Base(at.Peek()); known == nil || slices.Contains(known.ConfigAPIVersions, at.Peek()) || api != "v1beta2" && api != "v1beta3" {
		return
	}
	convertible := true
	root.Walk(func(n *document.Node) bool {
		if n.Peek() == "SelectorSpread" {
			convertible = false
			e.route.Advice = append(e.route.Advice, Finding{Diagnostic: defaults.Diagnostic{
				Severity: defaults.Warning, Code: codeNotConverted, File: n.Path(), Line: n.Line(),
				Message: "the scheduler's v1 has no plugin SelectorSpread, so this config cannot be converted",
				Fix:     "remove the plugin, whose work PodTopologySpread does by default, and run upgrade --write again",
			}})
		}
		return true
	})
	if !convertible {
		return
	}
	old, wanted := at.Peek(), known.ConfigAPIVersions[0]
	e.Record(defaults.Warning, at, old, fmt.Sprintf("converted the scheduler's config from %s to %s", path.Base(old), path.Base(wanted)),
		"look over the plugins' weights, whose defaults may differ")
	root.Walk(func(n *document.Node) bool {
		if n.Key() == "apiVersion" && n.Peek() == old {
			n.SetText(wanted)
		}
		return true
	})
}
