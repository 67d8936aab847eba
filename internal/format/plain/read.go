package plain

import (
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/format/nodefiles"
	"github.com/kubewiz/kubewiz/internal/importer"
)

// read reads the files on a cluster's machines, where no installer's configuration is given.
func read(reading *importer.Reading, c *importer.Cluster) {
	r := nodefiles.NewReader(reading)
	r.Profile.Target, r.Profile.Name = defaults.Plain, "kubernetes"
	r.Tolerate(model.CodeHostBits)
	r.Ignore(model.CodeLeftToYou) // the cluster runs already
	r.IgnoreNodeCounts()
	r.VersionFromPods(c)
	r.ReadConfigFiles(c)
	for _, s := range r.ReadCommandLines(c) {
		r.MakeUp(s.Path(), "the flags lack --kubeconfig, so they are taken for a part of the command line, beside kubewiz's defaults", "import the service's unit too")
	}
	r.LiftRanges()
	if ranges := &r.Profile.CIDRs; ranges.Services == nil {
		ranges.Services = catalog.Items(r.Lift(model.FieldServices, defaults.ControllerManager, "service-cluster-ip-range"))
	}
	liftNames(r)
	liftDNS(r)
	liftWindowsDNS(r)
	r.ComparePods(func(defaults.ComponentName, string) bool { return false })
	r.InferNetwork()
	if !slices.ContainsFunc(c.Parts, func(p *importer.Part) bool {
		return p.Pool == "" || p.Pool == defaults.ControlPlanePool || p.Component != defaults.Kubelet && p.Component != defaults.Proxy
	}) {
		r.ReadHosted()
	}

	var missing []string
	for _, component := range importer.Components {
		if slices.ContainsFunc(c.Parts, func(p *importer.Part) bool { return p.Component == component }) {
			continue
		}
		r.Absent = append(r.Absent, component)
		if component == defaults.Proxy && r.Pods[defaults.APIServer] {
			// If it runs, it is a DaemonSet, beside which a static pod would do harm.
			r.Profile.Networking.KubeProxy = new(false)
			r.MakeUp("networking.kubeProxy", "the files hold no kube-proxy, so the profile writes none", "")
		} else {
			missing = append(missing, string(component))
		}
	}
	if missing != nil {
		r.MakeUp("components", "the files say nothing of "+strings.Join(missing, ", ")+", which get kubewiz's defaults", "import their files too")
	}
}

// liftNames reads what an installer's configuration would state outright.
func liftNames(r *nodefiles.Reader) {
	p := &r.Profile
	if name := r.Lift(model.FieldName, defaults.ControllerManager, "cluster-name"); name != "" {
		p.Name = importer.DNSName(name, p.Name)
	}
	p.Networking.ClusterDomain = strings.TrimSuffix(r.Lift(model.FieldDomain, defaults.Kubelet, "cluster-domain"), ".")
	p.Etcd.Servers = catalog.Items(r.Lift("etcd", defaults.APIServer, "etcd-servers"))
	if on, _ := strconv.ParseBool(r.Lift(model.FieldBootstrapTokens, defaults.APIServer, "enable-bootstrap-token-auth")); !on && r.Pods[defaults.APIServer] {
		p.Features.BootstrapTokens = new(false)
	}
}

// liftDNS makes up a Service range around the kubelet's DNS address, where the files give only that.
func liftDNS(r *nodefiles.Reader) {
	if r.Profile.CIDRs.Services != nil {
		return
	}
	first, _, _ := strings.Cut(r.Lift(model.FieldClusterDNS, defaults.Kubelet, "cluster-dns"), ",")
	address, err := netip.ParseAddr(first)
	if err != nil || !address.IsGlobalUnicast() || netip.MustParsePrefix("10.96.0.0/12").Contains(address) {
		return
	}
	around := netip.PrefixFrom(address, address.BitLen()-16).Masked().String()
	r.Profile.CIDRs.Services = []string{around}
	r.MakeUp(model.FieldServices, "the files do not give the Service range, so the profile has "+around+", around the DNS address", "correct cidrs.services")
}

// liftWindowsDNS keeps the DNS address of a Windows pool, which always gets the cluster's.
func liftWindowsDNS(r *nodefiles.Reader) {
	for _, pool := range r.Profile.Pools {
		servers := r.Config(importer.Scope{Component: defaults.Kubelet, Pool: pool.Name}).Get("clusterDNS").Items()
		if pool.OS == defaults.Windows && len(servers) > 0 && r.Profile.CIDRs.ClusterDNS == "" {
			r.Profile.CIDRs.ClusterDNS = r.Text(model.FieldClusterDNS, servers[0])
			r.TolerateField(model.FieldClusterDNS)
		}
	}
}
