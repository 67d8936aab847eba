package check

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/check/forms"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// arguments judges what one entry of pluginConfig gives its plugin.
type arguments struct {
	relations
	plugin string
}

func checkPluginConfigs(r relations, configs []object) {
	var seen []string
	for _, config := range configs {
		a, args := arguments{r, config.text("name")}, maps.Clone(config.object("args"))
		if slices.Contains(seen, a.plugin) {
			a.invalid("is configured twice in one profile", "put its arguments in one entry")
		}
		seen = append(seen, a.plugin)
		span, stock := pluginSpan(a.plugin)
		field := r.Spec.Field("profiles[].pluginConfig[" + a.plugin + "].args")
		switch {
		case span.Removed > catalog.OldestInDepth && span.Removed <= r.Version.Minor:
			checkPluginVersion(r, a.plugin)
		case isRetired(a.plugin, r.Version.Minor):
			a.invalid("cannot be configured in 1.31, and 1.32 drops it", "remove it")
		case field != nil:
			a.checkHeader(args)
			checkMember(r.ck, r.Component, field, model.Tree(args), r.fieldOf(fieldProfiles))
			a.checkValues(args)
		case len(args) == 0:
		case stock:
			r.Warn(model.CodeUnusedSetting, r.fieldOf(fieldProfiles), fmt.Sprintf("in 1.%d the plugin %s takes no arguments, and ignores these", r.Spec.Minor, a.plugin), "remove them")
		default:
			r.ck.leaveUnchecked(r.fieldOf(fieldProfiles), fmt.Sprintf("the arguments of the plugin %q, which the stock scheduler lacks", a.plugin))
		}
	}
}

func (a arguments) invalid(problem, fix string) {
	a.refuse(model.CodeInvalidValue, "the plugin "+a.plugin+" "+problem, fix, fieldProfiles)
}

// checkHeader takes apiVersion and kind out of the arguments.
func (a arguments) checkHeader(args object) {
	for _, header := range [][2]string{{"apiVersion", seq.First(a.Spec.ConfigAPIVersions)}, {"kind", a.plugin + "Args"}} {
		if key, wanted := header[0], header[1]; args.text(key) != "" && args.text(key) != wanted {
			a.invalid(fmt.Sprintf("takes no arguments of the %s %q", key, args.text(key)), "write "+wanted+", or leave "+key+" out")
		}
		delete(args, header[0])
	}
}

func (a arguments) checkValues(args object) {
	switch a.plugin {
	case "DefaultPreemption":
		const share, least = "minCandidateNodesPercentage", "minCandidateNodesAbsolute"
		if args.text(share) == "0" && args.text(least) == "0" {
			a.invalid("cannot have both "+share+" and "+least+" at 0", "raise one of them")
		}
	case "DynamicResources":
		a.needGates(args, "filterTimeout", "DRASchedulerFilterTimeout")
		a.needGates(args, "bindingTimeout", "DRADeviceBindingConditions", "DRAResourceClaimDeviceStatus")
	case "NodeAffinity":
		a.checkAffinity(args.object("addedAffinity"))
	case "NodeResourcesBalancedAllocation":
		resources := args.objects("resources")
		if names := seq.Map(resources, func(resource object) string { return resource.text("name") }); seq.HasRepeats(names) {
			a.invalid("lists a resource twice", "name each once")
		}
		if slices.ContainsFunc(resources, func(resource object) bool { return resource.number("weight") > 1 }) {
			a.invalid("gives every resource the weight 1", "leave weight out")
		}
	case "NodeResourcesFit":
		a.checkFit(args)
	case "PodTopologySpread":
		a.checkSpread(args)
	case "VolumeBinding":
		a.needGates(args, "shape", "VolumeCapacityPriority", "StorageCapacityScoring")
		a.checkShape(args.objects("shape"))
	}
}

func (a arguments) needGates(args object, key string, gates ...string) {
	// Where a gate was renamed, the new one counts.
	if renamed := slices.Index(gates, "StorageCapacityScoring"); renamed >= 0 && a.Spec.Gate(gates[renamed]) != nil {
		gates = gates[renamed:]
	}
	for _, gate := range gates {
		if args.has(key) && a.gates.off(gate) {
			a.refuse(model.CodeSettingNeeds, fmt.Sprintf("%s of the plugin %s needs the gate %s, which is off", key, a.plugin, gate),
				"set "+gate+": true under featureGates", fieldProfiles, flags.Gates)
		}
	}
}

// firstStrictRatio is the first minor that holds a scoring strategy's type against its shape.
const firstStrictRatio = 36

