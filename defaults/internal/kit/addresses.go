package kit

import (
	"fmt"
	"net/netip"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/internal/seq"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	kubeVIPImage   = "ghcr.io/kube-vip/kube-vip:v1.2.3"
	metalLBRelease = "0.16.1"
)

// kubeVIP is empty where the installer makes the machines, and so holds the address in its own way.
func kubeVIP(f *engine.Facts, plan *model.Plan) []model.AddOn {
	host, port := f.ControlPlane.HostAndPort()
	address, err := netip.ParseAddr(host)
	if f.Kit.VirtualIP != model.KubeVIP || err != nil || f.ControlPlane.Hosted || f.Provides(engine.Machines) {
		return nil
	}
	own := securePort(plan)
	if port != "" && port != own {
		f.Fail(model.CodeKitMisfit, model.FieldEndpoint, fmt.Sprintf("kube-vip moves an address and forwards no port, so nothing would answer on %s", port), "use the API server's port, "+own)
	}
	var v values
	v.set("address", address.String(), "the API's endpoint", model.FieldEndpoint)
	v.set("port", own, "it asks the API server of its own node, which answers before the address does", model.FieldEndpoint)
	v.set("vip_subnet", fmt.Sprint(address.BitLen()), "the address adds no route to the node", model.FieldEndpoint)
	v.set("vip_arp", "true", "the leader announces the address on the interface of the default route", model.FieldVirtualIP)
	v.set("cp_enable", "true", "it holds the control plane's address, and no Service's", model.FieldVirtualIP)
	v.set("cp_namespace", "kube-system", "holds its lease", "")
	v.set("vip_leaderelection", "true", "one node has the address at a time", "")
	v.set("vip_leaseduration", "15", "another node takes over this many seconds after the leader fails", "")
	v.set("vip_renewdeadline", "10", "a slow etcd does not cost the leader its address at once", "")
	v.set("vip_retryperiod", "2", "seconds between its tries for the lease", "")
	return []model.AddOn{{Name: "kube-vip", Role: model.VirtualIPAddOn, Namespace: "kube-system", Image: kubeVIPImage, Values: v}}
}

const reasonAddresses = "the addresses that Services of type LoadBalancer may get"

func balancer(f *engine.Facts) []model.AddOn {
	switch f.Kit.LoadBalancer {
	case model.MetalLB:
		return metalLB(f)
	case model.CiliumBalancer:
		return ciliumBalancer(f)
	}
	return nil
}

func metalLB(f *engine.Facts) []model.AddOn {
	var v, pool, announce values
	v.set("frrk8s.enabled", false, "addresses are announced with ARP, so no BGP router is needed", model.FieldServiceBalancer)
	if f.ControlPlane.TakesPods() {
		v.set("speaker.ignoreExcludeLB", true, "control-plane nodes announce addresses too, whatever their labels say", model.FieldSchedulable)
	}
	pool.set("spec.addresses", seq.Map(f.Addresses.LoadBalancers, func(span cidr.Span) any { return span.String() }), reasonAddresses, model.FieldLoadBalancers)
	announce.set("spec.ipAddressPools", []any{"default"}, "one node answers ARP for each address of that pool", model.FieldServiceBalancer)

	const namespace, api = "metallb-system", "metallb.io/v1beta1"
	chart := &model.Chart{Repository: "https://metallb.github.io/metallb", Name: "metallb", Version: metalLBRelease, Workload: "deployment/metallb-controller"}
	return []model.AddOn{
		{Name: "metallb", Role: model.BalancerAddOn, Namespace: namespace, Chart: chart, Values: v},
		{Name: "metallb-pool", Role: model.BalancerAddOn, Namespace: namespace, APIVersion: api, Kind: "IPAddressPool", Values: pool},
		{Name: "metallb-announcement", Role: model.BalancerAddOn, Namespace: namespace, APIVersion: api, Kind: "L2Advertisement", Values: announce},
	}
}

func ciliumBalancer(f *engine.Facts) []model.AddOn {
	var pool, announce values
	blocks := seq.Map(f.Addresses.LoadBalancers, func(span cidr.Span) any { return model.Tree{"start": span.First.String(), "stop": span.Last.String()} })
	pool.set("spec.blocks", blocks, reasonAddresses, model.FieldLoadBalancers)
	announce.set("spec.loadBalancerIPs", true, "one node answers ARP for each of those addresses", model.FieldServiceBalancer)
	return []model.AddOn{
		{Name: "cilium-pool", Role: model.BalancerAddOn, APIVersion: "cilium.io/v2" + phrase.When(!ciliumFrom118(f), "alpha1"), Kind: "CiliumLoadBalancerIPPool", Values: pool},
		{Name: "cilium-announcement", Role: model.BalancerAddOn, APIVersion: "cilium.io/v2alpha1", Kind: "CiliumL2AnnouncementPolicy", Values: announce},
	}
}
