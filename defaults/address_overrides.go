package defaults

import (
	"fmt"
	"maps"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// addressOverride is a component's setting that says what a field of cidrs says.
type addressOverride struct {
	path   string
	values []string
}

// origins holds, for each field of cidrs, the paths in the profile that give its value.
type origins map[string][]string

// foldAddressOverrides moves what the overrides say about addresses into f.CIDRs, so that every component follows it.
func foldAddressOverrides(f *facts) origins {
	from, components := origins{}, &f.Components
	if !f.provides(svcPodRanges) {
		f.CIDRs.Pods = from.fold(f, fieldPods, f.CIDRs.Pods, slices.Concat(
			findOverrides(components, ControllerManager, "cluster-cidr", ""),
			findOverrides(components, CloudControllerManager, "cluster-cidr", ""),
			findOverrides(components, Proxy, "cluster-cidr", "clusterCIDR")))
	}
	f.CIDRs.Services = from.fold(f, fieldServices, f.CIDRs.Services, slices.Concat(
		findOverrides(components, APIServer, flagServiceRanges, ""),
		findOverrides(components, ControllerManager, flagServiceRanges, "")))

	// Further DNS addresses are fallbacks, which stay the kubelet's affair.
	servers := findOverrides(components, Kubelet, "cluster-dns", "clusterDNS")
	for i := range servers {
		servers[i].values = servers[i].values[:1]
	}
	f.CIDRs.ClusterDNS = firstOr(from.fold(f, fieldClusterDNS, distinct([]string{f.CIDRs.ClusterDNS}), servers))

	from.foldMasks(f)
	return from
}

// findOverrides lists a component's overrides of a flag, or of the config field that stands for it.
// It takes the spaces out of a flag's list, since the programs would not.
func findOverrides(components *Components, name ComponentName, flag, field string) []addressOverride {
	var found []addressOverride
	overrides := components.Of(name)
	for _, key := range slices.Sorted(maps.Keys(overrides.Flags)) {
		if catalog.FlagName(key) != flag {
			continue
		}
		if values := catalog.Items(overrides.Flags[key]...); len(values) > 0 {
			overrides.Flags[key] = FlagValue{strings.Join(values, ",")}
			found = append(found, addressOverride{ComponentPath(name) + ".flags[" + strings.TrimLeft(key, "-") + "]", values})
		}
	}
	if value := overrides.Config[field]; field != "" && value != nil {
		values := catalog.Items(depict(value))
		if list, isList := value.([]any); isList {
			values = mapItems(list, depict)
		}
		if len(values) > 0 {
			found = append(found, addressOverride{ComponentPath(name) + ".config[" + field + "]", values})
		}
	}
	return found
}

// fold returns the value of a field: its own, or else the first override's. Any override that differs is an error.
func (from origins) fold(f *facts, field string, values []string, overrides []addressOverride) []string {
	if len(values) > 0 {
		from[field] = []string{field}
	}
	for _, override := range overrides {
		if len(values) == 0 {
			values = override.values
		}
		if slices.EqualFunc(values, override.values, sameAddress) {
			from[field] = append(from[field], override.path)
			continue
		}
		agreed := strings.Join(values, ",")
		f.add(Diagnostic{
			Severity: Error, Code: codeAddressConflict, Field: override.path, Suggestion: agreed,
			Message: fmt.Sprintf("%.100q disagrees with %.100q in %s", strings.Join(override.values, ","), agreed, from[field][0]),
			Fix:     "say it once, in " + field + ", and every component gets it",
		})
	}
	return values
}

// sameAddress sees through the several spellings of an IPv6 address or range.
func sameAddress(a, b string) bool {
	spelling := func(text string) string {
		text, length, _ := strings.Cut(strings.TrimSpace(text), "/")
		if address, err := netip.ParseAddr(text); err == nil {
			text = address.String()
		}
		return text + "/" + length
	}
	return spelling(a) == spelling(b)
}

// foldMasks also removes the flags, since a rule spells them as the version and target need.
func (from origins) foldMasks(f *facts) {
	byFamily := map[IPFamily][]addressOverride{}
	for _, flag := range []struct {
		name   string
		family IPFamily
	}{{flagNodeMaskIPv4, IPv4}, {flagNodeMaskIPv6, IPv6}, {flagNodeMask, f.Networking.IPFamily}} {
		for _, override := range findOverrides(&f.Components, ControllerManager, flag.name, "") {
			if text, sound := readMaskOverride(f, override, flag.name, flag.family); sound {
				byFamily[flag.family] = append(byFamily[flag.family], addressOverride{override.path, []string{text}})
			}
		}
		// Without a pod range of kubewiz's planning, no rule would write the flag.
		if !f.provides(svcPodRanges) {
			f.Components.ControllerManager.RemoveFlag(flag.name)
		}
	}
	for _, family := range []IPFamily{IPv4, IPv6} {
		var own []string
		field, mask := maskOf(&f.CIDRs, family)
		if *mask != nil {
			own = []string{strconv.Itoa(**mask)}
		}
		if value, err := strconv.Atoi(firstOr(from.fold(f, field, own, byFamily[family]))); err == nil {
			*mask = &value
		}
	}
}

func readMaskOverride(f *facts, override addressOverride, flag string, family IPFamily) (text string, sound bool) {
	cluster := f.Networking.IPFamily
	field, _ := maskOf(&f.CIDRs, family)
	mask, err := strconv.Atoi(strings.Join(override.values, ","))
	switch {
	case f.provides(svcPodRanges):
		return "", false
	case err != nil:
		f.fail(codeNodeMask, override.path, fmt.Sprintf("%.50q is not a prefix length", strings.Join(override.values, ",")), "give a number without a slash, such as 24")
	case family == DualStack:
		f.fail(codeNodeMask, override.path, "in dual stack the controller manager refuses "+flag+" without a family",
			"set "+fieldMaskIPv4+" and "+fieldMaskIPv6+" in its place")
	case family != cluster && cluster != DualStack:
		f.fail(codeNodeMask, override.path, fmt.Sprintf("the controller manager refuses %s in an %s cluster", flag, cluster.title()), "remove it")
	default:
		if flag == flagNodeMask {
			f.note(codeNodeMask, override.path, fmt.Sprintf("%s names no family, and is read as the %s mask", flag, family.title()), "set "+field+" in its place")
		}
		return strconv.Itoa(mask), true
	}
	return "", false
}
