package importer

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/document"
)

const (
	// codeSecretLeftOut: An imported file holds a secret, which the profile does not.
	codeSecretLeftOut defaults.Code = "secret-left-out"
	// codeNotCarried: A part of an imported file has no place in a profile.
	codeNotCarried defaults.Code = "not-carried"
	// codeMadeUp: A profile needs a value that the imported files do not give.
	codeMadeUp defaults.Code = "made-up"
)

// leaveOut lists a value that the profile cannot carry, if there is one.
func (r *Reading) leaveOut(at *document.Node, why string) {
	if at != nil {
		at.Skip()
		r.Omissions = append(r.Omissions, r.diagnostic(defaults.Warning, codeNotCarried, at, at.Name()+" is not in the profile: "+why, ""))
	}
}

// makeUp says that the profile holds a value that the files do not.
func (r *Reading) makeUp(field, message, fix string) {
	d := r.diagnostic(defaults.Note, codeMadeUp, nil, message, fix)
	d.Field = field
	r.Omissions = append(r.Omissions, d)
}

// secret leaves a value out, if there is one, and says so.
func (r *Reading) secret(at *document.Node) {
	if at != nil {
		at.Skip()
		r.secrets = append(r.secrets, at)
		r.Omissions = append(r.Omissions, r.diagnostic(defaults.Warning, codeSecretLeftOut, at,
			at.Name()+" is a secret, and is left out of the profile", "put it back in the written files, if they need it"))
	}
}

var (
	secretName  = pattern(`(?i)(password|passwd|secret|token|credentials?|(private|certificate|access|api|secret)[_-]?key)$`)
	secretValue = pattern(`://[^/\s:@]+:[^/\s@]+@|PRIVATE KEY-----|(?i:(password|secret|token|key-data)["']?[ \t]*[:=][ \t]*["']?[^\s"'$/{]{6})`)
)

// dropSecrets leaves out what, by its name or its look, is a secret below the node. Call it before Rest.
func (r *Reading) dropSecrets(root *document.Node) {
	root.Walk(func(n *document.Node) bool {
		if slices.Contains(r.secrets, n) {
			return false
		}
		name, value := n.Key(), n
		if n.IsMap() && n.Get("name") != nil && n.Get("value") != nil {
			name, value = n.Get("name").Peek(), n.Get("value")
		}
		if value.IsText() && value.Peek() != "" && (secretName().MatchString(name) || secretValue().MatchString(value.Peek())) {
			r.secret(n)
			return false
		}
		return true
	})
}
