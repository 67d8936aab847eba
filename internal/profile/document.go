// Package profile loads and saves profiles through viper, with a codec of its own that loses nothing:
// not the case of keys, their dots, the text of 1.30 or 0755, or comments. The struct tags of
// defaults.Profile drive all of it, so a new field needs no code here.
package profile

import (
	"bytes"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/spf13/viper"
	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

const (
	// codeNotProfile: The file is empty, has several documents, or holds something other than a profile.
	codeNotProfile defaults.Code = "not-a-profile"
	// codeProfileVersion: The profile's apiVersion is not one that this release reads.
	codeProfileVersion defaults.Code = "profile-version"
)

// Top-level keys that are not fields: places to define anchors, and JSON's pointer to a schema.
const (
	anchorsPrefix = "x-"
	schemaKey     = "$schema"
)

// Document is a profile together with the file that it came from.
type Document struct {
	File string
	// Profile is the file's, with the overrides laid over it. It lacks the values that could not be read.
	Profile defaults.Profile
	// Diagnostics are the faults of reading.
	Diagnostics []defaults.Diagnostic

	source []byte
	root   *yaml.Node
	reader *Reader
	// bases are the files that it extends, each before those that override it.
	bases      []*layer
	unreadable bool
	saved      defaults.Profile
	settings   *viper.Viper
	origins    origins
	// temporary holds the paths whose values came from the environment.
	temporary []string
}

// Parse reads a file's content. Whatever is wrong with it is in the document's diagnostics.
func Parse(file string, data []byte) *Document { return new(Reader).Parse(file, data) }

// Parse is the function of that name. The files that the profile extends are read from beside it.
func (r *Reader) Parse(file string, data []byte) *Document {
	d := &Document{File: file, reader: r, source: data, origins: origins{"": {file, 1}}}
	d.settings = newViper(d)
	err := d.settings.ReadConfig(bytes.NewReader(d.source))
	if err == nil {
		d.saved, err = unmarshal(d.settings)
	}
	if err != nil {
		fault, ok := errors.AsType[*yamlfile.Error](err)
		if !ok {
			fault = yamlfile.NewError(codeNotProfile, d.File, 1, err.Error(), "report this as a fault of kubewiz")
		}
		d.Diagnostics, d.unreadable = []defaults.Diagnostic{fault.Diagnostic}, true
	}
	d.Profile = d.saved
	return d
}

// Resolve gives the profile's plan with all diagnostics, each with its file and line. It leaves out
// those that only echo a fault of reading.
func (d *Document) Resolve() defaults.Plan {
	p, leftBehind := d.moved()
	plan := defaults.Resolve(p)
	found := slices.DeleteFunc(append(plan.Diagnostics, leftBehind...), func(echo defaults.Diagnostic) bool {
		return d.unreadable || slices.ContainsFunc(d.Diagnostics, func(fault defaults.Diagnostic) bool {
			return fault.Code == codeWrongType && (echo.Field == fault.Field || strings.HasPrefix(echo.Field, fault.Field+"."))
		})
	})
	d.Locate(found)
	if len(d.bases) > 0 {
		d.nameLayers(&plan)
	}
	if d.unreadable {
		plan.Components = []defaults.Component{}
	}
	plan.Diagnostics = append(append([]defaults.Diagnostic{}, d.Diagnostics...), found...)
	return plan
}

// Readable is false if nothing of the file could be read as a profile.
func (d *Document) Readable() bool { return !d.unreadable }

// read turns the document's text into a profile, noting faults and lines on the way.
func (d *Document) read(text []byte) (defaults.Profile, error) {
	var p defaults.Profile
	own, err := parseLayer(d.File, text)
	if err != nil {
		return p, err
	}
	bases := stack{reader: d.reader}
	if err := bases.addBases([]*layer{own}); err != nil {
		return p, err
	}
	d.root, d.bases = own.root, bases.layers
	decoder, root := decoder{file: d.File, origins: d.origins}, d.root
	if len(d.bases) > 0 {
		root, decoder.files = merge(append(slices.Clip(d.bases), own))
	}
	decoder.decode("", root, reflect.ValueOf(&p).Elem())
	d.Diagnostics = decoder.faults
	if p.APIVersion != "" {
		p.APIVersion = defaults.APIVersion
	}
	return p, nil
}

func parseLayer(file string, text []byte) (*layer, error) {
	documents, err := yamlfile.Parse(file, text)
	if err != nil {
		return nil, err
	}
	if len(documents) == 0 {
		return nil, yamlfile.NewError(codeNotProfile, file, 1, "the file is empty", "run kubewiz to make a profile")
	}
	root := yamlfile.Deref(documents[0])
	if err := checkFormat(file, root); err != nil {
		return nil, err
	}
	if len(documents) > 1 {
		return nil, yamlfile.NewError(codeNotProfile, file, documents[1].Line, "a second document begins here, but a profile is one", "keep each profile in a file of its own")
	}
	return &layer{file, text, root}, nil
}

func checkFormat(file string, root *yaml.Node) error {
	const fixForeign = "for existing configuration, use kubewiz check or kubewiz import"
	version := yamlfile.Get(root, "apiVersion")
	switch {
	case root.Kind != yaml.MappingNode:
		return yamlfile.NewError(codeNotProfile, file, root.Line, "this is not a profile, which is a mapping with name, kubernetesVersion and networking", fixForeign)
	case yamlfile.IsNull(version) || strings.EqualFold(strings.TrimSpace(version.Value), defaults.APIVersion):
		return nil
	case strings.HasPrefix(strings.ToLower(version.Value), "kubewiz"):
		return yamlfile.NewError(codeProfileVersion, file, version.Line, fmt.Sprintf("apiVersion is %.60q, but this release reads %s", version.Value, defaults.APIVersion),
			"if a newer kubewiz wrote the profile, use that release; else write apiVersion: "+defaults.APIVersion)
	default:
		return yamlfile.NewError(codeNotProfile, file, version.Line, fmt.Sprintf("this is not a profile: its apiVersion is %.60q, not %s", version.Value, defaults.APIVersion), fixForeign)
	}
}
