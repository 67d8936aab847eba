package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/check/forms"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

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
		if _, isList := s.Structured.([]any); !isList || !forms.AreCurves(strings.Trim(s.Value, "[]")) {
			r.Fail(model.CodeInvalidValue, s.Input, "tlsCurvePreferences cannot be "+s.Value, "give a list of "+forms.Curves)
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
		case !forms.IsWhole(one.node):
			r.refuse(model.CodeInvalidValue, fmt.Sprintf("%s cannot name the NUMA node %q", flag, one.node), "write it like 0:memory=1Gi", flag)
		case one.kind != "memory" && !strings.HasPrefix(one.kind, "hugepages-"):
			r.refuse(model.CodeInvalidValue, fmt.Sprintf("a NUMA node cannot set aside %q", one.kind), "use memory, or a size of huge pages like hugepages-2Mi", flag, field)
		case !forms.IsQuantity(one.amount) || engine.IsZero(catalog.Float, strings.TrimRight(one.amount, "kKMGTPEimnu")):
			r.refuse(model.CodeInvalidValue, fmt.Sprintf("the %s that a NUMA node sets aside cannot be %q", one.kind, one.amount), "give a quantity above zero, like 1Gi", flag, field)
		case slices.ContainsFunc(reservations[:i], func(other memoryReservation) bool { return other.node == one.node && other.kind == one.kind }):
			r.refuse(model.CodeSettingsConflict, fmt.Sprintf("NUMA node %s sets %s aside twice", one.node, one.kind), "give it once", flag, field)
		}
	}
}
