package kubeadm

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/upgrade"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// Repairer moves kubeadm's documents, in files or in a profile's passthrough, to the API version that the new minor prefers.
var Repairer = &upgrade.Repairer{ReadProfile: readPassthrough, Repair: repair}

func readPassthrough(r *importer.Reading, profile *document.Node) {
	passthrough := profile.Get("passthrough", "kubeadm")
	for _, kind := range passthrough.Entries() {
		roots := []*document.Node{kind}
		if kind.Key() == "pools" {
			roots = kind.Entries()
		}
		for _, root := range roots {
			r.Versioned = append(r.Versioned, importer.Versioned{Program: program, Root: root})
		}
	}
	for _, gate := range passthrough.Get(ClusterConfig.Name, importer.GatesField).Entries() {
		r.Stated = append(r.Stated, statedGate(gate))
	}
}

func repair(e *upgrade.Edits) {
	for _, versioned := range e.Reading().Versioned {
		if versioned.Program == program {
			convert(e, versioned.Root)
		}
	}
}

// kindOf is a document's kind. In a profile's passthrough that is its key.
func kindOf(root *document.Node) string {
	if kind := root.Get("kind").Peek(); kind != "" {
		return kind
	}
	return root.Key()
}

func convert(e *upgrade.Edits, root *document.Node) {
	at, wanted := root.Get("apiVersion"), newestAPI(e.To().Minor)
	api := newestAPI(e.From().Minor)
	if at != nil {
		api = path.Base(at.Peek())
		if kindOf(root) == "ClusterConfiguration" && root.Get("kubernetesVersion") == nil && !root.HasGap() {
			e.Record(defaults.Note, root, "", "added kubernetesVersion: v"+e.To().String(), "")
			root.Put("v"+e.To().String(), "kubernetesVersion")
		}
	}
	if api >= wanted || !strings.HasPrefix(api, "v1beta") {
		return
	}
	if root.HasGap() {
		e.Record(defaults.Warning, root, "", "left the "+kindOf(root)+" in "+api+", since a template adds to it", "convert it to "+wanted+" by hand, with what the template adds")
		return
	}
	if wanted >= v1beta3 {
		for _, gone := range []*document.Node{root.Get("useHyperKubeImage"), root.Get("dns", "type")} {
			if gone != nil {
				e.Record(defaults.Warning, gone, "", fmt.Sprintf("removed %s, which %s lacks", gone.Name(), wanted), "")
				gone.Prune()
			}
		}
	}
	if wanted >= v1beta4 {
		toV1beta4(e, root)
	}
	if at != nil {
		e.Record(defaults.Note, at, api, fmt.Sprintf("converted the %s from %s to %s", kindOf(root), api, wanted), "")
		at.SetText(path.Dir(at.Peek()) + "/" + wanted)
	}
}

func toV1beta4(e *upgrade.Edits, root *document.Node) {
	for _, keys := range []string{"apiServer", "controllerManager", "scheduler", "etcd local"} {
		root.Get(strings.Fields(keys)...).Get("extraArgs").ToPairs()
	}
	root.Get("nodeRegistration", "kubeletExtraArgs").ToPairs()
	if timeout := root.Get("discovery", "timeout"); timeout != nil {
		root.Put(timeout.Peek(), "timeouts", "discovery")
		timeout.Prune()
	}
	timeout := root.Get("apiServer", "timeoutForControlPlane")
	if timeout == nil {
		return
	}
	const field = "controlPlaneComponentHealthCheck"
	i := slices.IndexFunc(e.Reading().Versioned, func(f importer.Versioned) bool { return kindOf(f.Root) == "InitConfiguration" })
	switch {
	case i >= 0:
		e.Reading().Versioned[i].Root.Put(timeout.Peek(), "timeouts", field)
	case root.Get("apiVersion") == nil:
		root.Parent().Put(timeout.Peek(), "InitConfiguration", "timeouts", field)
	case timeout.Peek() != "4m0s":
		e.Record(defaults.Warning, timeout, "", "removed timeoutForControlPlane, which v1beta4 keeps in another document",
			fmt.Sprintf("set timeouts.%s: %s in the InitConfiguration", field, timeout.Peek()))
	}
	timeout.Prune()
}
