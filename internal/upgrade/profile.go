package upgrade

import (
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// savedProfile is a profile's file as the subject of an upgrade.
type savedProfile struct {
	file      *document.File
	repairers []*Repairer
}

// Profile makes a subject of a profile's file. Any error is a *yamlfile.Error.
func Profile(in importer.Input, repairers []*Repairer) (Subject, error) {
	file, err := document.Parse(in.Path, in.Data)
	return savedProfile{file, repairers}, err
}

func (p savedProfile) Files() []*document.File { return []*document.File{p.file} }

func (p savedProfile) Read(version string) *importer.Reading {
	saved := profile.Parse(p.file.Path, p.file.Original())
	if version != "" {
		saved.Profile.KubernetesVersion = version
	}
	plan := saved.Resolve()
	r := &importer.Reading{Profile: saved.Profile, Plan: plan, Diagnostics: importer.Sorted(plan.Diagnostics)}
	if !saved.Readable() {
		return r
	}
	root := p.file.Documents[0]
	if at := root.Get("kubernetesVersion"); at != nil {
		r.Versions = append(r.Versions, at)
	}
	for _, overrides := range root.Get("components").Entries() {
		addOverrides(r, defaults.ComponentName(overrides.Key()), "", overrides)
	}
	addOverrides(r, defaults.Kubelet, defaults.ControlPlanePool, root.Get("controlPlane", "kubelet"))
	for _, pool := range root.Get("pools").Items() {
		addOverrides(r, defaults.Kubelet, pool.Get("name").Peek(), pool.Get("kubelet"))
	}
	for _, repairer := range p.repairers {
		if repairer.ReadProfile != nil {
			repairer.ReadProfile(r, root)
		}
	}
	return r
}

func addOverrides(r *importer.Reading, component defaults.ComponentName, pool string, overrides *document.Node) {
	state := func(kind catalog.Kind, name string, at *document.Node) {
		r.Stated = append(r.Stated, importer.Stated{Component: component, Pool: pool, Kind: kind, Name: name, Value: at, Entry: []*document.Node{at}})
	}
	for _, flag := range overrides.Get("flags").Entries() {
		state(catalog.FlagKind, catalog.FlagName(flag.Key()), flag)
	}
	if gates := overrides.Get("featureGates"); gates != nil {
		state(catalog.FlagKind, gatesFlag, gates)
	}
	config := overrides.Get("config")
	if config.Get("apiVersion") != nil {
		r.Versioned = append(r.Versioned, importer.Versioned{Program: component, Root: config})
	}
	config.Walk(func(field *document.Node) bool {
		if field != config {
			state(catalog.FieldKind, strings.TrimPrefix(field.Name(), config.Name()+"."), field)
		}
		return field.IsMap()
	})
}
