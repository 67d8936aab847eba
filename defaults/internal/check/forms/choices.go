package forms

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// choices gives the words that a setting takes, or none if it takes any. A list takes them item by item.
func choices(c *engine.Component, name string) []string {
	minor := c.Version.Minor
	if c.Name == model.EtcdComponent {
		return strings.Fields(etcdChoices(name, c.Spec))
	}
	var words string
	switch name {
	case "tls-cipher-suites":
		words = cipherSuites
	case "tls-min-version":
		words = "VersionTLS10 VersionTLS11 VersionTLS12 VersionTLS13"
	case "logging-format":
		words = "text json"
	case "kube-api-content-type":
		words = "application/vnd.kubernetes.protobuf application/json" + phrase.When(minor >= 32, " application/cbor")
	case "leader-elect-resource-lock":
		words = "leases" + phrase.When(minor < 28, " endpointsleases configmapsleases") + phrase.When(minor < 24, " endpoints configmaps")
	case "show-hidden-metrics-for-version", "showHiddenMetricsForVersion":
		words = "1." + strconv.Itoa(minor-1)
	case "cloud-provider":
		words = phrase.When(minor >= 27, "external"+phrase.When(c.Version.HasInTreeClouds(), " gce")+phrase.When(minor < 30, " azure vsphere"))
	case "cidr-allocator-type":
		words = "RangeAllocator" + phrase.When(c.Version.HasInTreeClouds(), " CloudAllocator IPAMFromCluster IPAMFromCloud")
	case "proxy-mode":
		words = "iptables ipvs" + phrase.When(minor >= 29, " nftables") + phrase.When(minor < 26, " userspace")
	case "detect-local-mode":
		words = "ClusterCIDR NodeCIDR" + phrase.When(minor >= 24, " BridgeInterface InterfaceNamePrefix")
	default:
		words = cmp.Or(phrase.When(c.Name == model.APIServer, apiServerChoices(name, minor)), phrase.When(c.Name == model.Kubelet, kubeletChoices(name, minor)))
	}
	return strings.Fields(words)
}

// Choices is choices, for a component of a finished plan.
func Choices(c *model.Component, name string) []string {
	return choices(&engine.Component{Component: *c, Spec: catalog.For(string(c.Name), c.Version.Minor)}, name)
}

func apiServerChoices(name string, minor int) string {
	switch name {
	case "authorization-mode":
		return "Node RBAC Webhook ABAC AlwaysAllow AlwaysDeny"
	case "audit-log-format":
		return "json legacy"
	case "audit-log-mode", "audit-webhook-mode":
		return "batch blocking blocking-strict"
	case "audit-log-version", "audit-webhook-version":
		return "audit.k8s.io/v1" + phrase.When(minor < 24, " audit.k8s.io/v1beta1 audit.k8s.io/v1alpha1")
	case "authentication-token-webhook-version", "authorization-webhook-version":
		return "v1 v1beta1"
	case "endpoint-reconciler-type":
		return "lease master-count none"
	case "kubelet-preferred-address-types":
		return "InternalIP ExternalIP Hostname InternalDNS ExternalDNS"
	case "oidc-signing-algs":
		return "RS256 RS384 RS512 ES256 ES384 ES512 PS256 PS384 PS512"
	case "storage-backend":
		return "etcd3"
	case "storage-media-type":
		return "application/vnd.kubernetes.protobuf application/json application/yaml"
	}
	return ""
}

