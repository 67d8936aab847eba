package importer

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/placeholder"
)

// codePlaceholder: A template fills in a value or some lines later, so that part was not checked.
const codePlaceholder defaults.Code = "placeholder"

const fixPlaceholder = "check the rendered file too"

// HasPlaceholder reports whether a template fills in some of the text later.
func HasPlaceholder(text string) bool { return placeholder.In(text) }

// Unchecked notes that a value has a placeholder in it, and drops what the engine says of the value.
func (r *Reading) Unchecked(at *document.Node, text string) {
	r.templates[at] = true
	r.Report(defaults.Note, codePlaceholder, at, Redact(placeholder.First(text))+" is filled in later, so this value was not checked", fixPlaceholder)
}

// putTemplatedGates reads the gates that a list names, where a template fills in some of it.
func (r *Reading) putTemplatedGates(s Scope, list string, at *document.Node) {
	r.Unchecked(at, list)
	const unknown = "${}"
	for _, item := range catalog.Items(placeholder.Replace(list, unknown)) {
		name, value, _ := strings.Cut(item, "=")
		if on, err := strconv.ParseBool(value); err == nil && !strings.Contains(name, unknown) {
			r.PutGate(s, name, on, at)
		} else {
			r.putGoneGate(s, name, at)
		}
	}
}

func (r *Reading) putTemplatedGate(s Scope, name, value string, at *document.Node) {
	r.Unchecked(at, name+value)
	r.putGoneGate(s, name, at)
}

// putGoneGate sets a gate whose value is not known, if the component once had it and now refuses it with any value.
func (r *Reading) putGoneGate(s Scope, name string, at *document.Node) {
	if _, existed := catalog.History(string(s.Component), catalog.GateKind, name); existed && r.Catalog(s.Component).Gate(name) == nil {
		r.PutGate(s, name, true, at)
	}
}

// ofOneSetting lists the diagnostics that a setting earns by itself, whatever stands beside it.
var ofOneSetting = []defaults.Code{
	model.CodeUnknownGate, model.CodeUnknownController, model.CodeUnknownPlugin, model.CodeLockedGate, model.CodeInvalidValue,
	model.CodeBadCIDR, model.CodeInvalidVersion, model.CodeConfigAPIVersion, model.CodeRestrictedLabel,
	CodeUndecodable, codePlaceholder, codeVersionAssumed, "kubeadm-api", "kubeadm-field", "kubeadm-gate",
}

// allowForGaps drops, in each document that a template adds to or chooses among, the findings that rest on
// what it lacks or on what stands together there. A note says so.
func (r *Reading) allowForGaps(c *Cluster) {
	for _, p := range c.Parts {
		if !p.Node.HasGap() {
			continue
		}
		r.Diagnostics = slices.DeleteFunc(r.Diagnostics, func(d defaults.Diagnostic) bool {
			return d.File == p.Node.Path() && p.Node.Spans(d.Line) && !slices.Contains(ofOneSetting, d.Code) && !slices.Contains(ofNames, d.Code)
		})
		r.Report(defaults.Note, codePlaceholder, p.Node, "a template adds to this document, so each setting was checked only by itself", fixPlaceholder)
		r.Omissions = append(r.Omissions, r.diagnostic(defaults.Warning, codeNotCarried, p.Node,
			"what a template adds to this document is not in the profile, and every branch of its conditions is", "import the rendered file"))
		for _, line := range p.File.UnreadLines() {
			if p.Node.Spans(line) {
				d := r.diagnostic(defaults.Note, codeNotRead, p.Node, "this line, with those below it, fits only some ways to render the template, and was not read", fixPlaceholder)
				d.Line = line
				r.Diagnostics = append(r.Diagnostics, d)
			}
		}
	}
}

// codeNotRead: Lines of a template were not read, since they clash with those of another branch.
const codeNotRead defaults.Code = "lines-not-read"

// FoldPlaceholders makes one note of all those about placeholders in a file. The diagnostics must be sorted.
func FoldPlaceholders(diagnostics []defaults.Diagnostic) []defaults.Diagnostic {
	folded := make([]defaults.Diagnostic, 0, len(diagnostics))
	counts := map[string]int{}
	for _, d := range diagnostics {
		if d.Code == codePlaceholder {
			if counts[d.File]++; counts[d.File] > 1 {
				continue
			}
		}
		folded = append(folded, d)
	}
	for i, d := range folded {
		if count := counts[d.File]; d.Code == codePlaceholder && count > 1 {
			folded[i].Message += fmt.Sprintf(" (the first of %d such places in this file)", count)
		}
	}
	return folded
}
