package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// locate puts the engine's diagnostics at the lines that caused them. Advice on what the files do not state is dropped.
func (r *Reading) locate() {
	for _, d := range r.Plan.Diagnostics {
		severity, lowered := r.severities[d.Code]
		places := r.placesOf(d.Field)
		switch {
		case lowered && severity == "", slices.ContainsFunc(places, r.isTemplate) && !slices.Contains(ofNames, d.Code):
			continue
		case d.Severity != defaults.Error && (places == nil || strings.HasSuffix(d.Field, ".unset")):
			continue
		case d.Severity != defaults.Error:
		case lowered, r.isLenient(d):
			d.Severity = defaults.Warning
		}
		if places == nil {
			places = []*document.Node{r.origin}
		}
		for _, at := range places {
			here := r.reword(d)
			here.File, here.Line = at.Path(), at.Line()
			if d.Severity == defaults.Error && (r.VersionAssumed || r.ofOtherMinor[at]) && slices.Contains(ofOneVersion, d.Code) {
				here.Severity = defaults.Warning
			}
			r.Diagnostics = append(r.Diagnostics, here)
		}
	}
}

// ofOneVersion lists the errors that another version might not give.
var ofOneVersion = []defaults.Code{
	"removed-flag", "removed-field", "removed-gate", "removed-controller", "removed-plugin", "too-new", "locked-gate", "gate-needs-gate",
	"config-api-version", "cloud-controller-misfit", "version-skew",
}

// ofNames lists the diagnostics that hold whatever a template makes of the value.
var ofNames = []defaults.Code{"removed-flag", "removed-field", "unknown-flag", "unknown-field", "too-new", "deprecated"}

func (r *Reading) isTemplate(at *document.Node) bool { return r.templates[at] }

// isLenient reports whether the programs let a fault pass. The kubelet and kube-proxy
// only log a field that they do not have, or a DNS address that cannot be read.
func (r *Reading) isLenient(d defaults.Diagnostic) bool {
	if slices.Contains(r.tolerated, d.Field) || d.Code == "invalid-value" && strings.HasSuffix(d.Field, "kubelet.flags[cluster-dns]") {
		return true
	}
	return slices.Contains([]defaults.Code{"unknown-field", "removed-field", "too-new"}, d.Code) &&
		strings.Contains(d.Field, ".config[") && !strings.Contains(d.Field, string(defaults.Scheduler)) && !strings.Contains(d.Field, GatesField)
}

// placesOf returns the marks of a field, or of the nearest one around it that has any.
func (r *Reading) placesOf(field string) []*document.Node {
	for field != "" && r.places[field] == nil {
		cut := strings.LastIndexAny(field, ".[")
		if cut >= 0 && field[cut] == '.' && strings.HasSuffix(field, "]") {
			field = field[:cut] + "]"
		} else {
			field = field[:max(cut, 0)]
		}
	}
	return r.places[field]
}

// Marks returns the nodes that a field itself was read from.
func (r *Reading) Marks(field string) []*document.Node { return r.places[field] }

// PlaceOf is the first of a field's places, or nil.
func (r *Reading) PlaceOf(field string) *document.Node { return cmp.Or(r.placesOf(field)...) }

// Where is a node's file and line, for a message about another.
func Where(node *document.Node) string { return fmt.Sprintf("%s:%d", node.Path(), node.Line()) }
