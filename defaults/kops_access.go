package defaults

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
)

const (
	fieldAPIAccess    = "access.api"
	fieldDNS          = "access.dns"
	fieldLoadBalancer = "access.loadBalancer"
	fieldBastion      = "access.bastion"
)

// kopsZones lists the kinds of DNS zone that kOps can keep the API's name in.
var kopsZones = map[Provider][]DNSType{
	AWS: {PublicDNS, PrivateDNS}, GCE: {PublicDNS, PrivateDNS}, OpenStack: {PublicDNS, PrivateDNS}, DigitalOcean: {PublicDNS},
}

func deriveKopsAccess(f *facts) {
	access, metal := &f.Access, f.Cloud.Provider == Metal
	api := APIByLoadBalancer
	if metal {
		api = APIByDNS
	}
	choose(f, &access.API, api, fieldAPIAccess)
	dns := NoDNS
	if (access.DNSZone != "" || access.API == APIByDNS) && kopsZones[f.Cloud.Provider] != nil {
		dns = PublicDNS
	}
	choose(f, &access.DNS, dns, fieldDNS)
	choose(f, &access.LoadBalancer, PublicLoadBalancer, fieldLoadBalancer)
	checkKopsDNS(f)
	checkKopsAPI(f)
	checkKopsBastion(f)

	if metal {
		if f.ControlPlane.Endpoint == "" {
			f.note(codeLeftToYou, fieldEndpoint, "on metal, kOps cannot find out where the API is", "give the address of a control-plane machine")
		}
		if len(access.APIFrom)+len(access.SSHFrom) > 0 {
			f.warn(codeUnusedSetting, "access", "kOps sets up no firewall on metal, so apiFrom and sshFrom keep no one out", "set one up yourself")
		}
		return
	}
	world := []string{"0.0.0.0/0", "::/0"}
	if len(access.APIFrom) == 0 {
		access.APIFrom = world
	}
	if len(access.SSHFrom) == 0 && access.Bastion {
		access.SSHFrom = slices.Clone(access.APIFrom)
	}
	internal := access.API == APIByLoadBalancer && access.LoadBalancer == InternalLoadBalancer
	checkSources(f, access.APIFrom, "access.apiFrom", when(!internal, "the API"))
	checkSources(f, access.SSHFrom, "access.sshFrom", "SSH")
}

// usesGossip reports whether nodes find the API by gossip, which a name under k8s.local asks for in place of a zone.
func (f *facts) usesGossip() bool {
	return f.Access.DNS != NoDNS && strings.HasSuffix(f.Name, ".k8s.local")
}

func checkKopsDNS(f *facts) {
	switch access := f.Access; {
	case access.DNS == NoDNS:
		if access.DNSZone != "" {
			f.warn(codeUnusedSetting, "access.dnsZone", "the zone is not used, as access.dns is none", "remove it, or set access.dns")
		}
	case f.usesGossip():
		needOlderKops(f, fieldDNS, "gossip, which a name under k8s.local asks for", "set access.dns to none")
	case !slices.Contains(kopsZones[f.Cloud.Provider], access.DNS):
		f.add(Diagnostic{
			Severity: Error, Code: codeAccess, Field: fieldDNS, Suggestion: string(NoDNS),
			Message: fmt.Sprintf("kOps cannot use a %s DNS zone on %s", access.DNS, f.Cloud.Provider.Traits().Title), Fix: "set it to none",
		})
	case f.Name != "" && !strings.Contains(f.Name, "."):
		f.fail(codeAccess, fieldDNS, "with a DNS zone, the cluster's name must lie in it", "name the cluster like "+f.Name+".example.com, or set access.dns to none")
	}
}

func checkKopsAPI(f *facts) {
	access, provider := f.Access, f.Cloud.Provider
	hasPrivate := slices.ContainsFunc(f.CIDRs.Subnets, func(subnet Subnet) bool { return subnet.Type == PrivateSubnet })
	switch {
	case access.API == APIByLoadBalancer && provider == Metal:
		f.fail(codeAccess, fieldAPIAccess, "kOps makes no load balancer on metal", "set it to dns, and give the API's address as controlPlane.endpoint")
	case access.API == APIByDNS && access.DNS == NoDNS && provider != Metal:
		f.fail(codeAccess, fieldAPIAccess, "without a DNS zone, only a load balancer gives the API a lasting address", "set it to load-balancer")
	case access.API == APIByDNS:
		if access.LoadBalancer == InternalLoadBalancer || access.LoadBalancerInCluster {
			f.warn(codeUnusedSetting, fieldLoadBalancer, "there is no load balancer, as access.api is dns", "remove its settings")
		}
	case access.LoadBalancer != InternalLoadBalancer:
	case !hasPrivate:
		f.fail(codeAccess, fieldLoadBalancer, "an internal load balancer needs a private subnet", "set networking.topology to private")
	case access.LoadBalancerInCluster && provider == AWS && f.kopsSpec("api", "loadBalancer", "class") != "Classic":
		f.fail(codeAccess, "access.loadBalancerInCluster", "a control-plane node cannot reach itself through an internal load balancer on AWS", "remove this field")
	}
}

func checkKopsBastion(f *facts) {
	access := f.Access
	if access.Bastion {
		checkBastionCloud(f, fieldBastion)
		if f.Networking.Topology != PrivateTopology {
			f.fail(codeAccess, fieldBastion, "a bastion leads to private nodes, and these are public", "set networking.topology to private, or do without it")
		}
	}
	const field = "access.bastionName"
	switch {
	case access.BastionName == "":
	case !isDNSName(access.BastionName):
		f.fail(codeInvalidName, field, fmt.Sprintf("%q is not a DNS name", access.BastionName), "write it like bastion.example.com")
	case !access.Bastion && !f.hasBastionPool():
		f.fail(codeAccess, field, "there is no bastion to name", "set access.bastion, or remove the name")
	case access.DNS == NoDNS:
		f.fail(codeAccess, field, "the bastion's name needs a DNS zone", "set access.dns, or remove the name")
	}
}

func checkBastionCloud(f *facts, field string) {
	if provider := f.Cloud.Provider; provider != AWS && provider != GCE && provider != OpenStack {
		f.fail(codeAccess, field, "kOps makes a bastion only on AWS, GCE and OpenStack", "do without it")
	}
}

// checkSources checks who may reach a port. What is exposed is empty if the world has no route to it.
func checkSources(f *facts, sources []string, field, exposed string) {
	for _, source := range sources {
		prefix, err := netip.ParsePrefix(source)
		switch address, notAddress := netip.ParseAddr(source); {
		case strings.HasPrefix(source, "pl-") && f.Cloud.Provider == AWS:
		case notAddress == nil:
			f.fail(codeAccess, field, source+" is an address, not a range", fmt.Sprintf("write %s/%d", address, address.BitLen()))
		case err != nil:
			f.fail(codeAccess, field, fmt.Sprintf("%q is not a range", source), "write it like 203.0.113.0/24")
		case prefix != prefix.Masked():
			f.fail(codeAccess, field, source+" has host bits set", "write "+prefix.Masked().String())
		case prefix.Bits() == 0 && exposed != "":
			f.warn(codeOpenToWorld, field, exposed+" is open to the world", "list only your own ranges, like 203.0.113.0/24")
		}
	}
}
