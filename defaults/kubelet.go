package defaults

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// codeBeforeCatalog: A flag is known not to exist in a version older than the catalog.
const codeBeforeCatalog Code = "not-in-old-version"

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
	if f.ipv6First() && f.Target != KopsTarget && c.Version.Minor >= 18 {
		c.set("node-ip", "::", "the node registers its IPv6 address, where it would otherwise prefer IPv4", fieldIPFamily)
	}
}

func enforceKubelet(f *facts, c *component) {
	if f.Target == Plain && (f.Cloud.Provider == Azure || c.pool.OS == Windows) {
		for _, s := range fixedKubeletSettings(f, c) {
			c.enforce(s.Flag, s.Value, s.Reason, s.Input).Plumbing = s.Plumbing
		}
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
