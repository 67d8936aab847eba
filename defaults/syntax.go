package defaults

import (
	"net/url"
	"regexp"
)

// maxDNSName is the most characters that a DNS name has.
const maxDNSName = 253

var (
	namePattern    = regexp.MustCompile(`^[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$`)
	dnsNamePattern = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
)

// isName takes letters, digits, dots, hyphens and underscores, with a letter or digit at each end.
func isName(text string) bool { return namePattern.MatchString(text) }

// isDNSName takes lower case only.
func isDNSName(name string) bool { return len(name) <= maxDNSName && dnsNamePattern.MatchString(name) }

// isHTTPS takes an https URL with a host.
func isHTTPS(text string) bool {
	address, err := url.Parse(text)
	return err == nil && address.Scheme == "https" && address.Host != ""
}

// isIssuerURL takes what the API server takes as an OIDC issuer.
func isIssuerURL(text string) bool {
	issuer, _ := url.Parse(text)
	return isHTTPS(text) && issuer.User == nil && issuer.RawQuery == "" && issuer.Fragment == ""
}
