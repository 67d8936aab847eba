package defaults

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

var kubeletRules = []rule{
	cloudProvider,
	clusterDNS,
	nodeIP,
	cloudMaxPods,
	azureKubelet,
	windowsKubelet,
}

// clusterDNS follows an address that the user chose over the one that the installer would.
func clusterDNS(f *facts, c *component) {
	dns := f.addresses.ClusterDNS
	if dns.IsValid() && len(f.addresses.Services) > 0 && dns != tenthAddress(f.addresses.Services[0]) {
		c.set("cluster-dns", dns.String(), reasonClusterDNS, fieldClusterDNS)
	}
}

func nodeIP(f *facts, c *component) {
	if f.ipv6First() && !f.provides(svcNodeAddresses) && c.Version.Minor >= 18 {
		c.set("node-ip", "::", "the node registers its IPv6 address, where it would otherwise prefer IPv4", fieldIPFamily)
	}
}

// enforceNodeLimits takes out of a kubelet's settings what its system or its version lacks.
func enforceNodeLimits(f *facts, c *component) {
	if c.Name != Kubelet {
		return
	}
	if c.pool.OS == Windows {
		dropLinuxSettings(f, c)
	}
	dropAbsentOldFlags(c)
}

// oldKubeletFlags are the few whose history is known from before the catalog starts.
var oldKubeletFlags = []struct {
	name           string
	added, removed int
}{
	{"allow-privileged", 0, 15},
	{"cadvisor-port", 0, 12},
	{"pod-max-pids", 10, catalog.Oldest},
}

func dropAbsentOldFlags(c *component) {
	minor := c.Version.Minor
	if minor >= catalog.Oldest {
		return
	}
	for _, flag := range oldKubeletFlags {
		s := c.Setting(flag.name)
		if s == nil || flag.added <= minor && minor < flag.removed {
			continue
		}
		message := fmt.Sprintf("the kubelet of 1.%d has no %s", minor, flag.name)
		if s.Source == FromUser {
			c.fail(codeBeforeCatalog, s.Input, message, "remove it")
			continue
		}
		c.note(codeBeforeCatalog, fieldVersion, message+", so that default is left out", "")
		c.remove(flag.name)
	}
}

// networkPlugin tells a kubelet that still has dockershim how to wire pods.
func networkPlugin(f *facts, c *component) {
	if f.Networking.Plugin == Kubenet && f.Networking.Policy != CalicoPolicy {
		c.set("network-plugin", "kubenet", "the kubelet's built-in bridge wires the pods", fieldPlugin)
		return
	}
	c.set("network-plugin", "cni", "a CNI plugin wires the pods", fieldPlugin)
}

// manifestsFolder holds the static pods.
const manifestsFolder = "/etc/kubernetes/manifests"
