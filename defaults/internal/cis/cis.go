// Package cis judges a plan by the CIS benchmark's controls on flags.
package cis

import (
	"net"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/rules"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// A requirement is what a control asks of a flag's effective value.
type requirement struct {
	text  string
	judge func(value string, c *model.Component) model.ControlStatus
}

// cisControls follow kube-bench's checks for benchmark 1.12. Unlike those, they judge effective values.
var cisControls = []struct {
	id        string
	component model.ComponentName
	flag      string
	requirement
}{
	{"1.2.1", model.APIServer, "anonymous-auth", requirement{"false, or limited to probes and joins", judgeAnonymous}},
	{"1.2.2", model.APIServer, "token-auth-file", equals("")},
	{"1.2.3", model.APIServer, flags.EnabledPlugins, includes("DenyServiceExternalIPs")},
	{"1.2.4", model.APIServer, "kubelet-client-certificate", givenWith("kubelet-client-key")},
	{"1.2.5", model.APIServer, "kubelet-certificate-authority", given},
	{"1.2.6", model.APIServer, "authorization-mode", unlessAuthorizedByFile(excludes("AlwaysAllow"))},
	{"1.2.7", model.APIServer, "authorization-mode", unlessAuthorizedByFile(includes("Node"))},
	{"1.2.8", model.APIServer, "authorization-mode", unlessAuthorizedByFile(includes("RBAC"))},
	{"1.2.9", model.APIServer, flags.EnabledPlugins, includes("EventRateLimit")},
	{"1.2.10", model.APIServer, flags.EnabledPlugins, excludes("AlwaysAdmit")},
	{"1.2.11", model.APIServer, flags.EnabledPlugins, includes("AlwaysPullImages")},
	{"1.2.12", model.APIServer, flags.DisabledPlugins, excludes("ServiceAccount")},
	{"1.2.13", model.APIServer, flags.DisabledPlugins, excludes("NamespaceLifecycle")},
	{"1.2.14", model.APIServer, flags.EnabledPlugins, includes("NodeRestriction")},
	{"1.2.15", model.APIServer, "profiling", switched(false)},
	{"1.2.16", model.APIServer, "audit-log-path", given},
	{"1.2.17", model.APIServer, "audit-log-maxage", atLeast(30)},
	{"1.2.18", model.APIServer, "audit-log-maxbackup", atLeast(10)},
	{"1.2.19", model.APIServer, "audit-log-maxsize", atLeast(100)},
	{"1.2.20", model.APIServer, "request-timeout", requirement{"suited to your clients", func(string, *model.Component) model.ControlStatus { return model.Manual }}},
	{"1.2.21", model.APIServer, "service-account-lookup", switched(true)},
	{"1.2.22", model.APIServer, "service-account-key-file", given},
	{"1.2.23", model.APIServer, "etcd-certfile", givenWith("etcd-keyfile")},
	{"1.2.24", model.APIServer, "tls-cert-file", givenWith("tls-private-key-file")},
	{"1.2.25", model.APIServer, "client-ca-file", given},
	{"1.2.26", model.APIServer, "etcd-cafile", given},
	{"1.2.27", model.APIServer, "encryption-provider-config", given},
	{"1.2.28", model.APIServer, "encryption-provider-config", requirement{"a file whose provider is aescbc, kms or secretbox", judgeEncryption}},
	{"1.2.29", model.APIServer, "tls-cipher-suites", ciphersAmong(
		"TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256", "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
		"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384", "TLS_CHACHA20_POLY1305_SHA256")},
	{"1.2.30", model.APIServer, "service-account-extend-token-expiration", switched(false)},
	{"3.2.1", model.APIServer, "audit-policy-file", given},

	{"1.3.1", model.ControllerManager, "terminated-pod-gc-threshold", requirement{"chosen for this cluster", func(_ string, c *model.Component) model.ControlStatus {
		return statusOf(c.Setting("terminated-pod-gc-threshold") != nil)
	}}},
	{"1.3.2", model.ControllerManager, "profiling", switched(false)},
	{"1.3.3", model.ControllerManager, "use-service-account-credentials", switched(true)},
	{"1.3.4", model.ControllerManager, "service-account-private-key-file", given},
	{"1.3.5", model.ControllerManager, "root-ca-file", given},
	{"1.3.6", model.ControllerManager, flags.Gates, excludes("RotateKubeletServerCertificate=false")},
	{"1.3.7", model.ControllerManager, "bind-address", loopback},

	{"1.4.1", model.Scheduler, "profiling", switched(false)},
	{"1.4.2", model.Scheduler, "bind-address", loopback},

	{"4.2.1", model.Kubelet, "anonymous-auth", switched(false)},
	{"4.2.2", model.Kubelet, "authorization-mode", equals("Webhook")},
	{"4.2.3", model.Kubelet, "client-ca-file", given},
	{"4.2.4", model.Kubelet, "read-only-port", holds("0", func(value string) bool { return value == "0" || value == "" })},
	{"4.2.5", model.Kubelet, "streaming-connection-idle-timeout", holds("not 0", func(value string) bool {
		timeout, err := time.ParseDuration(value)
		return err != nil || timeout != 0
	})},
	{"4.2.6", model.Kubelet, "make-iptables-util-chains", switched(true)},
	{"4.2.7", model.Kubelet, "hostname-override", equals("")},
	{"4.2.8", model.Kubelet, "event-qps", atLeast(0)},
	{"4.2.9", model.Kubelet, "tls-cert-file", requirement{"set with its key, or issued by the cluster", judgeKubeletCertificate}},
	{"4.2.10", model.Kubelet, "rotate-certificates", switched(true)},
	{"4.2.11", model.Kubelet, flags.Gates, excludes("RotateKubeletServerCertificate=false")},
	{"4.2.12", model.Kubelet, "tls-cipher-suites", ciphersAmong()},
	{"4.2.13", model.Kubelet, "pod-max-pids", atLeast(1)},
	{"4.2.14", model.Kubelet, "seccomp-default", switched(true)},

	{"4.3.1", model.Proxy, "metrics-bind-address", loopback},
}

// Controls judges each component of a plan by the CIS benchmark's controls on flags.
// Flags are a small part of that benchmark, so the result never shows compliance.
func Controls(plan *model.Plan) []model.Control {
	var controls []model.Control
	for i := range plan.Components {
		c := &plan.Components[i]
		for _, control := range cisControls {
			if control.component != c.Name {
				continue
			}
			value := c.Effective(control.flag)
			found := "it is " + value
			if value == "" {
				found = "it is unset"
			}
			controls = append(controls, model.Control{
				ID: control.id, Component: c.Name, Pool: c.Pool, Flag: control.flag,
				Status: control.judge(value, c), Detail: "should be " + control.text + "; " + found,
			})
		}
	}
	return controls
}

func statusOf(met bool) model.ControlStatus {
	if met {
		return model.Met
	}
	return model.Unmet
}

func holds(text string, test func(value string) bool) requirement {
	return requirement{text, func(value string, _ *model.Component) model.ControlStatus { return statusOf(test(value)) }}
}

var (
	given    = holds("set", func(value string) bool { return value != "" })
	loopback = holds("a loopback address", func(value string) bool {
		if host, _, err := net.SplitHostPort(value); err == nil {
			value = host
		}
		return net.ParseIP(value).IsLoopback()
	})
)

func equals(wanted string) requirement {
	return holds(wanted+phrase.When(wanted == "", "unset"), func(value string) bool { return value == wanted })
}

func switched(wanted bool) requirement {
	return holds(strconv.FormatBool(wanted), func(value string) bool {
		on, _ := strconv.ParseBool(value)
		return on == wanted
	})
}

func atLeast(least int) requirement {
	return holds("at least "+strconv.Itoa(least), func(value string) bool {
		number, err := strconv.Atoi(value)
		return err == nil && number >= least
	})
}

func includes(item string) requirement {
	return holds("a list with "+item, func(value string) bool { return slices.Contains(catalog.Items(value), item) })
}

func excludes(item string) requirement {
	return holds("without "+item, func(value string) bool { return !slices.Contains(catalog.Items(value), item) })
}

func ciphersAmong(besidesStrong ...string) requirement {
	return holds("a list of strong ciphers only", func(value string) bool {
		return value != "" && !slices.ContainsFunc(catalog.Items(value), func(cipher string) bool {
			return !slices.Contains(rules.StrongCiphers, cipher) && !slices.Contains(besidesStrong, cipher)
		})
	})
}

func givenWith(other string) requirement {
	return requirement{"set, with " + other, func(value string, c *model.Component) model.ControlStatus {
		return statusOf(value != "" && c.Effective(other) != "")
	}}
}

func unlessAuthorizedByFile(inner requirement) requirement {
	return requirement{inner.text, func(value string, c *model.Component) model.ControlStatus {
		if c.Effective("authorization-config") != "" {
			return model.Manual
		}
		// With neither, the API server allows everything.
		return inner.judge(value+phrase.When(value == "", "AlwaysAllow"), c)
	}}
}

func judgeAnonymous(value string, c *model.Component) model.ControlStatus {
	file := c.Setting(flags.Authentication)
	switch {
	case strings.EqualFold(value, "false") || file != nil && file.Source == model.FromFeature:
		return model.Met
	case file != nil:
		return model.Manual
	}
	return model.Unmet
}

// judgeEncryption cannot see the file, which the user makes on the node.
func judgeEncryption(value string, _ *model.Component) model.ControlStatus {
	if value == "" {
		return model.Unmet
	}
	return model.Manual
}

func judgeKubeletCertificate(value string, c *model.Component) model.ControlStatus {
	return statusOf(value != "" && c.Effective("tls-private-key-file") != "" || c.Effective("rotate-server-certificates") == "true")
}
