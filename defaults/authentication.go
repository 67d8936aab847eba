package defaults

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	// noPrefix is the API server's own word for an empty prefix.
	noPrefix = "-"
	// firstAnonymousPaths is the first minor that can, by default, allow anonymous requests for some paths only.
	firstAnonymousPaths = 32
)

func deriveOIDC(f *facts) {
	oidc := &f.Features.OIDC
	if *oidc == (OIDC{}) {
		return
	}
	switch {
	case oidc.IssuerURL == "":
		f.fail(codeOIDC, fieldOIDC+".issuerURL", "OIDC needs the provider's URL", "give it, like https://login.example.com")
	case !isIssuerURL(oidc.IssuerURL):
		f.fail(codeOIDC, fieldOIDC+".issuerURL", fmt.Sprintf("%q cannot be an OIDC issuer", oidc.IssuerURL), "give an https URL without user, query or fragment")
	}
	if oidc.ClientID == "" {
		f.add(Diagnostic{
			Severity: Error, Code: codeOIDC, Field: fieldOIDC + ".clientID", Suggestion: "kubernetes",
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
func authentication(f *facts, c *component) {
	if c.Name != APIServer {
		return
	}
	limitAnonymous := f.Features.Hardening == CIS && !f.provides(svcClosedAPI) && !f.wantsOwn(flagAuthentication) && !f.wantsOwn("anonymous-auth")
	if limitAnonymous && f.version.Minor < firstAnonymousPaths {
		c.warn(codeAnonymousAuth, fieldHardening, "anonymous requests stay allowed: before 1.32 refusing them would fail the health probes too", "use 1.32 or later")
		limitAnonymous = false
	}
	switch {
	case limitAnonymous:
		reason := "refuses anonymous requests but for health probes and joining nodes" + when(f.Features.OIDC != OIDC{}, ", and holds the OIDC provider")
		c.set(flagAuthentication, c.addFile(f, "authentication/config.yaml", authenticationFile(f)), reason, fieldHardening)
	case f.Features.OIDC != OIDC{}:
		oidcFlags(f.Features.OIDC, c)
	}
}

const reasonOIDCPrefix = "keeps the provider's names apart from the cluster's own, such as system:masters"

func oidcFlags(oidc OIDC, c *component) {
	c.set("oidc-issuer-url", oidc.IssuerURL, "tokens from this provider sign people in", fieldOIDC+".issuerURL")
	c.set("oidc-client-id", oidc.ClientID, "a token must have been issued for this client", fieldOIDC+".clientID")
	c.set("oidc-username-claim", oidc.UsernameClaim, "the claim that names the user", fieldOIDC+".usernameClaim")
	c.set("oidc-username-prefix", oidc.UsernamePrefix, reasonOIDCPrefix, fieldOIDC+".usernamePrefix")
	c.set("oidc-groups-claim", oidc.GroupsClaim, "the claim that lists the user's groups", fieldOIDC+".groupsClaim")
	if oidc.GroupsPrefix != noPrefix {
		c.set("oidc-groups-prefix", oidc.GroupsPrefix, reasonOIDCPrefix, fieldOIDC+".groupsPrefix")
	}
}

func authenticationFile(f *facts) string {
	var file strings.Builder
	fmt.Fprintf(&file, `apiVersion: apiserver.config.k8s.io/v1%s
kind: AuthenticationConfiguration
anonymous:
  enabled: true
  conditions:
  - path: /healthz
  - path: /livez
  - path: /readyz
`, when(f.version.Minor < 34, "beta1"))
	if f.bootstrapTokens {
		file.WriteString("  # A joining node reads this before it has credentials.\n  - path: /api/v1/namespaces/kube-public/configmaps/cluster-info\n")
	}
	if oidc := f.Features.OIDC; oidc != (OIDC{}) {
		// YAML reads every escape that Go's quoting writes.
		prefix := func(text string) string { return strconv.Quote(when(text != noPrefix, text)) }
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
