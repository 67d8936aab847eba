package importer

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

const (
	// codeVersionAssumed: Existing files state no Kubernetes version, so one was assumed.
	codeVersionAssumed defaults.Code = "version-assumed"
	// codePlaceholder: A value is filled in by a template later, so it was not checked.
	codePlaceholder defaults.Code = "placeholder"
)

// Reading is a cluster's files, understood as of one Kubernetes version.
type Reading struct {
	// Profile holds all that the files state, and unsets the defaults that they lack.
	Profile defaults.Profile
	Plan    defaults.Plan
	// Diagnostics are the engine's and the files' own, each at its line.
	Diagnostics []defaults.Diagnostic
	// Omissions tell what the profile leaves out of the files, and what it makes up.
	Omissions []defaults.Diagnostic
	// Stated lists every component setting in the files, so that an upgrade can edit it.
	Stated []Stated
	// Versions are the values that hold the control plane's version, or are bound to it.
	Versions []*document.Node
	// Formats are the documents that have an API version of their own, by the program that reads them.
	Formats []Format
	// Absent lists the components of which the files say nothing.
	Absent []defaults.ComponentName
	// VersionAssumed is true if neither the files nor the caller gave a version.
	VersionAssumed bool

	// version is the one that the caller asked for, if any.
	version string
	// origin is where a finding goes that has no line of its own.
	origin    *document.Node
	places    map[string][]*document.Node
	described map[scope][]defaults.Via
	// severities lowers the engine's diagnostics by code. An empty severity drops them.
	severities map[defaults.Code]defaults.Severity
	// afterwards holds the checks that need the plan.
	afterwards []func()
	poolIndex  map[string]int
	// templates holds the places that have a placeholder in them.
	templates map[*document.Node]bool
	// ofOtherMinor holds the flags of pods that run another minor than the one that is judged.
	ofOtherMinor map[*document.Node]bool
	// configs holds each config document that was read, and pods the components whose pod was.
	configs map[scope]*document.Node
	pods    map[defaults.ComponentName]bool
}

// Kubeadm stands in place of a component where a gate or a document is kubeadm's own.
const Kubeadm defaults.ComponentName = "kubeadm"

// Format is a document with a versioned API: kubeadm's own, or a component's config file.
type Format struct {
	// Program is Kubeadm or a component.
	Program defaults.ComponentName
	Root    *document.Node
}

// allowedByInstallers are faults that the engine keeps out of a new cluster, but that a running one may have.
var allowedByInstallers = []defaults.Code{
	"cidr-overlap", "address-conflict", "too-many-nodes", "too-many-pods", "subnet-full", "zone-misfit", "topology-misfit",
}

// Read understands the cluster as of a Kubernetes version, or of the one that its files state if that is empty.
func (c *Cluster) Read(version string) *Reading {
	r := &Reading{
		Profile: defaults.Profile{APIVersion: defaults.APIVersion, KubernetesVersion: version},
		version: version, origin: c.parts[0].node,
		places: map[string][]*document.Node{}, described: map[scope][]defaults.Via{},
		severities: map[defaults.Code]defaults.Severity{}, poolIndex: map[string]int{},
		configs: map[scope]*document.Node{}, pods: map[defaults.ComponentName]bool{},
		templates: map[*document.Node]bool{}, ofOtherMinor: map[*document.Node]bool{},
	}
	r.tolerate(allowedByInstallers...)
	r.ignore("unpinned-version", "default-dropped")
	switch c.family() {
	case kopsFamily:
		var documents []*document.Node
		for _, p := range c.parts {
			documents = append(documents, p.node)
		}
		readKops(r, documents)
	case modelFamily:
		readAPIModel(r, c.parts[0].node)
	case capiFamily:
		readClusterAPI(r, c)
	case kubeadmFamily:
		readKubeadm(r, c)
	case nodeFamily:
		readNodes(r, c)
	}
	r.assumeVersion(catalog.Newest())
	if r.minor() < catalog.Oldest {
		r.tolerate("no-config-file") // They had config files, which kubewiz cannot judge.
	}
	r.limitSettings()
	r.stripSettings()
	r.settle()
	r.Plan = defaults.Resolve(r.Profile)
	r.locate()
	r.checkEviction()
	r.checkSchedulerConfig()
	for _, check := range r.afterwards {
		check()
	}
	for _, p := range c.parts {
		r.Diagnostics = append(r.Diagnostics, p.node.Faults()...)
	}
	r.Diagnostics, r.Omissions = Sorted(r.Diagnostics), Sorted(r.Omissions)
	return r
}

// mark records that a profile field comes from a node, if that is not nil. Diagnostics about the field,
// or about any part of it that has no mark of its own, are given at that node.
func (r *Reading) mark(field string, at *document.Node) {
	if at != nil && field != "" && !slices.Contains(r.places[field], at) {
		r.places[field] = append(r.places[field], at)
	}
}

// placeholder matches what clusterctl, cloud-init, Helm and the like replace before a program sees it.
var placeholder = pattern(`\$\{[^}]*\}|\{\{.*?\}\}|\$\(\w+\)`)

// text reads a scalar for a profile field, and marks it. A placeholder is noted, and reads as empty.
func (r *Reading) text(field string, at *document.Node) string {
	text := at.Text()
	if placeholder().MatchString(text) {
		r.unchecked(at, text)
		return ""
	}
	if text != "" {
		r.mark(field, at)
	}
	return text
}

func (r *Reading) unchecked(at *document.Node, text string) {
	r.templates[at] = true
	r.report(defaults.Note, codePlaceholder, at, placeholder().FindString(text)+" is filled in later, so this value was not checked",
		"check the rendered file too")
}

// report adds a finding about what the files really do.
func (r *Reading) report(severity defaults.Severity, code defaults.Code, at *document.Node, message, fix string) {
	r.Diagnostics = append(r.Diagnostics, r.diagnostic(severity, code, at, message, fix))
}

func (r *Reading) diagnostic(severity defaults.Severity, code defaults.Code, at *document.Node, message, fix string) defaults.Diagnostic {
	if at == nil {
		at = r.origin
	}
	return defaults.Diagnostic{Severity: severity, Code: code, Message: message, Fix: fix, File: at.Path(), Line: at.Line()}
}

// tolerate makes warnings of the engine's errors about things that this cluster's installer allows.
func (r *Reading) tolerate(codes ...defaults.Code) {
	for _, code := range codes {
		r.severities[code] = defaults.Warning
	}
}

// ignore drops the engine's diagnostics about things that the files leave to others.
func (r *Reading) ignore(codes ...defaults.Code) {
	for _, code := range codes {
		r.severities[code] = ""
	}
}
