// Package flags names the flags that several parts of the engine know, and says how their values are built.
package flags

import (
	"slices"
	"strings"
)

// The flags whose items merge with the defaults.
const (
	Gates          = "feature-gates"
	EnabledPlugins = "enable-admission-plugins"
	Controllers    = "controllers"
	EvictionHard   = "eviction-hard"
	Labels         = "node-labels"
	Taints         = "register-with-taints"
)

// Other flags that several packages name. Without Config, a component gets flags only.
const (
	AccountKeys     = "service-account-key-file"
	Authentication  = "authentication-config"
	Config          = "config"
	ConfigFolder    = "config-dir"
	DisabledPlugins = "disable-admission-plugins"
	EmulatedVersion = "emulated-version"
	Encryption      = "encryption-provider-config"
	Issuer          = "service-account-issuer"
	KeysURL         = "service-account-jwks-uri"
	MaxPods         = "max-pods"
	NodeMask        = "node-cidr-mask-size"
	NodeMaskIPv4    = "node-cidr-mask-size-ipv4"
	NodeMaskIPv6    = "node-cidr-mask-size-ipv6"
	RequiredClaim   = "oidc-required-claim"
	ServiceRanges   = "service-cluster-ip-range"
	SyncPeriod      = "attach-detach-reconcile-sync-period"
)

// Merges reports whether the user's items are added to the defaults.
func Merges(flag string) bool {
	switch flag {
	case Gates, EnabledPlugins, Controllers, EvictionHard, Labels, Taints:
		return true
	}
	return false
}

// PairSeparator stands between the key and the value of an item.
func PairSeparator(flag string) string {
	if flag == EvictionHard || flag == "eviction-soft" {
		return "<"
	}
	return "="
}

var pathSuffixes = []string{"file", "config", "-path", "-dir", "-certificate", "-certificate-authority", "-key"}

// TakesPath tells by its name whether a flag takes a file or folder.
func TakesPath(flag string) bool {
	return slices.ContainsFunc(pathSuffixes, func(suffix string) bool { return strings.HasSuffix(flag, suffix) })
}

// Taint is a node taint. Its parts are not checked.
type Taint struct{ Key, Value, Effect string }

// ParseTaint reads key=value:Effect or key:Effect.
func ParseTaint(text string) Taint {
	var t Taint
	t.Key, t.Effect, _ = strings.Cut(text, ":")
	t.Key, t.Value, _ = strings.Cut(t.Key, "=")
	return t
}

// IsEtcdMembership reports whether a flag of etcd's says who a member is, or where it and its peers are.
func IsEtcdMembership(flag string) bool {
	return slices.Contains([]string{
		"name", "initial-cluster", "initial-cluster-state", "initial-cluster-token", "initial-advertise-peer-urls",
		"advertise-client-urls", "listen-client-urls", "listen-peer-urls",
	}, flag)
}