func kubeletChoices(name string, minor int) string {
	switch name {
	case "authorization-mode":
		return "Webhook AlwaysAllow"
	case "cgroup-driver":
		return "systemd cgroupfs"
	case "container-runtime":
		return "remote" + phrase.When(minor < 24, " docker")
	case "cpu-manager-policy":
		return "none static"
	case "enforce-node-allocatable":
		return "pods none system-reserved kube-reserved" + phrase.When(minor >= 32, " system-reserved-compressible kube-reserved-compressible")
	case "hairpin-mode":
		return "promiscuous-bridge hairpin-veth none"
	case "memory-manager-policy":
		return "None Static" + phrase.When(minor >= 32, " BestEffort")
	case "topology-manager-policy":
		return "none best-effort restricted single-numa-node"
	case "topology-manager-scope":
		return "container pod"
	case "configMapAndSecretChangeDetectionStrategy":
		return "Watch Cache Get"
	case "imagePullCredentialsVerificationPolicy":
		return "NeverVerify NeverVerifyPreloadedImages NeverVerifyAllowlistedImages AlwaysVerify"
	case "memoryReservationPolicy":
		return "None TieredReservation"
	case "memorySwap.swapBehavior":
		return "LimitedSwap" + phrase.When(minor >= 30, " NoSwap") + phrase.When(minor < 30, " UnlimitedSwap")
	}
	return ""
}

// IsCipher reports whether the programs know a TLS cipher suite.
func IsCipher(name string) bool { return slices.Contains(strings.Fields(cipherSuites), name) }

const cipherSuites = `TLS_AES_128_GCM_SHA256 TLS_AES_256_GCM_SHA384 TLS_CHACHA20_POLY1305_SHA256
TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384 TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256 TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384
TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305 TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256
TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA TLS_ECDHE_ECDSA_WITH_RC4_128_SHA
TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256 TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA TLS_ECDHE_RSA_WITH_RC4_128_SHA TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA
TLS_RSA_WITH_AES_128_CBC_SHA TLS_RSA_WITH_AES_128_CBC_SHA256 TLS_RSA_WITH_AES_128_GCM_SHA256 TLS_RSA_WITH_AES_256_CBC_SHA TLS_RSA_WITH_AES_256_GCM_SHA384
TLS_RSA_WITH_RC4_128_SHA TLS_RSA_WITH_3DES_EDE_CBC_SHA`

// emptyChoices are the settings with choices for which an empty value means "none" or "the default".
var emptyChoices = []string{
	"cidr-allocator-type", "cloud-provider", "detect-local-mode", "endpoint-reconciler-type", "enforce-node-allocatable",
	"imagePullCredentialsVerificationPolicy", "kube-api-content-type", "memorySwap.swapBehavior", "oidc-signing-algs", "proxy-mode",
	"show-hidden-metrics-for-version", "showHiddenMetricsForVersion", "storage-backend", "storage-media-type", "tls-cipher-suites", "tls-min-version",
}

func checkChoices(c *engine.Component, s *model.Setting) {
	name := s.Name()
	words := choices(c, name)
	if len(words) == 0 || s.Value == "" && (slices.Contains(emptyChoices, name) || c.Name == model.EtcdComponent && etcdTakesEmpty(name, c.Spec)) {
		return
	}
	items := []string{s.Value}
	if flag := c.Spec.Flag(s.Flag); flag != nil && (flag.Type == "strings" || flag.Name == "cipher-suites") {
		// The programs keep the spaces of a flag's list. A file's items are written without them.
		if items = strings.Split(s.Value, ","); s.Via == model.ViaFile {
			items = catalog.Items(s.Value)
		}
	}
	for _, item := range items {
		if slices.Contains(words, item) {
			continue
		}
		c.Add(model.Diagnostic{
			Severity: model.Error, Code: model.CodeInvalidChoice, Field: s.Input, Suggestion: phrase.When(len(items) == 1, catalog.Nearest(item, words)),
			Message: fmt.Sprintf("%s of %s %s cannot be %q", name, c.Name, cmp.Or(phrase.When(c.Name == model.EtcdComponent, c.Spec.Release()), "1."+strconv.Itoa(c.Version.Minor)), item),
			Fix:     ChooseAmong(item, words),
		})
	}
}

// ChooseAmong is the fix for a word that is none of the given ones.
func ChooseAmong(word string, words []string) string {
	const fewWords = 10
	if near := catalog.Nearest(word, words); near != "" && len(words) > fewWords {
		return "did you mean " + near + "?"
	}
	return "use " + phrase.When(len(words) > 1, "one of ") + strings.Join(words, ", ")
}
