package rules

import (
	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const azureConfigFile = "/etc/kubernetes/azure.json"

// azureCloudConfig gives the built-in cloud code its account.
func azureCloudConfig(f *engine.Facts, c *engine.Component) {
	if f.Cloud.Provider == model.Azure && f.Cloud.Controller == model.InTreeController {
		c.Set("cloud-config", azureConfigFile, reasonAzureFile, model.FieldProvider)
	}
}

const (
	reasonAnyAddress    = "the API server must reach the kubelet on any of the node's addresses"
	reasonAzureFile     = "names the Azure account and resource group; you provide this file"
	reasonAzureRegistry = "lets the kubelet pull from Azure's registries with the cluster's account"
)

// azureKubelet gives a kubelet the defaults of Azure's own engines. Those that a version lacks are dropped later.
func azureKubelet(f *engine.Facts, c *engine.Component) {
	if f.Cloud.Provider != model.Azure || f.Provides(engine.Machines) {
		return
	}
	if c.NodePool.OS != model.Windows {
		offerFixedSettings(f, c) // A Windows pool gets them later, over what follows here.
	}
	NetworkPlugin(f, c)
	azureLimits(f, c)
	azureGates(f, c)

	c.Set("cadvisor-port", "0", "closes cAdvisor's own port, which asks for no credentials", model.FieldProvider)
	c.Set("event-qps", "0", eventRateReason(c.Version), model.FieldProvider)
	c.Set("image-pull-progress-deadline", "30m", "large images may take long to show progress", model.FieldProvider)
	c.Set("node-status-update-frequency", "10s", "reports four times before the controller manager would give the node up", model.FieldProvider)
	if f.ControlPlane.Hosted && len(f.Addresses.Pods) > 0 {
		c.Set("non-masquerade-cidr", f.Addresses.Pods[0].String(), "under a hosted control plane the kubelet masquerades what leaves the pod range", "controlPlane.hosted")
	} else {
		c.Set("non-masquerade-cidr", "0.0.0.0/0", "masquerading is left to an agent, not done by the kubelet", model.FieldProvider)
	}
	if f.Cloud.Controller != model.NoController {
		c.Set("cloud-config", azureConfigFile, reasonAzureFile, model.FieldProvider)
		c.Set("azure-container-registry-config", azureConfigFile, reasonAzureRegistry, model.FieldProvider)
	}
	if c.NodePool.OS == model.Linux {
		c.Set("pod-infra-container-image", azurePauseImage(c.Version), "the pause image that Azure's node images carry", model.FieldProvider)
	}
}

func eventRateReason(version model.Version) string {
	if version.Minor >= 37 {
		return "events are not rate-limited, so none is lost"
	}
	return "as Azure's own engines set it; before 1.37, zero stands for 5 events a second"
}

func azurePauseImage(version model.Version) string {
	switch {
	case !version.FlagsOnly():
		return "mcr.microsoft.com/oss/kubernetes/pause:3.4.1"
	case version.Minor > 6:
		return "k8s.gcr.io/pause-amd64:3.1"
	}
	return "k8s.gcr.io/pause-amd64:3.0"
}

func azureLimits(f *engine.Facts, c *engine.Component) {
	if f.Networking.Plugin == model.AzureCNI {
		c.Set("max-pods", "30", "azure-cni reserves a subnet address for every pod that a node may run", model.FieldPlugin)
	} else {
		c.Set("max-pods", "110", "pods draw on the node's own range, so the usual limit holds", model.FieldPlugin)
	}
	c.Set("image-gc-high-threshold", "85", "unused images are removed once the disk is this full", model.FieldProvider)
	c.Set("image-gc-low-threshold", "80", "unused images are removed until the disk is this full", model.FieldProvider)

	const disk = ",nodefs.available<10%,nodefs.inodesFree<5%"
	const eviction = "pods are evicted before the node runs out of memory or disk"
	if c.Version.FlagsOnly() {
		c.Set(flags.EvictionHard, "memory.available<100Mi"+disk, eviction, model.FieldProvider)
		c.Set("pod-max-pids", "100", "one pod cannot use up the node's process ids", model.FieldProvider)
		return
	}
	c.Set(flags.EvictionHard, "memory.available<750Mi"+disk, eviction, model.FieldProvider)
	c.Set("pod-max-pids", "-1", "no limit of its own, as a low one breaks ordinary pods", model.FieldProvider)
}

func azureGates(f *engine.Facts, c *engine.Component) {
	minor := c.Version.Minor
	if 8 <= minor && minor <= 16 {
		c.Merge(flags.Gates, []string{"PodPriority=true"}, "add-ons rely on pod priority", model.FieldVersion)
	}
	if minor <= 10 && cloud.HasGPU(string(model.Azure), c.NodePool.MachineType) && !*f.Features.NvidiaDevicePlugin {
		c.Merge(flags.Gates, []string{"Accelerators=true"}, "without NVIDIA's device plugin the kubelet offers the GPUs itself", c.NodePool.Path+".machineType")
	}
}
