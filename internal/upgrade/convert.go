package upgrade

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// formats moves each document to the API version that the new minor prefers, where nothing is lost by that.
func (e *repairer) formats() {
	for _, format := range e.arrival.Formats {
		switch format.Program {
		case importer.Kubeadm:
			e.kubeadm(format.Root)
		case defaults.Scheduler:
			e.scheduler(format.Root)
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

func (e *repairer) kubeadm(root *document.Node) {
	at, wanted := root.Get("apiVersion"), importer.KubeadmAPI(e.to.Minor)
	api := importer.KubeadmAPI(e.from.Minor)
	if at != nil {
		api = path.Base(at.Peek())
		if kindOf(root) == "ClusterConfiguration" && root.Get("kubernetesVersion") == nil {
			e.record(defaults.Note, root, "", "added kubernetesVersion: v"+e.to.String(), "")
			root.Put("v"+e.to.String(), "kubernetesVersion")
		}
	}
	if api >= wanted || !strings.HasPrefix(api, "v1beta") {
		return
	}
	if wanted >= "v1beta3" {
		for _, gone := range []*document.Node{root.Get("useHyperKubeImage"), root.Get("dns", "type")} {
			if gone != nil {
				e.record(defaults.Warning, gone, "", fmt.Sprintf("removed %s, which %s lacks", gone.Name(), wanted), "")
				gone.Prune()
			}
		}
	}
	if wanted >= "v1beta4" {
		e.toV1beta4(root)
	}
	if at != nil {
		e.record(defaults.Note, at, api, fmt.Sprintf("converted the %s from %s to %s", kindOf(root), api, wanted), "")
		at.SetText(path.Dir(at.Peek()) + "/" + wanted)
	}
}

func (e *repairer) toV1beta4(root *document.Node) {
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
	i := slices.IndexFunc(e.arrival.Formats, func(f importer.Format) bool { return kindOf(f.Root) == "InitConfiguration" })
	switch {
	case i >= 0:
		e.arrival.Formats[i].Root.Put(timeout.Peek(), "timeouts", field)
	case root.Get("apiVersion") == nil:
		root.Parent().Put(timeout.Peek(), "InitConfiguration", "timeouts", field)
	case timeout.Peek() != "4m0s":
		e.record(defaults.Warning, timeout, "", "removed timeoutForControlPlane, which v1beta4 keeps in another document",
			fmt.Sprintf("set timeouts.%s: %s in the InitConfiguration", field, timeout.Peek()))
	}
	timeout.Prune()
}

// codeNotConverted: upgrade --write cannot move a document to a newer API version until this is decided.
const codeNotConverted defaults.Code = "not-converted"

// scheduler moves a config file that the new minor refuses, from the versions that v1 has all the fields of.
func (e *repairer) scheduler(root *document.Node) {
	at, known := root.Get("apiVersion"), catalog.For(string(defaults.Scheduler), e.to.Minor)
	if api := path.Base(at.Peek()); known == nil || slices.Contains(known.ConfigAPIVersions, at.Peek()) || api != "v1beta2" && api != "v1beta3" {
		return
	}
	convertible := true
	root.Walk(func(n *document.Node) bool {
		if n.Peek() == "SelectorSpread" {
			convertible = false
			e.Advice = append(e.Advice, Finding{Diagnostic: defaults.Diagnostic{
				Severity: defaults.Warning, Code: codeNotConverted, File: n.Path(), Line: n.Line(),
				Message: "the scheduler's v1 has no plugin SelectorSpread, so this config cannot be converted",
				Fix:     "remove the plugin, whose work PodTopologySpread does by default, and run upgrade --write again",
			}})
		}
		return true
	})
	if !convertible {
		return
	}
	old, wanted := at.Peek(), known.ConfigAPIVersions[0]
	e.record(defaults.Warning, at, old, fmt.Sprintf("converted the scheduler's config from %s to %s", path.Base(old), path.Base(wanted)),
		"look over the plugins' weights, whose defaults may differ")
	root.Walk(func(n *document.Node) bool {
		if n.Key() == "apiVersion" && n.Peek() == old {
			n.SetText(wanted)
		}
		return true
	})
}
