package check

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// schedulerPlugins are the stock scheduler's, from its source. No program lists them.
var schedulerPlugins = map[string]catalog.Span{
	"DefaultBinder": {}, "DefaultPreemption": {}, "ImageLocality": {}, "InterPodAffinity": {}, "NodeAffinity": {}, "NodeName": {},
	"NodePorts": {}, "NodeResourcesBalancedAllocation": {}, "NodeResourcesFit": {}, "NodeUnschedulable": {}, "NodeVolumeLimits": {},
	"PodTopologySpread": {}, "PrioritySort": {}, "TaintToleration": {}, "VolumeBinding": {}, "VolumeRestrictions": {}, "VolumeZone": {},

	"NodeLabel": {Removed: 23}, "NodePreferAvoidPods": {Removed: 23}, "NodeResourcesLeastAllocated": {Removed: 23},
	"NodeResourcesMostAllocated": {Removed: 23}, "RequestedToCapacityRatio": {Removed: 23}, "ServiceAffinity": {Removed: 26},
	"SelectorSpread": {Removed: 29}, "AzureDiskLimits": {Removed: 32}, "CinderLimits": {Removed: 32}, "EBSLimits": {Removed: 32},
	"GCEPDLimits": {Removed: 32},

	"DynamicResources": {Added: 26}, "SchedulingGates": {Added: 26}, "GangScheduling": {Added: 35}, "NodeDeclaredFeatures": {Added: 35},
	"PodGroupPodsCount": {Added: 36}, "TopologyPlacementGenerator": {Added: 36}, "DeferredPodScheduling": {Added: 37},
}

func schedulerRelations(r relations) {
	r.atMost("podInitialBackoffSeconds", "podMaxBackoffSeconds")
	s := r.Setting("profiles")
	if s == nil {
		return
	}
	profiles, _ := s.Structured.([]any)
	taken := make(map[string]bool, len(profiles))
	for _, profile := range profiles {
		fields, _ := profile.(model.Tree)
		name := engine.ValueText(fields["schedulerName"])
		if len(profiles) > 1 && (name == "" || taken[name]) {
			r.refuse(model.CodeSettingsConflict, "several profiles must each have a schedulerName of their own", "name each one differently", "profiles")
		}
		taken[name] = true
		points, _ := fields["plugins"].(model.Tree)
		checkSchedulerPlugins(r, points, s.Input)
	}
}

// checkSchedulerPlugins judges what each extension point enables. A name that the stock scheduler
// never had may belong to a build of the user's own, so it only gets a warning.
func checkSchedulerPlugins(r relations, points model.Tree, input string) {
	minor := r.Version.Minor
	for _, point := range slices.Sorted(maps.Keys(points)) {
		lists, _ := points[point].(model.Tree)
		enabled, _ := lists["enabled"].([]any)
		for _, plugin := range enabled {
			fields, _ := plugin.(model.Tree)
			name := engine.ValueText(fields["name"])
			switch span, stock := schedulerPlugins[name]; {
			case !stock:
				fix := "run a scheduler that has it, or remove it"
				if near := catalog.Nearest(name, slices.Sorted(maps.Keys(schedulerPlugins))); near != "" {
					fix = "did you mean " + near + "?"
				}
				r.Warn(model.CodeSchedulerPlugin, input, fmt.Sprintf("the stock scheduler has no plugin %q, and does not start with it enabled", name), fix)
			case minor < span.Added:
				r.Fail(model.CodeSchedulerPlugin, input, fmt.Sprintf("the scheduler has the plugin %s only from 1.%d", name, span.Added), "remove it")
			case span.Removed != 0 && minor >= span.Removed:
				r.Fail(model.CodeSchedulerPlugin, input, fmt.Sprintf("the plugin %s was removed from the scheduler in 1.%d", name, span.Removed), "remove it")
			}
		}
	}
}
