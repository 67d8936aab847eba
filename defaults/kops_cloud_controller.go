package defaults

import (
	"cmp"
	"fmt"
)

// kopsCloudController sets what kOps 1.37 runs the cloud's controller with.
func kopsCloudController(f *facts, c *component) {
	c.note(codeCloudControllerUnchecked, ComponentPath(c.Name), cloudControllerUnchecked, "")
	c.Image = kopsCloudControllerImage(f)
	cloudControllerBasics(f, c)
	if f.Cloud.Provider != DigitalOcean {
		applyAll(f, c, kopsCloudAddon, kopsCloudRanges, kopsCloudRoutes)
	}
}

func kopsCloudControllerImage(f *facts) string {
	switch f.Cloud.Provider {
	case AWS:
		return "registry.k8s.io/provider-aws/cloud-controller-manager:v1.37.1"
	case GCE:
		return "registry.k8s.io/cloud-provider-gcp/cloud-controller-manager:v37.2.5"
	case Azure:
		return "mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.37.3"
	case Hetzner:
		return "hetznercloud/hcloud-cloud-controller-manager:v1.39.2"
	case DigitalOcean:
		return "digitalocean/digitalocean-cloud-controller-manager:v0.1.45"
	case OpenStack:
		return fmt.Sprintf("registry.k8s.io/provider-os/openstack-cloud-controller-manager:v1.%d.%s", f.version.Minor, cmp.Or(when(f.version.Minor == 37, "1"), "0"))
	}
	return ""
}

// kopsCloudAddon is where kOps's add-on for each cloud differs from the basics.
func kopsCloudAddon(f *facts, c *component) {
	switch f.Cloud.Provider {
	case Hetzner:
		c.remove("leader-elect")
		c.set("leader-elect", "false", "kOps runs one copy on Hetzner", fieldProvider)
		return
	case Azure:
		const reason = "kOps's add-on for Azure always passes it"
		c.remove("use-service-account-credentials")
		c.set("cloud-config", "", "the configuration is read from a Secret, not from a file", fieldProvider)
		c.set("cloud-config-secret-name", "azure-cloud-provider", reason, fieldProvider)
		c.set("enable-dynamic-reloading", "true", reason, fieldProvider)
		c.set("route-reconciliation-period", "10s", reason, fieldProvider)
		c.set("secure-port", "10268", reason, fieldProvider)
		return
	case GCE:
		c.set(flagControllers, "*", "every controller that is on by default runs", fieldProvider)
	case OpenStack:
		c.remove("cluster-name")
		c.set("node-status-update-frequency", "1h0m0s", "kOps replaces machines and never changes them, so the cloud is seldom asked", fieldProvider)
	}
	c.setPath("cloud-config", "/etc/kubernetes/cloud.config", "kOps describes the cluster's place in the cloud here")
}

func kopsCloudRanges(f *facts, c *component) {
	const flag = "allocate-node-cidrs"
	switch provider := f.Cloud.Provider; {
	case provider == OpenStack:
		return
	case f.provides(svcPodRanges):
		c.set(flag, "false", "with IPv6, kOps's own controller gives each node its pod range", fieldIPFamily)
		return
	case provider == GCE:
		allocateFromGCE(c)
	case provider == Azure:
		c.set(flag, "false", reasonOthersAllocate, fieldPlugin)
	default:
		c.set(flag, "true", "kOps turns this on so that routes can be made; the controller manager still cuts the ranges", fieldProvider)
	}
	c.set("cluster-cidr", joinPrefixes(f.addresses.Pods), reasonPodRanges, fieldPods)
}

func kopsCloudRoutes(f *facts, c *component) {
	switch provider, plugin := f.Cloud.Provider, f.Networking.Plugin; {
	case provider == OpenStack || provider == GCE && !f.ipAliases():
	case provider == Hetzner:
		c.set("configure-cloud-routes", "false", "kOps makes no routes on Hetzner", fieldPlugin)
	default:
		setCloudRoutes(f, c, plugin == Kubenet || provider == Azure && plugin == Kindnet)
	}
}
