package check

import (
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// kubeletForm is itemForm for the settings that only a kubelet has.
func kubeletForm(c *engine.Component, name string) (form valueForm, list bool) {
	switch name {
	case "podLogsDir":
		return valueForm{"an absolute path in ASCII, without .. or a slash at the end", func(folder string) bool {
			isASCII := !strings.ContainsFunc(folder, func(r rune) bool { return r > unicode.MaxASCII })
			return isASCII && path.IsAbs(folder) && folder == path.Clean(folder) || c.NodePool.OS == model.Windows
		}}, false
	case "tracing.endpoint":
		return valueForm{"a host and port without a scheme, like localhost:4317", isCollector}, false
	case "manifest-url-header":
		return valueForm{"pairs like name:value", func(item string) bool { return strings.Contains(item, ":") }}, true
	case "preloadedImagesVerificationAllowlist":
		return valueForm{"images without a tag, like example.com/app, or folders like example.com/team/*", func(item string) bool { return imagePattern().MatchString(item) }}, true
	case "defaultPodSysctls":
		return valueForm{"sysctls that each pod has for itself, like net.ipv4.tcp_syncookies=1", isPodSysctl}, true
	}
	return valueForm{}, false
}

// isCollector takes the addresses that gRPC can dial.
func isCollector(endpoint string) bool {
	if !strings.Contains(endpoint, "//") {
		endpoint = "dns://" + endpoint
	}
	address, err := url.Parse(endpoint)
	return err == nil && slices.Contains([]string{"dns", "unix", "unix-abstract"}, address.Scheme)
}

var (
	imagePattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^([^*\s]+/\*|([\w.-]+(:\d+)?/)?[a-z0-9][a-z0-9._/-]*)$`)
	})
	podSysctl = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^((net|fs[./]mqueue)([./][a-z0-9]([-_a-z0-9]*[a-z0-9])?)+|kernel[./](sem|(shm|msg)[a-z_]*|domainname))$`)
	})
)

func isPodSysctl(item string) bool {
	name, _, _ := strings.Cut(item, "=")
	return podSysctl().MatchString(name)
}

// firstEmptyCollector is the first minor whose gRPC takes an empty address.
const firstEmptyCollector = 31

// checkKubeletFields judges the fields whose shape the catalog cannot give.
func checkKubeletFields(r relations) {
	if s := r.Setting("staticPodURLHeader"); s != nil {
		headers, isMap := s.Structured.(model.Tree)
		if !isMap || slices.ContainsFunc(slices.Collect(maps.Values(headers)), func(values any) bool { _, isList := values.([]any); return !isList }) {
			r.Fail(model.CodeConfigShape, s.Input, "staticPodURLHeader takes a map of lists, not "+s.Value, "write it like {X-Name: [value]}")
		}
	}
	if s := r.Setting("tlsCurvePreferences"); s != nil && s.Structured != nil {
		if _, isList := s.Structured.([]any); !isList || !areCurves(strings.Trim(s.Value, "[]")) {
			r.Fail(model.CodeInvalidValue, s.Input, "tlsCurvePreferences cannot be "+s.Value, "give a list of "+curveForm)
		}
	}
	if s := r.Setting("tracing.endpoint"); s != nil && s.Value == "" && r.Version.Minor < firstEmptyCollector {
		r.Fail(model.CodeInvalidValue, s.Input, "tracing.endpoint cannot be empty", "give a host and port, or leave it out for localhost:4317")
	}
	const policy, allowlisted = "imagePullCredentialsVerificationPolicy", "NeverVerifyAllowlistedImages"
	if list := "preloadedImagesVerificationAllowlist"; r.on(list) && r.Spec.Field(list) != nil && r.Effective(policy) != allowlisted {
		r.refuse(model.CodeSettingNeeds, list+" needs "+policy+": "+allowlisted, "set that, or remove the list", list)
	}
	for _, options := range []string{"cpu-manager-policy-options", "topology-manager-policy-options"} {
		if r.on(options) {
			r.ck.leaveUnchecked(r.fieldOf(options), "the names in "+options+", which a kubelet reads only on a node")
		}
	}
	checkReservedMemory(r)
}

// memoryReservation is an amount of one kind of memory on one NUMA node.
type memoryReservation struct{ node, kind, amount string }

func checkReservedMemory(r relations) {
	const flag, field = "reserved-memory", "reservedMemory"
	var reservations []memoryReservation
	for _, node := range r.objects(field) {
		limits := node.object("limits")
		if limits == nil && node.has("limits") {
			r.refuse(model.CodeConfigShape, "reservedMemory[].limits takes a map, not "+node.text("limits"), "write it like {memory: 1Gi}", field)
		}
		for _, kind := range slices.Sorted(maps.Keys(limits)) {
			reservations = append(reservations, memoryReservation{fmt.Sprint(node.number("numaNode")), kind, limits.text(kind)})
		}
	}
	if s := r.Setting(flag); s != nil && s.Value != "" {
		reservations = nil // the flag takes the field's place
		given := s.Value
		if len(s.Repeats) > 0 {
			given = strings.Join(s.Repeats, ";")
		}
		for entry := range strings.SplitSeq(given, ";") {
			node, limits, _ := strings.Cut(entry, ":")
			for limit := range strings.SplitSeq(limits, ",") {
				kind, amount, _ := strings.Cut(limit, "=")
				reservations = append(reservations, memoryReservation{node, kind, amount})
			}
		}
	}
	for i, one := range reservations {
		switch {
		case !parses(strconv.Atoi)(one.node):
			r.refuse(model.CodeInvalidValue, fmt.Sprintf("%s cannot name the NUMA node %q", flag, one.node), "write it like 0:memory=1Gi", flag)
		case one.kind != "memory" && !strings.HasPrefix(one.kind, "hugepages-"):
			r.refuse(model.CodeInvalidValue, fmt.Sprintf("a NUMA node cannot set aside %q", one.kind), "use memory, or a size of huge pages like hugepages-2Mi", flag, field)
		case !isQuantity(one.amount) || engine.IsZero(catalog.Float, strings.TrimRight(one.amount, "kKMGTPEimnu")):
			r.refuse(model.CodeInvalidValue, fmt.Sprintf("the %s that a NUMA node sets aside cannot be %q", one.kind, one.amount), "give a quantity above zero, like 1Gi", flag, field)
		case slices.ContainsFunc(reservations[:i], func(other memoryReservation) bool { return other.node == one.node && other.kind == one.kind }):
			r.refuse(model.CodeSettingsConflict, fmt.Sprintf("NUMA node %s sets %s aside twice", one.node, one.kind), "give it once", flag, field)
		}
	}
}
