// Package clusterapi reads Cluster API's objects, as the kubeadm cluster that they come to.
package clusterapi

import (
	"github.com/kubewiz/kubewiz/internal/format/kubeadm"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// Reader takes a control plane for a cluster, with the objects around it.
var Reader = &importer.Reader{Hints: []string{"cluster.x-k8s.io", "KubeadmCon"}, Claim: claim, Read: read, Words: kubeadm.Words}

var (
	clusterKind              = importer.Kind{Name: "Cluster"}
	controlPlaneKind         = importer.Kind{Name: "KubeadmControlPlane", Role: importer.Head}
	controlPlaneTemplateKind = importer.Kind{Name: "KubeadmControlPlaneTemplate", Role: importer.Head}
	configKind               = importer.Kind{Name: "KubeadmConfig"}
	configTemplateKind       = importer.Kind{Name: "KubeadmConfigTemplate"}
	deploymentKind           = importer.Kind{Name: "MachineDeployment"}
	machinePoolKind          = importer.Kind{Name: "MachinePool"}
)

// groups have many more kinds than are read, so an unknown one is no fault, and the Reader does not list them.
var groups = []importer.APIGroup{
	{Name: "cluster.x-k8s.io", Kinds: []importer.Kind{clusterKind, deploymentKind, machinePoolKind}},
	{Name: "controlplane.cluster.x-k8s.io", Kinds: []importer.Kind{controlPlaneKind, controlPlaneTemplateKind}},
	{Name: "bootstrap.cluster.x-k8s.io", Kinds: []importer.Kind{configKind, configTemplateKind}},
}

func claim(s *importer.Source, root *document.Node) bool {
	for _, group := range groups {
		if kind, ok := group.KindOf(root); ok {
			p := s.Add(kind, root)
			if metadata := root.Get("metadata"); metadata.IsMap() {
				p.Name = metadata.Get("name").Peek()
			}
			return true
		}
	}
	return false
}
