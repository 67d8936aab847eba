package defaults

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// codeCloudControllerUnchecked: The cloud controller's flags are not checked against a real program.
const codeCloudControllerUnchecked Code = "cloud-controller-unchecked"

// cloudControllerRules give, on kops, what kOps 1.37 does unasked, and elsewhere the flags to install the controller with.
var cloudControllerRules = []rule{
	cloudControllerImage,
	cloudControllerBasics,
	cloudControllerRanges,
	cloudControllerRoutes,
	cloudControllerQuirks,
}

// cloudControllerImage names an image only on kops: elsewhere the user picks a release.
func cloudControllerImage(f *facts, c *component) {
	message := "the cloud controller's flags are not checked against a real program"
	if f.Target != KopsTarget {
		c.note(codeCloudControllerUnchecked, componentField(c.Name), message+", and no file runs it", "pass them to the controller that you install")
		return
	}
	c.note(codeCloudControllerUnchecked, componentField(c.Name), message, "")
	switch f.Cloud.Provider {
	case AWS:
		c.Image = "registry.k8s.io/provider-aws/cloud-controller-manager:v1.37.1"
	case GCE:
		c.Image = "registry.k8s.io/cloud-provider-gcp/cloud-controller-manager:v37.2.5"
	case Azure:
		c.Image = "mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.37.3"
	case Hetzner:
		c.Image = "hetznercloud/hcloud-cloud-controller-manager:v1.39.2"
	case DigitalOcean:
		c.Image = "digitalocean/digitalocean-cloud-controller-manager:v0.1.45"
	case OpenStack:
		c.Image = fmt.Sprintf("registry.k8s.io/provider-os/openstack-cloud-controller-manager:v1.%d.%s", f.version.Minor, cmp.Or(when(f.version.Minor == 37, "1"), "0"))
	}
}

func cloudControllerBasics(f *facts, c *component) {
	provider, kops := f.Cloud.Provider, f.Target == KopsTarget
	if kops && provider == Hetzner {
		c.set("leader-elect", "false", "kOps runs one copy on Hetzner", fieldProvider)
	} else {
		c.set("leader-elect", "true", reasonLeaderElect, "")
	}
	// DigitalOcean's program needs no more.
	if provider == DigitalOcean {
		return
	}
	c.set("cloud-provider", cmp.Or(when(provider == Hetzner, "hcloud"), string(provider)), "the program's own name for "+provider.traits().title, fieldProvider)
	if !kops || provider != Azure {
		c.set("use-service-account-credentials", "true", reasonOwnCredentials, "")
	}
	c.set("v", "2", "logs what it changes in the cloud, without each request", "")

	switch {
	case provider == GCE:
		c.set("cluster-name", hyphenated(f.Name), "the cluster's name, without the dots that GCE refuses", fieldName)
	case provider == AWS || provider == Azure || provider == OpenStack && !kops:
		c.set("cluster-name", f.Name, reasonClusterName, fieldName)
	}
	switch {
	case kops && provider != Hetzner && provider != Azure:
		c.setPath("cloud-config", "/etc/kubernetes/cloud.config", "kOps describes the cluster's place in the cloud here")
	case !kops && provider == Azure:
		c.set("cloud-config", azureConfigFile, reasonAzureFile, fieldProvider)
	case !kops && provider == OpenStack:
		c.set("cloud-config", "/etc/kubernetes/cloud.conf", "names the OpenStack site and account; you provide this file", fieldProvider)
	}
}

func cloudControllerRanges(f *facts, c *component) {
	const flag = "allocate-node-cidrs"
	provider, kops := f.Cloud.Provider, f.Target == KopsTarget
	switch {
	case provider == DigitalOcean || kops && provider == OpenStack:
		return
	case f.installerIPAM():
		c.set(flag, "false", "with IPv6, kOps's own controller gives each node its pod range", fieldIPFamily)
		return
	case provider == GCE && (kops || f.ipAliases()):
		c.set(flag, "true", "reads each node's pod range from GCE", fieldPlugin)
		c.set("cidr-allocator-type", "CloudAllocator", "a node's pod range is its alias range in GCE", fieldPlugin)
	case kops && provider != Azure:
		c.set(flag, "true", "kOps turns this on so that routes can be made; the controller manager still cuts the ranges", fieldProvider)
	case !kops && f.Networking.Plugin == Kubenet:
		c.set(flag, "true", "without this it makes no routes to the nodes' pod ranges", fieldPlugin)
	default:
		c.set(flag, "false", "the controller manager or the plugin gives out pod addresses", fieldPlugin)
	}
	c.set("cluster-cidr", joinPrefixes(f.addresses.Pods), reasonPodRanges, fieldPods)
}

func cloudControllerRoutes(f *facts, c *component) {
	provider, plugin, kops := f.Cloud.Provider, f.Networking.Plugin, f.Target == KopsTarget
	if provider == DigitalOcean || kops && (provider == OpenStack || provider == GCE && !f.ipAliases()) {
		return
	}
	routes := plugin == Kubenet || kops && provider == Azure && plugin == Kindnet
	reason := string(plugin) + " needs no routes in the cloud"
	switch {
	case kops && provider == Hetzner:
		routes, reason = false, "kOps makes no routes on Hetzner"
	case routes:
		reason = string(plugin) + " has no overlay, so the cloud must route each node's pod range"
	}
	c.set("configure-cloud-routes", strconv.FormatBool(routes), reason, fieldPlugin)
}

func cloudControllerQuirks(f *facts, c *component) {
	switch provider, kops := f.Cloud.Provider, f.Target == KopsTarget; {
	case provider == Azure:
		c.set(flagControllers, "*,-cloud-node", "on Azure, the cloud-node-manager on each node does that controller's work", fieldProvider)
		if kops {
			const reason = "kOps's add-on for Azure always passes it"
			c.set("cloud-config", "", "the configuration is read from a Secret, not from a file", fieldProvider)
			c.set("cloud-config-secret-name", "azure-cloud-provider", reason, fieldProvider)
			c.set("enable-dynamic-reloading", "true", reason, fieldProvider)
			c.set("route-reconciliation-period", "10s", reason, fieldProvider)
			c.set("secure-port", "10268", reason, fieldProvider)
		}
	case provider == Hetzner:
		c.set("allow-untagged-cloud", "true", "Hetzner's servers carry no cluster id that it could check", fieldProvider)
	case kops && provider == GCE:
		c.set(flagControllers, "*", "every controller that is on by default runs", fieldProvider)
	case kops && provider == OpenStack:
		c.set("node-status-update-frequency", "1h0m0s", "kOps replaces machines and never changes them, so the cloud is seldom asked", fieldProvider)
	}
}

// hyphenated gives a name for a cloud that allows no dots.
func hyphenated(name string) string { return strings.ReplaceAll(name, ".", "-") }
