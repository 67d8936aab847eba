package importer

import (
	"cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

const (
	// codeNotCarried: A part of an imported file has no place in a profile.
	codeNotCarried defaults.Code = "not-carried"
	// codeMadeUp: A profile needs a value that the imported files do not give.
	codeMadeUp defaults.Code = "made-up"
)

// leaveOut lists a value that the profile cannot carry, if there is one.
func (r *Reading) leaveOut(at *document.Node, why string) {
	if at != nil {
		at.Skip()
		r.Omissions = append(r.Omissions, r.diagnostic(defaults.Warning, codeNotCarried, at, cmp.Or(at.Name(), "this document")+" is not in the profile: "+why, ""))
	}
}

// makeUp says that the profile holds a value that the files do not.
func (r *Reading) makeUp(field, message, fix string) {
	d := r.diagnostic(defaults.Note, codeMadeUp, nil, message, fix)
	d.Field = field
	r.Omissions = append(r.Omissions, d)
}
