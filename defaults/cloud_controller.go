package defaults

import (
	"cmp"
	"strconv"
)

// cloudControllerRules give the flags to install the cloud's controller with.
var cloudControllerRules = []rule{
	cloudControllerNote,
	cloudControllerBasics,
	cloudControllerAccount,
	cloudControllerRanges,
	cloudControllerRoutes,
}

// cloudControllerUnchecked starts the note that every cloud controller gets.
const cloudControllerUnchecked = "the cloud controller's flags are not checked against a real program"

func cloudControllerNote(_ *facts, c *component) {
	c.note(codeCloudControllerUnchecked, ComponentPath(c.Name), cloudControllerUnchecked+", and no file runs it", "pass them to the controller that you install")
}

// cloudControllerBasics sets what a cloud's controller needs, whoever installs it.
func cloudControllerBasics(f *facts, c *component) {
	provider := f.Cloud.Provider
	c.set("leader-elect", "true", reasonLeaderElect, "")
	// DigitalOcean's program needs no more.
	if provider == DigitalOcean {
		return
	}
	c.set("cloud-provider", cmp.Or(provider.Traits().ControllerName, string(provider)), "the program's own name for "+provider.Traits().Title, fieldProvider)
	c.set("use-service-account-credentials", "true", reasonOwnCredentials, "")
	c.set("v", "2", "logs what it changes in the cloud, without each request", "")
	switch provider {
	case GCE:
		c.set("cluster-name", hyphenated(f.Name), "the cluster's name, without the dots that GCE refuses", fieldName)
	case AWS, OpenStack:
		c.set("cluster-name", f.Name, reasonClusterName, fieldName)
	case Azure:
		c.set("cluster-name", f.Name, reasonClusterName, fieldName)
		c.set(flagControllers, "*,-cloud-node", "on Azure, the cloud-node-manager on each node does that controller's work", fieldProvider)
	case Hetzner:
		c.set("allow-untagged-cloud", "true", "Hetzner's servers carry no cluster id that it could check", fieldProvider)
	}
}

func cloudControllerAccount(f *facts, c *component) {
	switch f.Cloud.Provider {
	case Azure:
		c.set("cloud-config", azureConfigFile, reasonAzureFile, fieldProvider)
	case OpenStack:
		c.set("cloud-config", "/etc/kubernetes/cloud.conf", "names the OpenStack site and account; you provide this file", fieldProvider)
	}
}

func cloudControllerRanges(f *facts, c *component) {
	const flag = "allocate-node-cidrs"
	switch {
	case f.Cloud.Provider == DigitalOcean:
		return
	case f.Cloud.Provider == GCE && f.ipAliases():
		allocateFromGCE(c)
	case f.Networking.Plugin == Kubenet:
		c.set(flag, "true", "without this it makes no routes to the nodes' pod ranges", fieldPlugin)
	default:
		c.set(flag, "false", reasonOthersAllocate, fieldPlugin)
	}
	c.set("cluster-cidr", joinPrefixes(f.addresses.Pods), reasonPodRanges, fieldPods)
}

// allocateFromGCE has the cloud controller take each node's pod range from its machine.
func allocateFromGCE(c *component) {
	c.set("allocate-node-cidrs", "true", "reads each node's pod range from GCE", fieldPlugin)
	c.set("cidr-allocator-type", "CloudAllocator", "a node's pod range is its alias range in GCE", fieldPlugin)
}

func cloudControllerRoutes(f *facts, c *component) {
	if f.Cloud.Provider != DigitalOcean {
		setCloudRoutes(f, c, f.Networking.Plugin == Kubenet)
	}
}

// setCloudRoutes tells the cloud controller whether the plugin needs a route to each node's pod range.
func setCloudRoutes(f *facts, c *component, needed bool) {
	reason := " needs no routes in the cloud"
	if needed {
		reason = " has no overlay, so the cloud must route each node's pod range"
	}
	c.set("configure-cloud-routes", strconv.FormatBool(needed), string(f.Networking.Plugin)+reason, fieldPlugin)
}
