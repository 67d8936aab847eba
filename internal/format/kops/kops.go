// Package kops writes and reads kOps manifests. Both start from the Cluster and InstanceGroups that
// a plan comes to: writing lays passthrough over them, and reading makes passthrough of what they lack.
package kops

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// Writer writes one manifest for kops create.
var Writer = &export.Writer{Write: write, Steps: steps}

// Reader reads a Cluster with its instance groups, and the other objects of its file.
var Reader = &importer.Reader{Hints: []string{"kops/"}, Claim: claim, Groups: []importer.APIGroup{apiGroup}, Review: review, Admits: admits, Read: read, Trim: trim, Words: words}

var words = importer.Words{
	"access.bastion":        "an instance group with the role Bastion",
	"access.dns":            "spec.topology.dns.type",
	"cidrs.network":         "spec.networkCIDR",
	"cidrs.nodeMaskIPv4":    "spec.kubeControllerManager.nodeCIDRMaskSize",
	"cidrs.pods":            "spec.podCIDR",
	"cidrs.services":        "spec.serviceClusterIPRange",
	"cidrs.subnets":         "spec.subnets",
	"cloud.networkID":       "spec.networkID",
	"cloud.zones":           "the zones of spec.subnets",
	"controlPlane.count":    "the number of control-plane groups",
	"controlPlane.endpoint": "spec.masterPublicName",
	"controlPlane.groups":   "the control-plane groups",
	"networking.topology":   "the type of the nodes' subnets",
	"passthrough.kops":      "the Cluster's spec",
}

var (
	clusterKind = importer.Kind{Name: "Cluster", Role: importer.Head}
	groupKind   = importer.Kind{Name: "InstanceGroup"}
	otherKind   = importer.Kind{Name: "object beside a kOps Cluster"}

	apiGroup = importer.APIGroup{
		Name: "kops.k8s.io", Owner: "kOps", Kinds: []importer.Kind{clusterKind, groupKind}, OtherKinds: []string{"SSHCredential", "Keyset"},
	}
	// oldAPIGroup is the name that early releases wrote.
	oldAPIGroup = importer.APIGroup{Name: "kops", Kinds: apiGroup.Kinds}
)

func claim(s *importer.Source, root *document.Node) bool {
	kind, ok := apiGroup.KindOf(root)
	if !ok {
		kind, ok = oldAPIGroup.KindOf(root)
	}
	if !ok {
		return false
	}
	p := s.Add(kind, root)
	if p.ClusterName = root.Get("metadata", "name").Peek(); kind == groupKind {
		p.ClusterName = root.Get("metadata", "labels", clusterLabel).Peek()
	}
	p.Passthrough = func(given *defaults.Passthrough, at *document.Node) string {
		return importer.PassthroughField("kops", given.Kops, at, []string{"groups", groupName(root)}, []string{kind.Name})
	}
	return true
}

// review takes the objects that no format has claimed in a Cluster's file, since kOps keeps them.
func review(s *importer.Source) {
	if slices.ContainsFunc(s.Parts, func(p *importer.Part) bool { return p.Kind == clusterKind }) {
		for _, root := range s.Skipped {
			s.Add(otherKind, root)
		}
		s.Skipped = nil
	}
}

// admits takes no group that names another cluster, and node files only from the Cluster's own file.
func admits(first, p *importer.Part) bool {
	if p.IsGuest() {
		return first.Kind == clusterKind && p.File == first.File
	}
	return p.ClusterName == "" || first.ClusterName == "" || p.ClusterName == first.ClusterName
}
