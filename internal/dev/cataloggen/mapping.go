package main

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// flagOnly marks a flag whose text cannot stand in the file as it is.
const flagOnly = "-"

// fieldNames has the flags that are not simply their field's path in other letters.
var fieldNames = map[string]map[string]string{
	programs.Kubelet: {
		"anonymous-auth":                         "authentication.anonymous.enabled",
		"authentication-token-webhook":           "authentication.webhook.enabled",
		"authentication-token-webhook-cache-ttl": "authentication.webhook.cacheTTL",
		"client-ca-file":                         "authentication.x509.clientCAFile",
		"contention-profiling":                   "enableContentionProfiling",
		"event-qps":                              "eventRecordQPS",
		"experimental-kernel-memcg-notification": flagOnly,
		"image-gc-high-threshold":                "imageGCHighThresholdPercent",
		"image-gc-low-threshold":                 "imageGCLowThresholdPercent",
		"kube-api-content-type":                  "contentType",
		"manifest-url":                           "staticPodURL",
		"manifest-url-header":                    flagOnly,
		"minimum-image-ttl-duration":             "imageMinimumGCAge",
		"pod-manifest-path":                      "staticPodPath",
		"pod-max-pids":                           "podPidsLimit",
		"registry-qps":                           "registryPullQPS",
		"reserved-cpus":                          "reservedSystemCPUs",
		"reserved-memory":                        flagOnly,
		"rotate-server-certificates":             "serverTLSBootstrap",
	},
	programs.Proxy: {
		"conntrack-tcp-timeout-close-wait":  "conntrack.tcpCloseWaitTimeout",
		"conntrack-tcp-timeout-established": "conntrack.tcpEstablishedTimeout",
		"conntrack-udp-timeout-stream":      "conntrack.udpStreamTimeout",
		"hostname-override":                 flagOnly, // it differs from node to node, and is honoured beside a file
		"masquerade-all":                    "iptables.masqueradeAll",
		"pod-bridge-interface":              "detectLocal.bridgeInterface",
		"pod-interface-name-prefix":         "detectLocal.interfaceNamePrefix",
		"proxy-mode":                        "mode",
		"proxy-port-range":                  "portRange",
		"udp-timeout":                       "udpIdleTimeout",
	},
	programs.Scheduler: {
		"contention-profiling":            "enableContentionProfiling",
		"leader-elect":                    "leaderElection.leaderElect",
		"leader-elect-lease-duration":     "leaderElection.leaseDuration",
		"leader-elect-renew-deadline":     "leaderElection.renewDeadline",
		"leader-elect-resource-lock":      "leaderElection.resourceLock",
		"leader-elect-resource-name":      "leaderElection.resourceName",
		"leader-elect-resource-namespace": "leaderElection.resourceNamespace",
		"leader-elect-retry-period":       "leaderElection.retryPeriod",
	},
}

// sharedFieldNames holds for any component that has the field.
var sharedFieldNames = map[string]string{
	"experimental-logging-sanitization": "logging.sanitization",
	"kube-api-burst":                    "clientConnection.burst",
	"kube-api-content-type":             "clientConnection.contentType",
	"kube-api-qps":                      "clientConnection.qps",
	"kubeconfig":                        "clientConnection.kubeconfig",
	"log-flush-frequency":               "logging.flushFrequency",
	"log-json-info-buffer-size":         "logging.options.json.infoBufferSize",
	"log-json-split-stream":             "logging.options.json.splitStream",
	"log-text-info-buffer-size":         "logging.options.text.infoBufferSize",
	"log-text-split-stream":             "logging.options.text.splitStream",
	"profiling":                         "enableProfiling",
	"v":                                 "logging.verbosity",
}

// fieldOf returns the field that can carry a flag's value, if there is one.
func (c *config) fieldOf(component, flag, flagType string) string {
	if c == nil || fieldNames[component][flag] == flagOnly {
		return ""
	}
	for name, f := range c.fields {
		alike := strings.EqualFold(strings.ReplaceAll(name, ".", ""), strings.ReplaceAll(flag, "-", ""))
		if (alike || name == fieldNames[component][flag] || name == sharedFieldNames[flag]) && fits(flagType, f.shape) {
			return name
		}
	}
	return ""
}

var flagTypes = map[catalog.FieldType][]string{
	catalog.Bool:      {"bool"},
	catalog.Int:       {"int", "int32", "int64", "Level"},
	catalog.Float:     {"float32", "float"},
	catalog.String:    {"string", "ip", "ipport", "ProxyMode", "LocalMode", "port-range"},
	catalog.Duration:  {"duration"},
	catalog.Quantity:  {"quantity"},
	catalog.Strings:   {"strings"},
	catalog.StringMap: {"mapStringString"},
	catalog.BoolMap:   {"mapStringBool"},
	catalog.Objects:   {"[]api.Taint", "[]v1.Taint"},
}

func fits(flagType string, shape catalog.FieldType) bool {
	return slices.Contains(flagTypes[shape], flagType)
}
