package defaults

import (
	"fmt"
	"strconv"
)

var controllerManagerRules = []rule{
	controllerBasics,
	cloudProvider,
	azureCloudConfig,
	nodeRangeAllocation,
	podRanges,
	cloudRoutes,
	awsStorageGates,
}

func controllerBasics(f *facts, c *component) {
	c.set(flagSyncPeriod, usualSyncPeriod.String(), "checks attached volumes once a minute, which stays within a cloud's API limits", "")
	c.set("cluster-name", f.Name, reasonClusterName, fieldName)
	c.set("leader-elect", "true", reasonLeaderElect, "")
	c.set("use-service-account-credentials", "true", reasonOwnCredentials, "")
	c.set("v", "2", "logs what the controllers change, without each request", "")
}

func cloudProvider(f *facts, c *component) {
	if value, reason := f.cloudProviderFlag(); value != "" {
		c.set("cloud-provider", value, reason, fieldController)
	}
}

// nodeRangeAllocation has the controller manager hand out pod ranges unless something else does.
func nodeRangeAllocation(f *facts, c *component) {
	const flag = "allocate-node-cidrs"
	switch {
	case f.provides(svcPodRanges):
		c.set(flag, "false", "with IPv6, "+f.Traits.Title+"'s own controller gives each node its pod range", fieldIPFamily)
		c.set(flagControllers, "*,-nodeipam", f.Traits.Title+"'s own controller stands in for the one that hands out pod ranges", fieldIPFamily)
	case f.Networking.Plugin == AzureCNI:
		c.set(flag, "false", "azure-cni gives pods addresses from the node's subnet", fieldPlugin)
	case f.ipAliases() && f.Cloud.Controller == ExternalController:
		c.set(flag, "false", "the cloud controller reads each node's pod range from its alias range", fieldPlugin)
	case f.hasPodRanges():
		c.set(flag, "true", reasonAllocate, fieldPods)
		if f.ipAliases() && f.Cloud.Controller == InTreeController {
			c.set("cidr-allocator-type", "CloudAllocator", "each node's pod range is its alias range in GCE", fieldPlugin)
		}
	}
}

func podRanges(f *facts, c *component) {
	if !f.hasPodRanges() {
		return
	}
	c.set("cluster-cidr", joinPrefixes(f.addresses.Pods), reasonPodRanges, fieldPods)
	if f.Networking.Plugin == AzureCNI || f.Traits.Ranges.OneMaskFlag && f.chosenCIDRs.NodeMaskIPv4 == nil {
		return
	}
	for _, pods := range f.addresses.Pods {
		mask, input := f.addresses.NodeMaskIPv4, fieldMaskIPv4
		if pods.Addr().Is6() {
			mask, input = f.addresses.NodeMaskIPv6, fieldMaskIPv6
		}
		c.set(nodeMaskFlag(f, pods.Addr().Is6()), strconv.Itoa(mask), fmt.Sprintf("each node gets a /%d of %s", mask, pods), input)
	}
}

// nodeMaskFlag names the family where it can: some installers have no such field, and before 1.21 only dual stack allows it.
func nodeMaskFlag(f *facts, ipv6 bool) string {
	switch {
	case f.Traits.Ranges.OneMaskFlag || f.version.Minor < 21 && f.Networking.IPFamily != DualStack:
		return flagNodeMask
	case ipv6:
		return flagNodeMaskIPv6
	}
	return flagNodeMaskIPv4
}

// cloudRoutes leaves routing to the network plugin unless there is none.
func cloudRoutes(f *facts, c *component) {
	if f.Networking.Plugin == Kubenet {
		c.set("configure-cloud-routes", "true", "kubenet has no overlay, so the cloud must route each node's pod range", fieldPlugin)
		return
	}
	c.set("configure-cloud-routes", "false", string(f.Networking.Plugin)+" routes pod traffic itself", fieldPlugin)
}

// awsStorageGates hands EBS volumes to the CSI driver while Kubernetes still has code of its own for them.
func awsStorageGates(f *facts, c *component) {
	if f.Cloud.Provider != AWS || f.Cloud.Controller != ExternalController {
		return
	}
	const reason = "the built-in EBS code cannot work without the built-in cloud code, so the CSI driver takes over"
	minor := f.version.Minor
	if 21 <= minor && minor <= 30 {
		c.merge(flagGates, []string{"InTreePluginAWSUnregister=true"}, reason, fieldController)
	}
	// The gate appeared in 1.14.
	if 14 <= minor && minor < 27 {
		c.merge(flagGates, []string{"CSIMigrationAWS=true"}, reason, fieldController)
	}
}