func (a arguments) checkFit(args object) {
	for _, name := range args.texts("ignoredResources") {
		if !isLabelKey(name) {
			a.invalid(fmt.Sprintf("cannot ignore the resource %q", name), "write it like example.com/gpu")
		}
	}
	for _, group := range args.texts("ignoredResourceGroups") {
		if group == "" || !isLabelValue(group) {
			a.invalid(fmt.Sprintf("cannot ignore the resource group %q", group), "give the part before the slash, like example.com")
		}
	}
	if !args.has("scoringStrategy") {
		return
	}
	const byRatio, ratio = "RequestedToCapacityRatio", "requestedToCapacityRatio"
	strategy, types := args.object("scoringStrategy"), []string{"LeastAllocated", "MostAllocated", byRatio}
	shape := strategy.object(ratio).objects("shape")
	switch kind := strategy.text("type"); {
	case !slices.Contains(types, kind):
		a.invalid(fmt.Sprintf("has no scoring strategy of the type %q", kind), forms.ChooseAmong(kind, types))
	case len(shape) == 0 && (kind == byRatio || strategy.has(ratio)):
		a.invalid("needs at least one point in "+ratio+".shape", "add points like {utilization: 0, score: 0} and {utilization: 100, score: 10}")
	case kind != byRatio && strategy.has(ratio) && a.Version.Minor >= firstStrictRatio:
		a.invalid("takes "+ratio+" only with the type "+byRatio, "remove it, or change the type")
	}
	a.checkShape(shape)
}

func (a arguments) checkShape(points []object) {
	for i := 1; i < len(points); i++ {
		if points[i-1].number("utilization") >= points[i].number("utilization") {
			a.invalid("needs the points of a shape in rising order of utilization", "sort them, and give each utilization once")
		}
	}
}

func (a arguments) checkSpread(args object) {
	constraints := args.objects("defaultConstraints")
	switch kind := args.text("defaultingType"); {
	case !slices.Contains([]string{"", "System", "List"}, kind):
		a.invalid(fmt.Sprintf("has no defaultingType %q", kind), "use one of System, List")
	case kind != "List" && len(constraints) > 0:
		a.invalid("takes defaultConstraints only with defaultingType: List", "set defaultingType: List")
	}
	var pairs []string
	for _, constraint := range constraints {
		key, action := constraint.text("topologyKey"), constraint.text("whenUnsatisfiable")
		pairs = append(pairs, key+" "+action)
		switch {
		case constraint.number("maxSkew") < 1:
			a.invalid("needs a maxSkew of 1 or more in each constraint", "set maxSkew: 1")
		case !isLabelKey(key):
			a.invalid(fmt.Sprintf("cannot spread by the topologyKey %q", key), "name a node label, like topology.kubernetes.io/zone")
		case action != "DoNotSchedule" && action != "ScheduleAnyway":
			a.invalid(fmt.Sprintf("has no whenUnsatisfiable %q", action), "use one of DoNotSchedule, ScheduleAnyway")
		case constraint.has("labelSelector"):
			a.invalid("works out each pod's labelSelector itself", "remove labelSelector")
		}
	}
	if seq.HasRepeats(pairs) {
		a.invalid("has two constraints with the same topologyKey and whenUnsatisfiable", "keep one of them")
	}
}

func (a arguments) checkAffinity(affinity object) {
	terms := affinity.object("requiredDuringSchedulingIgnoredDuringExecution").objects("nodeSelectorTerms")
	for _, preferred := range affinity.objects("preferredDuringSchedulingIgnoredDuringExecution") {
		if preferred.number("weight") != 0 {
			terms = append(terms, preferred.object("preference"))
		}
	}
	for _, term := range terms {
		for _, match := range term.objects("matchExpressions") {
			if fix := labelMatchFix(match); fix != "" {
				a.invalid(fmt.Sprintf("cannot match the label %q as it is written", match.text("key")), fix)
			}
		}
		for _, match := range term.objects("matchFields") {
			if operator := match.text("operator"); operator != "In" && operator != "NotIn" || len(match.texts("values")) != 1 {
				a.invalid(fmt.Sprintf("cannot match the field %q as it is written", match.text("key")), "use In or NotIn, with one value")
			}
		}
	}
}

// labelMatchFix says how to repair a requirement on a node's label, or is empty if it is sound.
func labelMatchFix(match object) string {
	values := match.texts("values")
	if !isLabelKey(match.text("key")) || slices.ContainsFunc(values, func(value string) bool { return !isLabelValue(value) }) {
		return fixLabelValue
	}
	switch operator := match.text("operator"); operator {
	case "In", "NotIn":
		return phrase.When(len(values) == 0, "give "+operator+" at least one value")
	case "Exists", "DoesNotExist":
		return phrase.When(len(values) > 0, "give "+operator+" no values")
	case "Gt", "Lt":
		return phrase.When(!forms.IsWhole(strings.Join(values, ",")), "give "+operator+" one whole number, in quotes")
	}
	return "use one of the operators In, NotIn, Exists, DoesNotExist, Gt, Lt"
}
