package importer

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// upstreamNodeMaskIPv6 is the controller manager's own default, which differs from kubewiz's.
const upstreamNodeMaskIPv6 = 64

// inferNetwork fills in the profile's ranges and names from the flags that carry them.
func (r *Reading) inferNetwork() {
	p := &r.Profile
	manager := scope{component: defaults.ControllerManager}
	r.liftRanges("cidrs.pods", &p.CIDRs.Pods, "cluster-cidr", defaults.ControllerManager)
	if r.described[manager] == nil {
		r.liftRanges("cidrs.pods", &p.CIDRs.Pods, "cluster-cidr", defaults.Proxy)
	} else if p.CIDRs.Pods == nil {
		r.unset(manager, "cluster-cidr")
	}
	if p.CIDRs.Pods == nil {
		r.ignore("cidr-overlap") // It would be with a range that the files do not have.
	}
	r.liftRanges("cidrs.services", &p.CIDRs.Services, "service-cluster-ip-range", defaults.APIServer)
	if p.Target == defaults.Plain {
		r.liftRanges("cidrs.services", &p.CIDRs.Services, "service-cluster-ip-range", defaults.ControllerManager)
		r.liftNames()
	}
	r.liftDNS()

	v4, v6 := families(slices.Concat(p.CIDRs.Pods, p.CIDRs.Services))
	switch {
	case v4 && v6:
		p.Networking.IPFamily = defaults.DualStack
	case v6:
		p.Networking.IPFamily = defaults.IPv6
	}
	flags := p.Components.ControllerManager.Flags
	if _, v6 := families(p.CIDRs.Pods); v6 && flags[nodeMaskFlag] == nil && flags[nodeMaskFlag+"-ipv6"] == nil && r.described[manager] != nil {
		p.CIDRs.NodeMaskIPv6 = new(upstreamNodeMaskIPv6)
		for _, at := range r.places["cidrs.pods"] {
			r.mark("cidrs.nodeMaskIPv6", at)
		}
	}
	if p.Networking.Plugin == "" {
		p.Networking.Plugin = defaults.OwnCNI
		r.makeUp("networking.plugin", "the files do not name the network plugin, so the profile says cni: bring your own", "")
	}
}

func families(ranges []string) (v4, v6 bool) {
	for _, text := range ranges {
		v4, v6 = v4 || !strings.Contains(text, ":"), v6 || strings.Contains(text, ":")
	}
	return v4, v6
}

// stated returns the value that the files give a flag or its field, for the first pool that has one.
// It marks the profile field with the value's line.
func (r *Reading) stated(field string, component defaults.ComponentName, flag string) string {
	for _, s := range r.scopes(component) {
		text, path := strings.Join(r.overrides(s).Flags[flag], ","), ".flags["+flag+"]"
		if known := r.catalog(component).Flag(flag); text == "" && known != nil && known.Field != "" {
			text, path = strings.Join(textsOf(r.overrides(s).Config[known.Field]), ","), ".config["+known.Field+"]"
		}
		if text != "" && !placeholder().MatchString(text) {
			for _, at := range r.places[s.path()+path] {
				r.mark(field, at)
			}
			return text
		}
	}
	return ""
}

func textsOf(value any) []string {
	var texts []string
	list, isList := value.([]any)
	if !isList {
		list = []any{value}
	}
	for _, item := range list {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

func (r *Reading) liftRanges(field string, into *[]string, flag string, component defaults.ComponentName) {
	if *into != nil {
		return
	}
	if *into = catalog.Items(r.stated(field, component, flag)); *into != nil && r.Profile.Target == defaults.Kubeadm && !r.pods[component] {
		r.leaveOut(r.placeOf(field), "the range goes into "+field+" instead, so a replay gives it to every component that takes one")
	}
}

// liftNames reads what an installer's configuration would state outright.
func (r *Reading) liftNames() {
	p := &r.Profile
	if name := r.stated("name", defaults.ControllerManager, "cluster-name"); name != "" {
		p.Name = dnsName(name, p.Name)
	}
	p.Networking.ClusterDomain = strings.TrimSuffix(r.stated("networking.clusterDomain", defaults.Kubelet, "cluster-domain"), ".")
	p.Etcd.Servers = catalog.Items(r.stated("etcd", defaults.APIServer, "etcd-servers"))
	if on, _ := strconv.ParseBool(r.stated("features.bootstrapTokens", defaults.APIServer, "enable-bootstrap-token-auth")); !on && r.pods[defaults.APIServer] {
		p.Features.BootstrapTokens = new(false)
	}
}

// liftDNS makes up a Service range around the kubelet's DNS address, where the files give only that.
func (r *Reading) liftDNS() {
	if r.Profile.CIDRs.Services != nil || r.Profile.Target != defaults.Plain {
		return
	}
	first, _, _ := strings.Cut(r.stated("cidrs.clusterDNS", defaults.Kubelet, "cluster-dns"), ",")
	address, err := netip.ParseAddr(first)
	if err != nil || !address.IsGlobalUnicast() || netip.MustParsePrefix("10.96.0.0/12").Contains(address) {
		return
	}
	around := netip.PrefixFrom(address, address.BitLen()-16).Masked().String()
	r.Profile.CIDRs.Services = []string{around}
	r.makeUp("cidrs.services", "the files do not give the Service range, so the profile has "+around+", around the DNS address", "correct cidrs.services")
}

// ranges reads ranges that are separated by commas, unless a template fills them in.
func (r *Reading) ranges(field string, into *[]string, at *document.Node) {
	if text := r.text(field, at); text != "" {
		*into = catalog.Items(text)
	}
}
