package talos

import (
	"maps"
	"reflect"
	"slices"

	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

var deletion = tree{"$patch": "delete"}

// patch is one file: a strategic merge patch of the configuration that talosctl gen config makes.
type patch struct {
	inDocuments bool
	// body holds machine and cluster, and each document under its kind.
	body tree
	// named are the documents of which there may be several.
	named []export.Document
}

func (p *patch) put(k key, value any) {
	path := k.v1alpha1
	if p.inDocuments {
		path = k.document
	}
	export.Put(p.body, path, value)
}

func (p *patch) documents() []export.Document {
	main := tree{}
	var documents []export.Document
	for _, name := range slices.Sorted(maps.Keys(p.body)) {
		if slices.Contains(keysOf(""), name) {
			main[name] = p.body[name]
		} else {
			documents = append(documents, export.Document{APIVersion: apiVersion, Kind: name, Body: nested.Map(p.body, name)})
		}
	}
	if len(main) > 0 {
		documents = slices.Insert(documents, 0, export.Document{Body: main})
	}
	return append(documents, p.named...)
}

// place is a key or, with a name, one entry of the mapping there. A name may hold dots.
type place struct {
	key  key
	name string
}

func (p *patch) putAll(values map[place]any) {
	mappings := map[key]tree{}
	for at, value := range values {
		if at.name == "" {
			p.put(at.key, value)
			continue
		}
		if mappings[at.key] == nil {
			mappings[at.key] = tree{}
			p.put(at.key, mappings[at.key])
		}
		mappings[at.key][at.name] = value
	}
}

// takeCommon moves out what every pool has alike. Nothing is said twice, since a later patch appends to a list.
func takeCommon(nodes []map[place]any) map[place]any {
	common := map[place]any{}
	for at, value := range nodes[0] {
		if !slices.ContainsFunc(nodes, func(node map[place]any) bool { return !reflect.DeepEqual(node[at], value) }) {
			common[at] = value
		}
	}
	for _, node := range nodes {
		maps.DeleteFunc(node, func(at place, _ any) bool { return common[at] != nil })
	}
	return common
}
