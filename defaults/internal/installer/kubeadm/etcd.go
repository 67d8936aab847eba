package kubeadm

import (
	"cmp"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/installer/baseline"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// firstProgressNotify is the first minor in which kubeadm has etcd tell idle watches the revision.
const firstProgressNotify = 25

// installEtcd sets what kubeadm gives the first member. Later ones differ only in how they join.
func installEtcd(f *engine.Facts, c *engine.Component) {
	const imageTag = "ClusterConfiguration.etcd.local.imageTag"
	c.PinEtcd(f, engine.ValueText(passedThrough(f, imageTag)), engine.SectionKubeadmPassthrough+"["+imageTag+"]")
	installEtcdMember(f, c)
	baseline.EtcdClientAuth(c)
	c.Set("snapshot-count", "10000", "frequent snapshots keep etcd's memory small", "")
	c.Set("data-dir", cmp.Or(engine.ValueText(passedThrough(f, "ClusterConfiguration.etcd.local.dataDir")), "/var/lib/etcd"), "the folder that kubeadm mounts for the cluster's state", "")
	certs := f.Traits.Paths.Certs + "/etcd/"
	c.SetPath("cert-file", certs+"server.crt", "the certificate that etcd shows its clients")
	c.SetPath("key-file", certs+"server.key", "the key of that certificate")
	c.SetPath("trusted-ca-file", certs+"ca.crt", "verifies the clients' certificates")
	c.SetPath("peer-cert-file", certs+"peer.crt", "the certificate that etcd shows the other members")
	c.SetPath("peer-key-file", certs+"peer.key", "the key of its certificate for members")
	c.SetPath("peer-trusted-ca-file", certs+"ca.crt", "verifies the other members' certificates")

	const reasonProgress = "idle watches learn the current revision, which keeps the API server's cache fresh"
	// Before 1.34 kubeadm knows only the old names, and from 1.36 only the new ones. In between, it looks at the image.
	if f.Version.Minor >= 36 || f.Version.Minor >= 34 && c.Spec.Flag(flags.Gates) != nil {
		c.Set(flags.Gates, "InitialCorruptCheck=true", baseline.ReasonCorruptCheck, model.FieldVersion)
		c.Set("watch-progress-notify-interval", "5s", reasonProgress, model.FieldVersion)
	} else {
		baseline.EtcdCorruptCheck(c)
		if f.Version.Minor >= firstProgressNotify {
			c.Set("experimental-watch-progress-notify-interval", "5s", reasonProgress, model.FieldVersion)
		}
	}
}

// installEtcdMember sets what differs from node to node. The variables stand for what kubeadm finds there.
func installEtcdMember(f *engine.Facts, c *engine.Component) {
	node, local := "$(NODE_ADDRESS)", "127.0.0.1"
	if address, err := netip.ParseAddr(f.ControlPlane.AdvertiseAddress); err == nil && !address.IsUnspecified() {
		node = address.String()
	}
	if f.IPv6First() {
		node, local = "["+node+"]", "[::1]"
	}
	clients, peers := "https://"+node+":2379", "https://"+node+":2380"
	c.Set("name", "$(NODE_NAME)", "kubeadm names each member after its node", "")
	c.Set("listen-client-urls", "https://"+local+":2379,"+clients, "the node's own API server calls the first address, and kubeadm the second", "")
	c.Set("advertise-client-urls", clients, "kubeadm fills in each node's own address", "")
	c.Set("listen-peer-urls", peers, "the other members call this address", "")
	c.Set("initial-advertise-peer-urls", peers, "kubeadm fills in each node's own address", "")
	c.Set("initial-cluster", "$(NODE_NAME)="+peers, "the first member founds the cluster, and kubeadm join adds the others", "")
	c.Set("listen-metrics-urls", "http://"+local+":2381", "health and metrics are served to this node alone", "")
}

// followEtcd sends the API server to the URLs that the user has etcd advertise, as kubeadm does.
func followEtcd(f *engine.Facts, apiServer *engine.Component) {
	for key, urls := range f.Components.Etcd.Flags {
		if catalog.FlagName(key) == "advertise-client-urls" && f.RunsEtcd() {
			apiServer.Set("etcd-servers", strings.Join(urls, ","), "kubeadm takes them from etcd's advertise-client-urls", model.ComponentPath(model.EtcdComponent)+".flags["+key+"]")
		}
	}
}

// passedThrough reads a field of the passthrough by its dotted path.
func passedThrough(f *engine.Facts, field string) any {
	var value any = f.Passthrough.Kubeadm
	for key := range strings.SplitSeq(field, ".") {
		holder, _ := value.(model.Tree)
		value = holder[key]
	}
	return value
}

// checkEtcd reports what etcd takes, but what cannot work in kubeadm's pod.
func checkEtcd(f *engine.Facts, c *engine.Component) {
	mounted := []string{path.Clean(c.Effective("data-dir")), f.Traits.Paths.Certs + "/etcd"}
	for _, s := range c.Settings {
		visible := slices.ContainsFunc(mounted, func(folder string) bool { return strings.HasPrefix(s.Value+"/", folder+"/") })
		switch {
		case s.Source != model.FromUser || s.Implied:
		case s.Flag == "data-dir" && !path.IsAbs(s.Value):
			c.Fail(model.CodeInvalidValue, s.Input, fmt.Sprintf("kubeadm cannot mount %q as etcd's data-dir", s.Value), "give an absolute path")
		case flags.TakesPath(s.Flag) && path.IsAbs(s.Value) && !visible:
			c.Warn(model.CodeEtcd, s.Input, fmt.Sprintf("kubeadm does not mount %s into etcd's pod, so etcd cannot read it, and loses what it writes there", s.Value),
				"put it under "+strings.Join(mounted, " or ")+", or add a volume with a patch")
		case s.Flag == "listen-metrics-urls" && !strings.HasPrefix(s.Value, "http://"):
			c.Warn(model.CodeBreaksProbes, s.Input, "kubeadm probes the first of listen-metrics-urls, without a client certificate, and has etcd restarted when that fails",
				"start the list with "+c.InstalledSetting(s.Flag).Value)
		case *f.ControlPlane.Count > 1 && namesOneMember(s):
			c.Warn(model.CodeEtcd, s.Input, fmt.Sprintf("kubeadm gives every member the same %s, but each needs its own", s.Flag), "remove it, and kubeadm fills in each node's own")
		}
	}
}

// namesOneMember reports whether a setting can be right on one node at most.
func namesOneMember(s model.Setting) bool {
	if !strings.HasPrefix(s.Flag, "listen-") {
		return flags.IsEtcdMembership(s.Flag) && s.Flag != "initial-cluster-token"
	}
	return slices.ContainsFunc(catalog.Items(s.Value), func(text string) bool {
		_, host, _ := strings.Cut(text, "://")
		address, err := netip.ParseAddrPort(host)
		return err == nil && address.Addr().IsGlobalUnicast()
	})
}
