package defaults

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
)

// deriveControlPlane checks the control plane's size and endpoint.
func deriveControlPlane(f *facts) {
	plane := &f.ControlPlane
	plane.Count = cmp.Or(sizeWithin(f, plane.Count, 1, fieldCount), new(max(1, len(plane.Groups))))
	if plane.Endpoint != "" && !isEndpoint(plane.Endpoint) {
		f.fail(codeInvalidName, fieldEndpoint, fmt.Sprintf("%q is not a host or host:port", plane.Endpoint),
			"write it in lower case and without https://, like api.example.com:6443 or [fd00::1]:6443")
	}
	if plane.Hosted && !plane.Kubelet.empty() {
		f.warn(codeUnusedSetting, "controlPlane.kubelet", "the kubelets of a hosted control plane are not yours to configure", "remove these settings")
	}
	if plane.Hosted || f.provides(svcAPIEndpoint) {
		return
	}
	if len(plane.Groups) > 0 && !f.writes(SectionGroups) {
		other := firstOr(f.targetsWriting(SectionGroups))
		f.warn(codeUnusedSetting, SectionGroups, "only "+f.installers.For(other).Traits(&f.Profile).Title+" has instance groups", orTarget("remove them", other))
	}
	if *plane.Count > 1 && plane.Endpoint == "" {
		f.add(Diagnostic{
			Severity: Error, Code: codeNeedsEndpoint, Field: fieldEndpoint,
			Message:    fmt.Sprintf("%d control-plane nodes need one endpoint that reaches them all", *plane.Count),
			Fix:        "give the name of a load balancer or virtual address in front of them",
			Suggestion: when(isDNSName(f.Name), "api."+f.Name+":6443"),
		})
	}
	if *plane.Count%2 == 0 && len(f.Etcd.Servers) == 0 {
		f.warn(codeEvenControlPlane, fieldCount,
			fmt.Sprintf("etcd on %d nodes survives no more failures than on %d", *plane.Count, *plane.Count-1), "use an odd number")
	}
}

func isEndpoint(endpoint string) bool {
	host, port, err := net.SplitHostPort(endpoint)
	if err != nil {
		host = endpoint
	} else if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return false
	}
	address, err := netip.ParseAddr(host)
	return err == nil && address.Zone() == "" || isDNSName(host)
}

// checkAdvertiseAddress follows the API server, which serves the kubernetes Service from that address.
func checkAdvertiseAddress(f *facts) {
	text := f.ControlPlane.AdvertiseAddress
	if text == "" || !f.writes(SectionAdvertiseAddress) {
		return
	}
	const leaveOut = ", or leave it out to have it found on the node"
	address, err := netip.ParseAddr(text)
	switch {
	case err != nil || address.Zone() != "" || !address.IsGlobalUnicast() && !address.IsUnspecified():
		f.fail(codeAdvertiseAddress, fieldAdvertiseAddress, fmt.Sprintf("%q is not an address at which other nodes can reach this one", text),
			"give the first node's own IP address"+leaveOut)
	case address.Is6() != f.ipv6First():
		f.fail(codeAdvertiseAddress, fieldAdvertiseAddress, text+" is not of the same family as the first Service range",
			"give the node's address of the other family"+leaveOut)
	case *f.ControlPlane.Count > 1 && f.refuses(askNodeAddress):
		why, fix := f.refusal(askNodeAddress)
		f.fail(codeCannotExpress, fieldAdvertiseAddress, why, fix+leaveOut)
	}
	for _, taken := range [][]netip.Prefix{f.addresses.Services, f.addresses.Pods} {
		for _, prefix := range taken {
			if prefix.Contains(address) && !prefix.Overlaps(firstOr(f.addresses.Network)) {
				f.warn(codeAdvertiseAddress, fieldAdvertiseAddress, fmt.Sprintf("the node's address %s lies in the cluster's own range %s", text, prefix),
					"set cidrs.network to the nodes' range, and move this range clear of it")
			}
		}
	}
}

