// Package redact tells secrets by their names and looks, and hides them in text.
package redact

import "github.com/kubewiz/kubewiz/internal/pattern"

const (
	secretKey = `(?:(?i:password|passwd|passphrase|secret|token|credentials?|(?:private|certificate|access|api|secret)[_-]?key|key-?data|url-?header)|_KEY|_PASS)`
	urlLogin  = `(://)[^/\s:@]+:[^/\s@]+@`
)

var (
	secretName  = pattern.Lazy(secretKey + `$`)
	secretValue = pattern.Lazy(urlLogin + `|PRIVATE KEY-----|(?i:(password|secret|token|key-data)["']?[ \t]*[:=][ \t]*["']?[^\s"'$/{]{6})`)
	loginInURL  = pattern.Lazy(urlLogin)
	// secretInText has groups for what stands around a secret. Sixty characters
	// without a break are a key's, or a line of one.
	secretInText = pattern.Lazy(`(://[^/\s:@]+:)[^/\s@]+(@)|((?:Bearer|Basic) )[^\s"',]+|\b[a-z0-9]{6}\.[a-z0-9]{16}\b|[A-Za-z0-9+/]{60,}=*|` +
		`(` + secretKey + `["']?(?:[ \t]*[:=]|,?[\s+-]+"?value"?:)[ \t]*["']?)[^\s"'$/{\[|>,][^\s"',}]{5,}`)
)

// Text hides what looks like a secret in text that is quoted from the user's files.
func Text(text string) string {
	return secretInText().ReplaceAllString(text, "$1$3$4***$2")
}

// IsSecretName reports whether a key or a flag is named as a secret is.
func IsSecretName(name string) bool { return secretName().MatchString(name) }

// HoldsSecret reports whether a value looks as if it had a secret in it.
func HoldsSecret(value string) bool { return secretValue().MatchString(value) }

// WithoutLogin takes the user and password out of each URL in the text.
func WithoutLogin(text string) string { return loginInURL().ReplaceAllString(text, "$1") }
