package importer

import (
	"cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

const (
	// codeNotGiven: A file names another that was not given, and so was not checked.
	codeNotGiven defaults.Code = "not-given"
	// codeNotCarried: A part of an imported file has no place in a profile.
	codeNotCarried defaults.Code = "not-carried"
	// CodeMadeUp: A profile needs a value that the imported files do not give.
	CodeMadeUp defaults.Code = "made-up"
)

// LeaveOut lists a value that the profile cannot carry, if there is one.
func (r *Reading) LeaveOut(at *document.Node, why string) {
	if at != nil {
		at.Skip()
		r.Omissions = append(r.Omissions, r.diagnostic(defaults.Warning, codeNotCarried, at, cmp.Or(at.Name(), "this document")+" is not in the profile: "+why, ""))
	}
}

// MakeUp says that the profile holds a value that the files do not.
func (r *Reading) MakeUp(field, message, fix string) {
	d := r.diagnostic(defaults.Note, CodeMadeUp, nil, message, fix)
	d.Field = field
	r.Omissions = append(r.Omissions, d)
}

// NotGiven says that the files name another, which was not among them.
func (r *Reading) NotGiven(at *document.Node, file string) {
	r.Report(defaults.Note, codeNotGiven, at, file+" was not given, so what it holds is neither checked nor imported", "name it on the command line too")
}

// ConfigNotGiven is NotGiven for the file that a component's --config names.
func (r *Reading) ConfigNotGiven(config *Argument) {
	r.NotGiven(config.Node, config.Value)
	r.Omissions = append(r.Omissions, r.diagnostic(defaults.Warning, CodeMadeUp, config.Node,
		"a replay writes kubewiz's defaults for "+config.Value+", in place of what yours holds", "import that file too, or keep the written one off the nodes"))
}
