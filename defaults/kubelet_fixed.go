package defaults

// suggestFixedSettings offers the fixed settings as defaults to an installer, which keeps its own file paths.
func suggestFixedSettings(f *facts, c *component) {
	if f.Traits.Unmanaged {
		return
	}
	for _, s := range fixedKubeletSettings(f, c) {
		if !s.Plumbing {
			c.put(s)
		}
	}
}

// fixedKubeletSettings are those that Azure and Windows nodes depend on.
func fixedKubeletSettings(f *facts, c *component) []Setting {
	input := fieldProvider
	if c.pool.OS == Windows {
		input = c.pool.field + ".os"
	}
	fixed := component{}
	fixed.set("address", "0.0.0.0", reasonAnyAddress, input)
	if f.ipv6First() {
		fixed.set("address", "::", reasonAnyAddress, fieldIPFamily)
	}
	fixed.set("allow-privileged", "true", reasonPrivileged, input)
	fixed.set("authorization-mode", "Webhook", reasonWebhook, input)
	fixed.set("cgroups-per-qos", "true", "each class of pod gets a cgroup of its own", input)
	fixed.set("enforce-node-allocatable", "pods", "pods together are held to what the node can spare", input)
	fixed.set("keep-terminated-pod-volumes", "false", "a finished pod's disks are released for other nodes", input)
	if dns := f.addresses.ClusterDNS; dns.IsValid() {
		fixed.set("cluster-dns", dns.String(), reasonClusterDNS, fieldClusterDNS)
	}
	if f.Cloud.Controller == ExternalController {
		cloudProvider(f, &fixed)
	}
	if *f.Features.SecureKubelet {
		fixed.set("anonymous-auth", "false", reasonNoAnonymous, input)
	}
	fixed.setPath("client-ca-file", f.cert("ca.crt"), reasonKubeletCA)
	fixed.setPath("kubeconfig", f.Traits.Paths.Kubeconfig(Kubelet), reasonKubeconfig)
	fixed.setPath("pod-manifest-path", manifestsFolder, reasonManifests)

	if c.pool.OS == Windows {
		fixWindowsSettings(f, c.Version, &fixed, input)
	}
	if !*f.Features.SecureKubelet && c.Version.FlagsOnly() {
		fixed.remove("client-ca-file")
	}
	return fixed.Settings
}

// fixWindowsSettings adapts the fixed settings of a Linux node to Windows.
func fixWindowsSettings(f *facts, version Version, fixed *component, input string) {
	fixed.remove("pod-manifest-path")
	fixed.setPath("kubeconfig", windowsFolder+"config", reasonKubeconfig)
	fixed.setPath("client-ca-file", windowsFolder+"ca.crt", reasonKubeletCA)
	fixed.set("cgroups-per-qos", "false", "Windows has no cgroups", input)
	fixed.set("enforce-node-allocatable", "", "Windows has no cgroups to enforce it with", input)
	fixed.set("resolv-conf", "", "Windows has no resolv.conf", input)
	fixed.set("hairpin-mode", "promiscuous-bridge", "a pod can reach itself through its own Service", input)
	fixed.set("image-pull-progress-deadline", "20m", "Windows images are large, and slow to show progress", input)
	if f.Cloud.Provider == Azure && f.Cloud.Controller != NoController {
		fixed.set("cloud-config", windowsFolder+"azure.json", reasonAzureFile, input)
		fixed.set("azure-container-registry-config", windowsFolder+"azure.json", reasonAzureRegistry, input)
	}
	if version.FlagsOnly() {
		fixed.set("pod-infra-container-image", "kubletwin/pause", "the pause image that is built on each Windows node", input)
		fixed.set("system-reserved", "memory=2Gi", reasonWindowsReserve, input)
	}
}
