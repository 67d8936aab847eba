package rules

import (
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// offerFixedSettings offers the fixed settings as defaults to an installer, which keeps its own file paths.
func offerFixedSettings(f *engine.Facts, c *engine.Component) {
	if f.Traits.Unmanaged {
		return
	}
	for _, s := range FixedKubeletSettings(f, c) {
		if !s.Plumbing {
			c.Put(s)
		}
	}
}

// FixedKubeletSettings are those that Azure and Windows nodes depend on.
func FixedKubeletSettings(f *engine.Facts, c *engine.Component) []model.Setting {
	input := model.FieldProvider
	if c.NodePool.OS == model.Windows {
		input = c.NodePool.Path + ".os"
	}
	fixed := engine.Component{}
	fixed.Set("address", "0.0.0.0", reasonAnyAddress, input)
	if f.IPv6First() {
		fixed.Set("address", "::", reasonAnyAddress, model.FieldIPFamily)
	}
	fixed.Set("allow-privileged", "true", ReasonPrivileged, input)
	fixed.Set("authorization-mode", "Webhook", ReasonWebhook, input)
	fixed.Set("cgroups-per-qos", "true", "each class of pod gets a cgroup of its own", input)
	fixed.Set("enforce-node-allocatable", "pods", "pods together are held to what the node can spare", input)
	fixed.Set("keep-terminated-pod-volumes", "false", "a finished pod's disks are released for other nodes", input)
	if dns := f.Addresses.ClusterDNS; dns.IsValid() {
		fixed.Set("cluster-dns", dns.String(), ReasonClusterDNS, model.FieldClusterDNS)
	}
	if f.Cloud.Controller == model.ExternalController {
		CloudProvider(f, &fixed)
	}
	if *f.Features.SecureKubelet {
		fixed.Set("anonymous-auth", "false", ReasonNoAnonymous, input)
	}
	fixed.SetPath("client-ca-file", f.Cert("ca.crt"), ReasonKubeletCA)
	fixed.SetPath("kubeconfig", f.Traits.Paths.Kubeconfig(model.Kubelet), ReasonKubeconfig)
	fixed.SetPath("pod-manifest-path", ManifestsFolder, ReasonManifests)

	if c.NodePool.OS == model.Windows {
		fixWindowsSettings(f, c.Version, &fixed, input)
	}
	if !*f.Features.SecureKubelet && c.Version.FlagsOnly() {
		fixed.Remove("client-ca-file")
	}
	return fixed.Settings
}

// fixWindowsSettings adapts the fixed settings of a Linux node to Windows.
func fixWindowsSettings(f *engine.Facts, version model.Version, fixed *engine.Component, input string) {
	fixed.Remove("pod-manifest-path")
	fixed.SetPath("kubeconfig", WindowsFolder+"config", ReasonKubeconfig)
	fixed.SetPath("client-ca-file", WindowsFolder+"ca.crt", ReasonKubeletCA)
	fixed.Set("cgroups-per-qos", "false", "Windows has no cgroups", input)
	fixed.Set("enforce-node-allocatable", "", "Windows has no cgroups to enforce it with", input)
	fixed.Set("resolv-conf", "", "Windows has no resolv.conf", input)
	fixed.Set("hairpin-mode", "promiscuous-bridge", "a pod can reach itself through its own Service", input)
	fixed.Set("image-pull-progress-deadline", "20m", "Windows images are large, and slow to show progress", input)
	if f.Cloud.Provider == model.Azure && f.Cloud.Controller != model.NoController {
		fixed.Set("cloud-config", WindowsFolder+"azure.json", reasonAzureFile, input)
		fixed.Set("azure-container-registry-config", WindowsFolder+"azure.json", reasonAzureRegistry, input)
	}
	if version.FlagsOnly() {
		fixed.Set("pod-infra-container-image", "kubletwin/pause", "the pause image that is built on each Windows node", input)
		fixed.Set("system-reserved", "memory=2Gi", reasonWindowsReserve, input)
	}
}
