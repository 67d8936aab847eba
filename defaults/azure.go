package defaults

import (
	"github.com/kubewiz/kubewiz/defaults/cloud"
)

const azureConfigFile = "/etc/kubernetes/azure.json"

// azureCloudConfig gives the built-in cloud code its account.
func azureCloudConfig(f *facts, c *component) {
	if f.Cloud.Provider == Azure && f.Cloud.Controller == InTreeController {
		c.set("cloud-config", azureConfigFile, reasonAzureFile, fieldProvider)
	}
}

const (
	reasonAnyAddress    = "the API server must reach the kubelet on any of the node's addresses"
	reasonAzureFile     = "names the Azure account and resource group; you provide this file"
	reasonAzureRegistry = "lets the kubelet pull from Azure's registries with the cluster's account"
)

// azureKubelet gives a kubelet the defaults of Azure's own engines. Those that a version lacks are dropped later.
func azureKubelet(f *facts, c *component) {
	if f.Cloud.Provider != Azure || f.provides(svcMachines) {
		return
	}
	if c.pool.OS != Windows {
		suggestFixedSettings(f, c) // A Windows pool gets them later, over what follows here.
	}
	networkPlugin(f, c)
	azureLimits(f, c)
	azureGates(f, c)

	c.set("cadvisor-port", "0", "closes cAdvisor's own port, which asks for no credentials", fieldProvider)
	c.set("event-qps", "0", "events are not rate-limited, so none is lost", fieldProvider)
	c.set("image-pull-progress-deadline", "30m", "large images may take long to show progress", fieldProvider)
	c.set("node-status-update-frequency", "10s", "reports four times before the controller manager would give the node up", fieldProvider)
	if f.ControlPlane.Hosted && len(f.addresses.Pods) > 0 {
		c.set("non-masquerade-cidr", f.addresses.Pods[0].String(), "under a hosted control plane the kubelet masquerades what leaves the pod range", "controlPlane.hosted")
	} else {
		c.set("non-masquerade-cidr", "0.0.0.0/0", "masquerading is left to an agent, not done by the kubelet", fieldProvider)
	}
	if f.Cloud.Controller != NoController {
		c.set("cloud-config", azureConfigFile, reasonAzureFile, fieldProvider)
		c.set("azure-container-registry-config", azureConfigFile, reasonAzureRegistry, fieldProvider)
	}
	if c.pool.OS == Linux {
		c.set("pod-infra-container-image", azurePauseImage(c.Version), "the pause image that Azure's node images carry", fieldProvider)
	}
}

func azurePauseImage(version Version) string {
	switch {
	case !version.FlagsOnly():
		return "mcr.microsoft.com/oss/kubernetes/pause:3.4.1"
	case version.Minor > 6:
		return "k8s.gcr.io/pause-amd64:3.1"
	}
	return "k8s.gcr.io/pause-amd64:3.0"
}

func azureLimits(f *facts, c *component) {
	if f.Networking.Plugin == AzureCNI {
		c.set("max-pods", "30", "azure-cni reserves a subnet address for every pod that a node may run", fieldPlugin)
	} else {
		c.set("max-pods", "110", "pods draw on the node's own range, so the usual limit holds", fieldPlugin)
	}
	c.set("image-gc-high-threshold", "85", "unused images are removed once the disk is this full", fieldProvider)
	c.set("image-gc-low-threshold", "80", "unused images are removed until the disk is this full", fieldProvider)

	const disk = ",nodefs.available<10%,nodefs.inodesFree<5%"
	const eviction = "pods are evicted before the node runs out of memory or disk"
	if c.Version.FlagsOnly() {
		c.set(flagEvictionHard, "memory.available<100Mi"+disk, eviction, fieldProvider)
		c.set("pod-max-pids", "100", "one pod cannot use up the node's process ids", fieldProvider)
		return
	}
	c.set(flagEvictionHard, "memory.available<750Mi"+disk, eviction, fieldProvider)
	c.set("pod-max-pids", "-1", "no limit of its own, as a low one breaks ordinary pods", fieldProvider)
}

func azureGates(f *facts, c *component) {
	minor := c.Version.Minor
	if 8 <= minor && minor <= 16 {
		c.merge(flagGates, []string{"PodPriority=true"}, "add-ons rely on pod priority", fieldVersion)
	}
	if minor <= 10 && cloud.HasGPU(string(Azure), c.pool.MachineType) && !*f.Features.NvidiaDevicePlugin {
		c.merge(flagGates, []string{"Accelerators=true"}, "without NVIDIA's device plugin the kubelet offers the GPUs itself", c.pool.field+".machineType")
	}
}
