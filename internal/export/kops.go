package export

import (
	"fmt"
	"maps"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/kopsspec"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

const kopsFile = "cluster.yaml"

func renderKops(r *renderer) {
	manifest, passthrough := kopsspec.Build(r.plan), r.profile.Passthrough.Kops
	patched := func(object tree, patches ...tree) tree {
		for _, patch := range patches {
			object = kopsspec.Merge(object, patch).(tree)
		}
		return object
	}
	documents := []document{{kopsspec.APIVersion, "Cluster", patched(manifest.Cluster, nested.Map(passthrough, "Cluster"))}}
	for _, group := range manifest.Groups {
		body := patched(group.Object, nested.Map(passthrough, "InstanceGroup"), nested.Map(passthrough, "groups", group.Name))
		documents = append(documents, document{kopsspec.APIVersion, "InstanceGroup", body})
	}
	if scheduler := kopsScheduler(r.plan); len(scheduler.body) > 0 {
		documents = append(documents, scheduler)
	}
	others, _ := passthrough["documents"].([]any)
	for _, other := range others {
		body := maps.Clone(other.(tree))
		apiVersion, kind := fmt.Sprint(body["apiVersion"]), fmt.Sprint(body["kind"])
		delete(body, "apiVersion")
		delete(body, "kind")
		documents = append(documents, document{apiVersion, kind, body})
	}
	r.addYAML(kopsFile, documents...)
	if template := kopsspec.Template(r.plan); template != nil {
		r.add(template.Path, template.Content)
	}
}

// kopsScheduler holds the scheduler's config fields that are not in the Cluster.
func kopsScheduler(plan *defaults.Plan) document {
	return configDocument(plan.Component(defaults.Scheduler, ""), func(s *defaults.Setting) bool {
		alone := defaults.Component{Name: defaults.Scheduler, Settings: []defaults.Setting{*s}}
		return !s.Implied && len(alone.KopsValues()) == 0
	})
}
