package rules

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/syntax"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	// noPrefix is the API server's own word for an empty prefix.
	noPrefix = "-"
	// firstAnonymousPaths is the first minor that can, by default, allow anonymous requests for some paths only.
	firstAnonymousPaths = 32
)

func deriveOIDC(f *engine.Facts) {
	oidc := &f.Features.OIDC
	if *oidc == (model.OIDC{}) {
		return
	}
	switch {
	case oidc.IssuerURL == "":
		f.Fail(model.CodeOIDC, model.FieldOIDC+".issuerURL", "OIDC needs the provider's URL", "give it, like https://login.example.com")
	case !syntax.IsIssuerURL(oidc.IssuerURL):
		f.Fail(model.CodeOIDC, model.FieldOIDC+".issuerURL", fmt.Sprintf("%q cannot be an OIDC issuer", oidc.IssuerURL), "give an https URL without user, query or fragment")
	}
	if oidc.ClientID == "" {
		f.Add(model.Diagnostic{
			Severity: model.Error, Code: model.CodeOIDC, Field: model.FieldOIDC + ".clientID", Suggestion: "kubernetes",
			Message: "OIDC needs a client id", Fix: "give the one under which the cluster is registered with the provider",
		})
	}
	oidc.UsernameClaim = cmp.Or(oidc.UsernameClaim, "sub")
	oidc.UsernamePrefix = cmp.Or(oidc.UsernamePrefix, "oidc:")
	oidc.GroupsClaim = cmp.Or(oidc.GroupsClaim, "groups")
	oidc.GroupsPrefix = cmp.Or(oidc.GroupsPrefix, "oidc:")
}

// authentication uses flags for OIDC unless anonymous requests are limited too: that takes
// the structured file, beside which the API server refuses the OIDC flags.
func authentication(f *engine.Facts, c *engine.Component) {
	if c.Name != model.APIServer {
		return
	}
	limitAnonymous := f.Features.Hardening == model.CIS && !f.Provides(engine.ClosedAPI) && !f.BringsOwnFile(flags.Authentication) && !f.BringsOwnFile("anonymous-auth")
	if limitAnonymous && f.Version.Minor < firstAnonymousPaths {
		c.Warn(model.CodeAnonymousAuth, model.FieldHardening, "anonymous requests stay allowed: before 1.32 refusing them would fail the health probes too", "use 1.32 or later")
		limitAnonymous = false
	}
	switch {
	case limitAnonymous:
		reason := "refuses anonymous requests but for health probes and joining nodes" + phrase.When(f.Features.OIDC != model.OIDC{}, ", and holds the OIDC provider")
		c.Set(flags.Authentication, c.AddFile(f, "authentication/config.yaml", authenticationFile(f)), reason, model.FieldHardening)
	case f.Features.OIDC != model.OIDC{}:
		oidcFlags(f.Features.OIDC, c)
	}
}

const reasonOIDCPrefix = "keeps the provider's names apart from the cluster's own, such as system:masters"

func oidcFlags(oidc model.OIDC, c *engine.Component) {
	c.Set("oidc-issuer-url", oidc.IssuerURL, "tokens from this provider sign people in", model.FieldOIDC+".issuerURL")
	c.Set("oidc-client-id", oidc.ClientID, "a token must have been issued for this client", model.FieldOIDC+".clientID")
	c.Set("oidc-username-claim", oidc.UsernameClaim, "the claim that names the user", model.FieldOIDC+".usernameClaim")
	c.Set("oidc-username-prefix", oidc.UsernamePrefix, reasonOIDCPrefix, model.FieldOIDC+".usernamePrefix")
	c.Set("oidc-groups-claim", oidc.GroupsClaim, "the claim that lists the user's groups", model.FieldOIDC+".groupsClaim")
	if oidc.GroupsPrefix != noPrefix {
		c.Set("oidc-groups-prefix", oidc.GroupsPrefix, reasonOIDCPrefix, model.FieldOIDC+".groupsPrefix")
	}
}

func authenticationFile(f *engine.Facts) string {
	var file strings.Builder
	fmt.Fprintf(&file, `apiVersion: apiserver.config.k8s.io/v1%s
kind: AuthenticationConfiguration
anonymous:
  enabled: true
  conditions:
  - path: /healthz
  - path: /livez
  - path: /readyz
`, phrase.When(f.Version.Minor < 34, "beta1"))
	if f.BootstrapTokens {
		file.WriteString("  # A joining node reads this before it has credentials.\n  - path: /api/v1/namespaces/kube-public/configmaps/cluster-info\n")
	}
	if oidc := f.Features.OIDC; oidc != (model.OIDC{}) {
		// YAML reads every escape that Go's quoting writes.
		prefix := func(text string) string { return strconv.Quote(phrase.When(text != noPrefix, text)) }
		fmt.Fprintf(&file, `jwt:
- issuer:
    url: %q
    audiences: [%q]
  claimMappings:
    username: {claim: %q, prefix: %s}
    groups: {claim: %q, prefix: %s}
`, oidc.IssuerURL, oidc.ClientID, oidc.UsernameClaim, prefix(oidc.UsernamePrefix), oidc.GroupsClaim, prefix(oidc.GroupsPrefix))
	}
	return file.String()
}
