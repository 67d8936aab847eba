package k3s

import (
	"fmt"
	"net/netip"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/rules"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// The controller manager's own sizes for a node's pod range.
const (
	usualMaskIPv4 = 24
	usualMaskIPv6 = 64
)

// nodeMasks names only a size that the controller manager would not choose by itself.
func nodeMasks(f *engine.Facts, c *engine.Component) {
	for _, pods := range f.Addresses.Pods {
		flag, mask, usual, input := flags.NodeMaskIPv4, f.Addresses.NodeMaskIPv4, usualMaskIPv4, model.FieldMaskIPv4
		if pods.Addr().Is6() {
			flag, mask, usual, input = flags.NodeMaskIPv6, f.Addresses.NodeMaskIPv6, usualMaskIPv6, model.FieldMaskIPv6
		}
		if mask != 0 && mask != usual {
			c.Set(flag, strconv.Itoa(mask), fmt.Sprintf("each node gets a /%d of %s", mask, pods), input)
		}
	}
}

// nodeLocalDNS sends pods to a cache on each node. The installer's DNS Service stays where it is.
func nodeLocalDNS(f *engine.Facts, c *engine.Component) {
	dns := f.Addresses.ClusterDNS
	if dns.IsValid() && seq.Count(f.Addresses.Services, func(p netip.Prefix) bool { return p.Contains(dns) }) == 0 {
		c.Set("cluster-dns", dns.String(), rules.ReasonClusterDNS, model.FieldClusterDNS)
	}
}

const reasonProtectKernel = "the kubelet stops at a kernel setting that it would otherwise change"

// protectKernel follows both installers' own guides to hardening.
func protectKernel(f *engine.Facts, c *engine.Component) {
	if f.Features.Hardening == model.CIS {
		c.Set("protect-kernel-defaults", "true", reasonProtectKernel, model.FieldHardening)
	}
}

// dedicatedServers uses the taint that the installers' own add-ons tolerate.
func dedicatedServers(f *engine.Facts, c *engine.Component) {
	if c.Pool == model.ControlPlanePool && !f.ControlPlane.TakesPods() {
		c.Set(flags.Taints, "CriticalAddonsOnly=true:NoExecute", "keeps ordinary pods off the servers", model.FieldSchedulable)
	}
}

// externalEtcdFiles gives the user's certificates for etcd a place.
func (in Installer) externalEtcdFiles(f *engine.Facts, c *engine.Component) {
	if len(f.Etcd.Servers) > 0 && *f.Etcd.TLS {
		folder := in.configFolder() + "/etcd/"
		c.Set("etcd-cafile", folder+"ca.crt", reasonEtcdCA, model.FieldEtcdServers)
		c.Set("etcd-certfile", folder+"client.crt", reasonEtcdCert, model.FieldEtcdServers)
		c.Set("etcd-keyfile", folder+"client.key", reasonEtcdKey, model.FieldEtcdServers)
	}
}
