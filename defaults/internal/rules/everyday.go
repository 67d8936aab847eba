package rules

import (
	"fmt"
	"net"
	"net/netip"

	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// serveMetrics opens each component's metrics to other nodes. The API server's and the kubelet's are open already.
func serveMetrics(f *engine.Facts, c *engine.Component) {
	if !f.Features.Metrics || c.Version.FlagsOnly() {
		return
	}
	everywhere := "0.0.0.0"
	if f.IPv6First() {
		everywhere = "::"
	}
	switch c.Name {
	case model.ControllerManager, model.Scheduler:
		if bound, err := netip.ParseAddr(c.Effective("bind-address")); err == nil && bound.IsLoopback() {
			c.Set("bind-address", everywhere, "Prometheus can reach it from another node; it still needs a token that may read metrics", model.FieldMetrics)
		}
	case model.Kubelet:
		if !f.Provides(engine.KubeletCertificates) && !f.ControlPlane.Hosted && c.Setting("rotate-server-certificates") == nil {
			c.Set("rotate-server-certificates", "true", "metrics-server can verify the kubelet, and needs no --kubelet-insecure-tls", model.FieldMetrics)
			c.Note(model.CodeLeftToYou, model.FieldMetrics, "metrics, logs and exec fail on a node until its serving certificate is approved",
				"approve each with kubectl certificate approve, or run an approver")
		}
	case model.EtcdComponent:
		if f.OpensEtcdMetrics() {
			serveOpenMetrics(f, c, "listen-metrics-urls", "http://", everywhere, "2381")
		}
	case model.Proxy:
		serveOpenMetrics(f, c, "metrics-bind-address", "", everywhere, "10249")
	}
}

// serveOpenMetrics is for a program that cannot ask a caller for credentials. A hardened cluster keeps it closed.
func serveOpenMetrics(f *engine.Facts, c *engine.Component, flag, scheme, host, port string) {
	if f.Features.Hardening == model.CIS {
		c.Note(model.CodeOpenMetrics, model.FieldMetrics, fmt.Sprintf("%s cannot ask for credentials, so with hardening its metrics stay on the node", c.Name),
			"scrape port "+port+" from an agent on each node, or set "+flag+" yourself")
		return
	}
	c.Set(flag, scheme+net.JoinHostPort(host, port), "Prometheus can reach it from another node; this port gives no access to the cluster's data", model.FieldMetrics)
	c.Note(model.CodeOpenMetrics, model.FieldMetrics, fmt.Sprintf("%s serves its metrics on port %s without asking for credentials", c.Name, port),
		"keep that port closed to all but the cluster's own nodes and pods")
}

// smallestMachine is the least that kubeadm asks for. It stands in for a size that is not known.
var smallestMachine = cloud.Size{CPUs: 2, MemoryMiB: 2048}

// A tier reserves a share of the next so many units.
type tier struct{ units, perTenThousand int }

// The tiers are those that GKE publishes, in millicores and MiB. The last takes all the rest.
var (
	cpuTiers    = []tier{{1000, 600}, {1000, 100}, {2000, 50}, {1 << 30, 25}}
	memoryTiers = []tier{{4 << 10, 2500}, {4 << 10, 2000}, {8 << 10, 1000}, {112 << 10, 600}, {1 << 30, 200}}
)

func reserved(amount int, tiers []tier) (sum int) {
	for _, t := range tiers {
		share := min(amount, t.units)
		sum, amount = sum+share*t.perTenThousand/10_000, amount-share
	}
	return sum
}

// reserveResources keeps pods from starving the kubelet, the runtime and the system.
func reserveResources(f *engine.Facts, c *engine.Component) {
	if c.Name != model.Kubelet || !f.Features.Reservations {
		return
	}
	size, known := cloud.SizeOf(string(f.Cloud.Provider), c.NodePool.MachineType)
	if !known {
		size = smallestMachine
	}
	if !known && c.Pool != "" {
		c.Note(model.CodeUnknownMachineSize, c.NodePool.Path+".machineType", "the size of the machines in "+c.Pool+" is not known, so they get the reservations of 2 CPUs and 2 GiB",
			"give a machine type, or set kube-reserved; on bare metal, write the size like 4cpu-16gb")
	}
	c.Set("kube-reserved", fmt.Sprintf("cpu=%dm,ephemeral-storage=1Gi,memory=%dMi", reserved(size.CPUs*1000, cpuTiers), reserved(size.MemoryMiB, memoryTiers)),
		fmt.Sprintf("the kubelet's and the runtime's share of %d CPUs and %.4g GiB", size.CPUs, float64(size.MemoryMiB)/1024), model.FieldReservations)
	if c.NodePool.OS != model.Windows {
		c.Set("system-reserved", "cpu=50m,memory=128Mi", "systemd and sshd keep working on a full node", model.FieldReservations)
	}
}

// allowSwap lets a Linux kubelet start beside swap, and share it out.
func allowSwap(f *engine.Facts, c *engine.Component) {
	if c.Name != model.Kubelet || !f.Features.Swap || c.NodePool.OS == model.Windows {
		return
	}
	c.Set("fail-swap-on", "false", "the kubelet starts on a node that has swap", model.FieldSwap)
	if c.Version.Minor < 22 {
		return
	}
	c.Put(model.Setting{
		Field: "memorySwap.swapBehavior", Value: "LimitedSwap", Input: model.FieldSwap,
		Reason: "a Burstable pod may swap in proportion to its memory request; this needs cgroup v2",
	})
	if c.Version.Minor < 30 {
		c.Merge(flags.Gates, []string{"NodeSwap=true"}, "before 1.30 swap is behind a gate", model.FieldSwap)
	}
}

// kitResolver does what an installer would: it keeps systemd-resolved's loopback address from reaching pods.
func kitResolver(f *engine.Facts, c *engine.Component) {
	if c.Name == model.Kubelet && f.Kit.On() && f.Traits.Unmanaged && c.NodePool.OS != model.Windows {
		c.Set("resolv-conf", model.KitResolver, "the prepare script links it to the list of real name servers", model.FieldKit)
	}
}
