package kops

import (
	"cmp"
	"fmt"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/rules"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// cloudController sets what kOps 1.37 runs the cloud's controller with.
func cloudController(f *engine.Facts, c *engine.Component) {
	c.Note(model.CodeCloudControllerUnchecked, model.ComponentPath(c.Name), rules.CloudControllerUnchecked, "")
	c.Image = cloudControllerImage(f)
	rules.CloudControllerBasics(f, c)
	if f.Cloud.Provider != model.DigitalOcean {
		engine.ApplyAll(f, c, cloudAddon, cloudRanges, cloudRoutes)
	}
}

func cloudControllerImage(f *engine.Facts) string {
	switch f.Cloud.Provider {
	case model.AWS:
		return "registry.k8s.io/provider-aws/cloud-controller-manager:v1.37.1"
	case model.GCE:
		return "registry.k8s.io/cloud-provider-gcp/cloud-controller-manager:v37.2.5"
	case model.Azure:
		return "mcr.microsoft.com/oss/v2/kubernetes/azure-cloud-controller-manager:v1.37.3"
	case model.Hetzner:
		return "hetznercloud/hcloud-cloud-controller-manager:v1.39.2"
	case model.DigitalOcean:
		return "digitalocean/digitalocean-cloud-controller-manager:v0.1.45"
	case model.OpenStack:
		return fmt.Sprintf("registry.k8s.io/provider-os/openstack-cloud-controller-manager:v1.%d.%s", f.Version.Minor, cmp.Or(phrase.When(f.Version.Minor == 37, "1"), "0"))
	}
	return ""
}

// cloudAddon is where kOps's add-on for each cloud differs from the basics.
func cloudAddon(f *engine.Facts, c *engine.Component) {
	switch f.Cloud.Provider {
	case model.Hetzner:
		c.Remove("leader-elect")
		c.Set("leader-elect", "false", "kOps runs one copy on Hetzner", model.FieldProvider)
		return
	case model.Azure:
		const reason = "kOps's add-on for Azure always passes it"
		c.Set("cloud-config", "", "the configuration is read from a Secret, not from a file", model.FieldProvider)
		c.Set("cloud-config-secret-name", "azure-cloud-provider", reason, model.FieldProvider)
		c.Set("enable-dynamic-reloading", "true", reason, model.FieldProvider)
		c.Set("route-reconciliation-period", "10s", reason, model.FieldProvider)
		c.Set("secure-port", "10268", reason, model.FieldProvider)
		return
	case model.GCE:
		c.Set(flags.Controllers, "*", "every controller that is on by default runs", model.FieldProvider)
	case model.OpenStack:
		c.Remove("cluster-name")
		c.Set("node-status-update-frequency", "1h0m0s", "kOps replaces machines and never changes them, so the cloud is seldom asked", model.FieldProvider)
	}
	c.SetPath("cloud-config", "/etc/kubernetes/cloud.config", "kOps describes the cluster's place in the cloud here")
}

func cloudRanges(f *engine.Facts, c *engine.Component) {
	const flag = "allocate-node-cidrs"
	switch provider := f.Cloud.Provider; {
	case provider == model.OpenStack:
		return
	case f.Provides(engine.PodRanges):
		c.Set(flag, "false", "with IPv6, kOps's own controller gives each node its pod range", model.FieldIPFamily)
		return
	case provider == model.GCE:
		rules.AllocateFromGCE(c)
	case provider == model.Azure:
		c.Set(flag, "false", rules.ReasonOthersAllocate, model.FieldPlugin)
	default:
		c.Set(flag, "true", "kOps turns this on so that routes can be made; the controller manager still cuts the ranges", model.FieldProvider)
	}
	c.Set("cluster-cidr", engine.JoinPrefixes(f.Addresses.Pods), rules.ReasonPodRanges, model.FieldPods)
}

func cloudRoutes(f *engine.Facts, c *engine.Component) {
	switch provider := f.Cloud.Provider; {
	case provider == model.OpenStack || provider == model.GCE && !f.IPAliases():
	case provider == model.Hetzner:
		c.Set("configure-cloud-routes", "false", "kOps makes no routes on Hetzner", model.FieldPlugin)
	default:
		rules.SetCloudRoutes(f, c, f.NeedsPodRoutes())
	}
}
