package forms

import (
	"net"
	"net/netip"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
)

// HasEtcdGates is true from etcd 3.6, which also dropped the version 2 API and gave most experimental flags their final names.
func HasEtcdGates(spec *catalog.Component) bool { return spec.Flag(flags.Gates) != nil }

func etcdChoices(name string, spec *catalog.Component) string {
	switch name {
	case "auto-compaction-mode":
		return "periodic revision"
	case "cipher-suites":
		return cipherSuites
	case "discovery-fallback":
		return "exit" + phrase.When(!HasEtcdGates(spec), " proxy")
	case "initial-cluster-state":
		return "new existing"
	case "log-format":
		return "json console"
	case "log-level":
		return "debug info warn error dpanic panic fatal DEBUG INFO WARN ERROR DPANIC PANIC FATAL"
	case "logger":
		return "zap" + phrase.When(spec.Flag("debug") != nil, " capnslog")
	case "proxy":
		return "off on readonly"
	case "tls-min-version", "tls-max-version":
		return "TLS1.2 TLS1.3"
	case "v2-deprecation":
		return "write-only write-only-drop-data gone " + phrase.When(!HasEtcdGates(spec), "not-yet") + phrase.When(HasEtcdGates(spec), "write-only-skip-check")
	}
	return ""
}

// etcdTakesEmpty reports whether etcd reads an empty value for one of its choices as the default.
func etcdTakesEmpty(name string, spec *catalog.Component) bool {
	return slices.Contains([]string{"cipher-suites", "log-format", "log-level", "tls-min-version", "tls-max-version"}, name) ||
		name == "auto-compaction-mode" && !HasEtcdGates(spec)
}

func etcdForm(name string) (form valueForm, list bool) {
	switch name {
	case "listen-client-urls", "listen-client-http-urls", "listen-peer-urls", "listen-metrics-urls":
		return valueForm{"URLs with an IP address and a port, like https://127.0.0.1:2379", isListenURL}, true
	case "advertise-client-urls", "initial-advertise-peer-urls":
		return valueForm{"URLs with a port and no path, like https://10.0.0.5:2379", isEtcdURL}, true
	case "cors":
		return valueForm{"*, or URLs with a port and no path", func(item string) bool { return item == "*" || isEtcdURL(item) }}, true
	case "auto-compaction-retention":
		return valueForm{"a whole number of hours or revisions, or a duration like 30m", func(text string) bool {
			count, err := strconv.Atoi(text)
			return err == nil && count >= 0 || parses(time.ParseDuration)(text)
		}}, false
	case "auth-token":
		return valueForm{"simple, or jwt with its keys, like jwt,pub-key=FILE,priv-key=FILE,sign-method=RS256", func(text string) bool {
			return strings.HasPrefix(text+",", "simple,") || strings.HasPrefix(text, "jwt,") && strings.Contains(text, "sign-method=")
		}}, false
	}
	return valueForm{}, false
}

func isEtcdURL(text string) bool {
	address, err := url.Parse(text)
	if err != nil || strings.HasPrefix(address.Scheme, "unix") {
		return err == nil
	}
	_, _, err = net.SplitHostPort(address.Host)
	return err == nil && address.Path == "" && (address.Scheme == "http" || address.Scheme == "https")
}

func isListenURL(text string) bool {
	if !isEtcdURL(text) {
		return false
	}
	address, _ := url.Parse(text)
	return strings.HasPrefix(address.Scheme, "unix") || address.Hostname() == "localhost" || parses(netip.ParseAddr)(address.Hostname())
}
