package rules

import (
	"cmp"
	"net/netip"
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// cloudControllerRules give the flags to install the cloud's controller with.
var cloudControllerRules = []engine.Rule{
	cloudControllerNote,
	CloudControllerBasics,
	cloudControllerAccount,
	cloudControllerRanges,
	cloudControllerRoutes,
}

// CloudControllerUnchecked starts the note that every cloud controller gets.
const CloudControllerUnchecked = "the cloud controller's flags are not checked against a real program"

func cloudControllerNote(_ *engine.Facts, c *engine.Component) {
	c.Note(model.CodeCloudControllerUnchecked, model.ComponentPath(c.Name), CloudControllerUnchecked+", and no file runs it", "pass them to the controller that you install")
}

// CloudControllerBasics sets what a cloud's controller needs, whoever installs it.
func CloudControllerBasics(f *engine.Facts, c *engine.Component) {
	provider := f.Cloud.Provider
	c.Set("leader-elect", "true", ReasonLeaderElect, "")
	// DigitalOcean's program needs no more.
	if provider == model.DigitalOcean {
		return
	}
	c.Set("cloud-provider", cmp.Or(provider.Traits().ControllerName, string(provider)), "the program's own name for "+provider.Traits().Title, model.FieldProvider)
	// The roles that Azure and Hetzner ship may not make tokens for other accounts.
	if provider != model.Azure && provider != model.Hetzner {
		c.Set("use-service-account-credentials", "true", ReasonOwnCredentials, "")
	}
	c.Set("v", "2", "logs what it changes in the cloud, without each request", "")
	switch provider {
	case model.GCE:
		c.Set("cluster-name", phrase.Hyphenated(f.Name), "the cluster's name, without the dots that GCE refuses", model.FieldName)
	case model.AWS, model.OpenStack:
		c.Set("cluster-name", f.Name, ReasonClusterName, model.FieldName)
	case model.Azure:
		c.Set("cluster-name", f.Name, ReasonClusterName, model.FieldName)
		c.Set(flags.Controllers, "*,-cloud-node", "on Azure, the cloud-node-manager on each node does that controller's work", model.FieldProvider)
	case model.Hetzner:
		c.Set("allow-untagged-cloud", "true", "Hetzner's servers carry no cluster id that it could check", model.FieldProvider)
	}
}

func cloudControllerAccount(f *engine.Facts, c *engine.Component) {
	switch f.Cloud.Provider {
	case model.Azure:
		c.Set("cloud-config", azureConfigFile, reasonAzureFile, model.FieldProvider)
	case model.OpenStack:
		c.Set("cloud-config", "/etc/kubernetes/cloud.conf", "names the OpenStack site and account; you provide this file", model.FieldProvider)
	}
}

func cloudControllerRanges(f *engine.Facts, c *engine.Component) {
	const flag = "allocate-node-cidrs"
	switch {
	case f.Cloud.Provider == model.DigitalOcean:
		return
	case f.Cloud.Provider == model.GCE && f.IPAliases():
		AllocateFromGCE(c)
	case f.Networking.Plugin == model.AzureCNI && f.NeedsPodRoutes():
		// A route for a part of the IPv4 range would take addresses from the machines' own subnet.
		const reason = "azure-cni takes a pod's IPv6 address from a range of its node, which the cloud must route"
		ipv6 := slices.DeleteFunc(slices.Clone(f.Addresses.Pods), func(pods netip.Prefix) bool { return pods.Addr().Is4() })
		c.Set(flag, "true", reason, model.FieldIPFamily)
		c.Set("cluster-cidr", engine.JoinPrefixes(ipv6), reason, model.FieldPods)
		return
	case f.NeedsPodRoutes():
		c.Set(flag, "true", "without this it makes no routes to the nodes' pod ranges", model.FieldPlugin)
	default:
		c.Set(flag, "false", ReasonOthersAllocate, model.FieldPlugin)
	}
	if !f.Addresses.PodsUnwritten {
		c.Set("cluster-cidr", engine.JoinPrefixes(f.Addresses.Pods), ReasonPodRanges, model.FieldPods)
	}
}

// AllocateFromGCE has the cloud controller take each node's pod range from its machine.
func AllocateFromGCE(c *engine.Component) {
	c.Set("allocate-node-cidrs", "true", "reads each node's pod range from GCE", model.FieldPlugin)
	c.Set("cidr-allocator-type", "CloudAllocator", "a node's pod range is its alias range in GCE", model.FieldPlugin)
}

func cloudControllerRoutes(f *engine.Facts, c *engine.Component) {
	if f.Cloud.Provider != model.DigitalOcean {
		SetCloudRoutes(f, c, f.NeedsPodRoutes())
	}
}

// SetCloudRoutes tells the cloud controller whether the plugin needs a route to each node's pod range.
func SetCloudRoutes(f *engine.Facts, c *engine.Component, needed bool) {
	reason := " needs no routes in the cloud"
	if needed {
		reason = " has no overlay, so the cloud must route each node's pod range"
	}
	c.Set("configure-cloud-routes", strconv.FormatBool(needed), string(f.Networking.Plugin)+reason, model.FieldPlugin)
}
