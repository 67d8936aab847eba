//go:build conformance

package edges

import (
	"cmp"
	"crypto/tls"
	"fmt"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// A subject is a flag, or a field without one, that takes a number, a duration or one of a few words.
type subject struct {
	name    string
	isField bool
	// kind is the catalog's type, or word.
	kind string
}

const word = "word"

// An edge is one value for one subject.
type edge struct {
	subject
	value string
}

func (e edge) String() string { return e.name + "=" + e.value }

// words are those of every version, and some that only look right. They are kept apart from the engine's on purpose.
var words = map[string]string{
	"audit-log-format":                     "json legacy text",
	"audit-log-mode":                       "batch blocking blocking-strict",
	"audit-log-version":                    "audit.k8s.io/v1 audit.k8s.io/v1beta1",
	"audit-webhook-mode":                   "batch blocking blocking-strict",
	"audit-webhook-version":                "audit.k8s.io/v1 audit.k8s.io/v1beta1",
	"authentication-token-webhook-version": "v1 v1beta1",
	"authorization-mode":                   "Node RBAC Webhook ABAC AlwaysAllow AlwaysDeny",
	"authorization-webhook-version":        "v1 v1beta1",
	"cgroup-driver":                        "systemd cgroupfs",
	"cidr-allocator-type":                  "RangeAllocator",
	"cloud-provider":                       "external",
	"cpu-manager-policy":                   "none static",
	"detect-local-mode":                    "ClusterCIDR NodeCIDR BridgeInterface InterfaceNamePrefix",
	"emulated-version":                     "1.30 1.31 1.32 1.33 1.34 1.35 1.36 1.37 1.38 kube=1.34 v1.34",
	"endpoint-reconciler-type":             "lease master-count none",
	"enforce-node-allocatable":             "pods none system-reserved kube-reserved-compressible",
	"hairpin-mode":                         "promiscuous-bridge hairpin-veth none",
	"kube-api-content-type":                "application/json application/vnd.kubernetes.protobuf application/cbor",
	"kubelet-preferred-address-types":      "InternalIP ExternalIP Hostname InternalDNS ExternalDNS",
	"leader-elect-resource-lock":           "leases endpoints endpointsleases configmapsleases",
	"logging-format":                       "text json",
	"memory-manager-policy":                "None Static",
	"min-compatibility-version":            "1.31 1.32 1.33 1.34 1.35 1.36 1.37 1.38",
	"oidc-signing-algs":                    "RS256,RS384,RS512,ES256,ES384,ES512,PS256,PS384,PS512 HS256",
	"proxy-mode":                           "iptables ipvs nftables userspace kernelspace",
	"storage-backend":                      "etcd3 etcd2",
	"storage-media-type":                   "application/json application/yaml application/vnd.kubernetes.protobuf",
	"tls-cipher-suites":                    allCipherSuites(),
	"tls-min-version":                      "VersionTLS10 VersionTLS11 VersionTLS12 VersionTLS13",
	"topology-manager-policy":              "none best-effort restricted single-numa-node",
	"topology-manager-scope":               "container pod",

	"configMapAndSecretChangeDetectionStrategy": "Watch Cache Get",
	"imagePullCredentialsVerificationPolicy":    "NeverVerify NeverVerifyPreloadedImages NeverVerifyAllowlistedImages AlwaysVerify",
	"memoryReservationPolicy":                   "None TieredReservation",
	"memorySwap.swapBehavior":                   "NoSwap LimitedSwap UnlimitedSwap",
}

func allCipherSuites() string {
	var names []string
	for _, suite := range append(tls.CipherSuites(), tls.InsecureCipherSuites()...) {
		names = append(names, suite.Name)
	}
	return strings.Join(names, ",")
}

var numberKinds = []string{"int", "int32", "int64", "uint", "uint32", "Level", "float", "float32", "duration"}

func subjectsOf(spec *catalog.Component) []subject {
	var all []subject
	add := func(s subject) {
		if words[s.name] != "" || s.name == hiddenMetrics {
			s.kind = word
		}
		if s.kind == word || slices.Contains(numberKinds, s.kind) {
			all = append(all, s)
		}
	}
	for _, flag := range spec.Flags {
		add(subject{name: flag.Name, kind: flag.Type})
	}
	for _, field := range spec.Fields {
		if field.Flag == "" {
			add(subject{name: field.Path, isField: true, kind: cmp.Or(field.Width, string(field.Type))})
		}
	}
	return all
}

const hiddenMetrics = "show-hidden-metrics-for-version"

// reach bounds the search for edges, in steps: larger buffers and worker counts would only test the machine's memory.
const reach = 1_000_000

// spell writes a number of steps: ones for whole numbers, thousandths for fractions and milliseconds for durations.
func (s subject) spell(steps int) string {
	switch s.kind {
	case "duration":
		return (time.Duration(steps) * time.Millisecond).String()
	case "float", "float32":
		return strconv.FormatFloat(float64(steps)/1000, 'f', -1, 64)
	}
	return strconv.Itoa(steps)
}

// values gives those at which kubewiz's answer changes, on both sides, and those that programs often treat apart.
func (s subject) values(minor int, accepts func(value string) bool) []string {
	if s.kind == word {
		given := strings.Fields(words[s.name])
		if s.name == hiddenMetrics {
			given = []string{fmt.Sprint("1.", minor-1), fmt.Sprint("1.", minor)}
		}
		return append(given, "", "nonsense")
	}
	marks := []int{-reach, -1, 0, 1, 10, 100, 1000, 10_000, 100_000, reach}
	if s.kind == "duration" {
		const century = 100 * 365 * 24 * int(time.Hour/time.Millisecond)
		marks = append(marks, century, 2*century)
	}
	answers := make([]bool, len(marks))
	for i, mark := range marks {
		answers[i] = accepts(s.spell(mark))
	}
	chosen := []int{-1, 0, 1}
	for _, end := range []int{0, len(marks) - 1} {
		if answers[end] {
			chosen = append(chosen, marks[end])
		}
	}
	for i := range len(marks) - 1 {
		if from := marks[i]; answers[i] != answers[i+1] {
			change := from + sort.Search(marks[i+1]-from, func(n int) bool { return accepts(s.spell(from+n)) != answers[i] })
			chosen = append(chosen, change-1, change)
		}
	}
	slices.Sort(chosen)
	var values []string
	for _, steps := range slices.Compact(chosen) {
		values = append(values, s.spell(steps))
	}
	return values
}

// oddSpellings are tried on one subject of each kind, as all of a kind share a parser.
var oddSpellings = []string{"", "1.5", "1e1", "0x10", "010", "1_0", "+5", "5s", "1d", "2147483648"}