// deriveEtcd settles where etcd runs and how it is reached.
func deriveEtcd(f *facts) {
	etcd := &f.Etcd
	etcd.TLS = cmp.Or(etcd.TLS, new(!strings.HasPrefix(firstOr(etcd.Servers), "http://")))
	etcd.Manager = cmp.Or(etcd.Manager, new(f.provides(svcEtcdManager)))

	for _, server := range etcd.Servers {
		parsed, err := url.Parse(server)
		switch {
		case err != nil || parsed.Host == "" || parsed.Scheme != "http" && parsed.Scheme != "https":
			f.fail(codeInvalidName, fieldEtcdServers, fmt.Sprintf("%q is not the URL of an etcd server", server), "write it like https://10.0.0.5:2379")
		case parsed.Scheme != f.etcdScheme():
			f.fail(codeEtcd, fieldEtcdServers, fmt.Sprintf("%s does not agree with etcd.tls, which is %t", server, *etcd.TLS),
				"start every URL with "+f.etcdScheme()+"://, or change etcd.tls")
		}
	}

	switch local := len(etcd.Servers) == 0; {
	case f.provides(svcEtcdManager) && (!local || !*etcd.TLS || !*etcd.Manager):
		f.reportRefusal(codeCannotExpress, "etcd", askExternalEtcd, askEtcdWithoutTLS)
	case !local && f.refuses(askExternalEtcd):
		f.reportRefusal(codeCannotExpress, fieldEtcdServers, askExternalEtcd)
	case local && *etcd.Manager && f.refuses(askEtcdManager):
		f.reportRefusal(codeCannotExpress, fieldEtcdManager, askEtcdManager)
	case local && !*etcd.TLS && f.refuses(askEtcdWithoutTLS):
		f.reportRefusal(codeCannotExpress, fieldEtcdTLS, askEtcdWithoutTLS)
	case !*etcd.TLS:
		f.warn(codeEtcd, fieldEtcdTLS, "without TLS, whoever reaches etcd can read and change every Secret", "serve etcd over https")
	}
}

// etcdScheme is http or https.
func (f *facts) etcdScheme() string {
	return "http" + when(*f.Etcd.TLS, "s")
}

// deriveBootstrapTokens follows the profile where the installer leaves the choice.
func deriveBootstrapTokens(f *facts) {
	usual := !f.provides(svcNodeCredentials)
	f.Features.BootstrapTokens = cmp.Or(f.Features.BootstrapTokens, &usual)
	f.bootstrapTokens = *f.Features.BootstrapTokens
	if f.bootstrapTokens != usual && f.refuses(askBootstrapTokenChoice) {
		f.reportRefusal(codeCannotExpress, fieldBootstrapTokens, askBootstrapTokenChoice)
		f.bootstrapTokens = usual
	}
}

// nodePortRange reads the API server's flag, which takes FIRST-LAST, FIRST+COUNT or one port.
func nodePortRange(f *facts, apiServer *Component) string {
	const usual = "30000-32767"
	if apiServer == nil {
		return usual
	}
	setting := apiServer.Setting("service-node-port-range")
	if setting == nil {
		return usual
	}
	text := strings.TrimSpace(setting.Value)
	from, to := text, text
	cut := strings.IndexAny(text, "-+")
	if cut >= 0 {
		from, to = text[:cut], text[cut+1:]
	}
	first, firstErr := strconv.ParseUint(from, 10, 16)
	last, lastErr := strconv.ParseUint(to, 10, 16)
	if cut >= 0 && text[cut] == '+' {
		last += first
	}
	if firstErr != nil || lastErr != nil || first > last || last > 65535 {
		f.fail(codeNodePortRange, setting.Input, fmt.Sprintf("service-node-port-range %q is not a range of ports", setting.Value), "write it like "+usual)
		return usual
	}
	return fmt.Sprintf("%d-%d", first, last)
}
