package defaults

import (
	"slices"
	"strings"
)

// The flags whose items merge with the defaults.
const (
	flagGates          = "feature-gates"
	flagEnabledPlugins = "enable-admission-plugins"
	flagControllers    = "controllers"
	flagEvictionHard   = "eviction-hard"
	flagLabels         = "node-labels"
	flagTaints         = "register-with-taints"
)

// Other flags that several packages name. Without flagConfig, a component gets flags only.
const (
	flagAccountKeys     = "service-account-key-file"
	flagAuthentication  = "authentication-config"
	flagConfig          = "config"
	flagDisabledPlugins = "disable-admission-plugins"
	flagEncryption      = "encryption-provider-config"
	flagIssuer          = "service-account-issuer"
	flagKeysURL         = "service-account-jwks-uri"
	flagMaxPods         = "max-pods"
	flagNodeMask        = "node-cidr-mask-size"
	flagNodeMaskIPv4    = "node-cidr-mask-size-ipv4"
	flagNodeMaskIPv6    = "node-cidr-mask-size-ipv6"
	flagServiceRanges   = "service-cluster-ip-range"
	flagSyncPeriod      = "attach-detach-reconcile-sync-period"
)

// isMergedList reports whether the user's items are added to the defaults.
func isMergedList(flag string) bool {
	switch flag {
	case flagGates, flagEnabledPlugins, flagControllers, flagEvictionHard, flagLabels, flagTaints:
		return true
	}
	return false
}

// pairSeparator stands between the key and the value of an item.
func pairSeparator(flag string) string {
	if flag == flagEvictionHard || flag == "eviction-soft" {
		return "<"
	}
	return "="
}

var pathSuffixes = []string{"file", "config", "-path", "-dir", "-certificate", "-certificate-authority", "-key"}

// takesPath tells by its name whether a flag takes a file or folder.
func takesPath(flag string) bool {
	return slices.ContainsFunc(pathSuffixes, func(suffix string) bool { return strings.HasSuffix(flag, suffix) })
}

// taint is a node taint. Its parts are not checked.
type taint struct{ key, value, effect string }

// parseTaint reads key=value:Effect or key:Effect.
func parseTaint(text string) taint {
	var t taint
	t.key, t.effect, _ = strings.Cut(text, ":")
	t.key, t.value, _ = strings.Cut(t.key, "=")
	return t
}
