package nodefiles

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// StaticPod is one node's pod of a component, with its flags.
type StaticPod struct {
	Root      *document.Node
	Arguments []importer.Argument
}

// ComparePods reports each flag that only some nodes have, and counts the control plane's nodes.
// Call it once the endpoint is read. A flag that configured is true of reaches every node with the next upgrade.
func (r *Reader) ComparePods(configured func(defaults.ComponentName, string) bool) {
	for _, component := range slices.Sorted(maps.Keys(r.StaticPods)) {
		pods := r.StaticPods[component]
		for _, pod := range pods {
			for _, a := range pod.Arguments {
				i := slices.IndexFunc(pods, func(other StaticPod) bool { return importer.FindArgument(other.Arguments, a.Name) == nil })
				if i < 0 {
					continue
				}
				r.Report(defaults.Warning, importer.CodeNodesDiffer, a.Place(), fmt.Sprintf("--%s is on this node, but not in the %s at %s", a.Name, component, importer.Where(pods[i].Root)),
					"give it to every node, or to none")
				if !configured(component, a.Name) {
					r.KeepToNode(importer.Scope{Component: component}, a.Name, a.Place(), "only some nodes have --"+a.Name)
				}
			}
		}
	}
	r.countControlPlane()
}

// countControlPlane tells API servers apart by their addresses, or else their names, since one may be given twice.
func (r *Reader) countControlPlane() {
	nodes := map[string]bool{}
	for _, pod := range r.StaticPods[defaults.APIServer] {
		if address := importer.FindArgument(pod.Arguments, "advertise-address"); address != nil {
			nodes[address.Value] = true
		} else {
			nodes[pod.Root.Get("metadata", "name").Peek()] = true
		}
	}
	if len(nodes) < 2 {
		return
	}
	plane := &r.Profile.ControlPlane
	if plane.Count = new(len(nodes)); plane.Endpoint == "" {
		plane.Endpoint = "api." + importer.DNSName(r.Profile.Name, "kubernetes") + ".invalid:6443"
		r.MakeUp(model.FieldEndpoint, "the files do not name the endpoint in front of the API servers, so the profile has a stand-in", "correct controlPlane.endpoint")
	}
}
