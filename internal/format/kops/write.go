package kops

import (
	"fmt"
	"maps"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

const manifestFile = "cluster.yaml"

func write(files *export.Files) {
	manifest, passthrough := buildManifest(files.Plan), files.Profile.Passthrough.Kops
	patched := func(object tree, patches ...tree) tree {
		for _, patch := range patches {
			object = Merge(object, patch).(tree)
		}
		return object
	}
	documents := []export.Document{{APIVersion: apiVersion, Kind: "Cluster", Body: patched(manifest.Cluster, nested.Map(passthrough, "Cluster"))}}
	for _, group := range manifest.Groups {
		body := patched(group.Object, nested.Map(passthrough, "InstanceGroup"), nested.Map(passthrough, "groups", group.Name))
		documents = append(documents, export.Document{APIVersion: apiVersion, Kind: "InstanceGroup", Body: body})
	}
	if scheduler := schedulerDocument(files.Plan); len(scheduler.Body) > 0 {
		documents = append(documents, scheduler)
	}
	others, _ := passthrough["documents"].([]any)
	for _, other := range others {
		body := maps.Clone(other.(tree))
		version, kind := fmt.Sprint(body["apiVersion"]), fmt.Sprint(body["kind"])
		delete(body, "apiVersion")
		delete(body, "kind")
		documents = append(documents, export.Document{APIVersion: version, Kind: kind, Body: body})
	}
	files.AddYAML(files.InOutput("", manifestFile, export.InstallerConfig, "kops create reads it"), documents...)
	if template := keyTemplate(files.Plan); template != nil {
		files.Add(files.InOutput("", template.Path, export.Template, "kops create secret reads it, once the key is filled in"), template.Content)
	}
}

// schedulerDocument holds the scheduler's config fields that are not in the Cluster.
func schedulerDocument(plan *defaults.Plan) export.Document {
	return export.ConfigDocument(plan.Component(defaults.Scheduler, ""), func(s *defaults.Setting) bool {
		alone := defaults.Component{Name: defaults.Scheduler, Settings: []defaults.Setting{*s}}
		return !s.Implied && len(alone.KopsValues()) == 0
	})
}
