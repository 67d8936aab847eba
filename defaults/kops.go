package defaults

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/cloud"
)

const (
	// codeKopsRelease: The cluster needs another release of kOps than 1.37.
	codeKopsRelease Code = "kops-release"
	// codeKopsRefuses: kOps would refuse the manifest, or could not build the cluster from it.
	codeKopsRefuses Code = "kops-refuses"
)

const (
	// kopsRelease is the minor of the kOps that is modelled, and so of the newest Kubernetes that it takes.
	kopsRelease = 37
	// kopsOldest is the oldest Kubernetes minor that it takes.
	kopsOldest = 32

	fieldStateStore    = "kops.stateStore"
	fieldNonMasquerade = "kops.nonMasqueradeCIDR"
	useKubeadm         = "use the kubeadm target"
)

// deriveKops fills in and checks what only kOps needs. It runs for every target, after deriveAddresses.
func deriveKops(f *facts) {
	if f.Target != KopsTarget {
		if f.Kops != (Kops{}) {
			f.warn(codeUnusedSetting, "kops", "only the kops target writes this", "remove it, or change the target")
		}
		if !reflect.ValueOf(f.Access).IsZero() {
			f.warn(codeUnusedSetting, "access", "only the kops target writes this; here it only names a load balancer or bastion in the preview",
				"build them with your own tools, or change the target")
		}
		return
	}
	for _, derive := range []func(*facts){
		checkKopsVersion,
		deriveKopsAccess,
		deriveKopsGroups,
		deriveKopsStorage,
		deriveNonMasquerade,
		deriveKopsAccount,
		checkKopsNodes,
		deriveKopsGPUs,
		checkKopsPassthrough,
	} {
		derive(f)
	}
}

func checkKopsVersion(f *facts) {
	switch minor := f.version.Minor; {
	case minor < kopsOldest:
		f.warn(codeKopsRelease, fieldVersion, fmt.Sprintf("kOps 1.%d refuses Kubernetes 1.%d, so an older kOps is needed, whose defaults may differ from the preview", kopsRelease, minor),
			fmt.Sprintf("use a kOps from 1.%d to 1.%d, or Kubernetes 1.%d or later", minor, minor+kopsRelease-kopsOldest, kopsOldest))
	case minor > kopsRelease:
		f.warn(codeKopsRelease, fieldVersion, fmt.Sprintf("kOps 1.%d refuses Kubernetes 1.%d, so a newer kOps is needed, whose defaults may differ from the preview", kopsRelease, minor),
			fmt.Sprintf("use kOps 1.%d or later", minor))
	}
}

// needOlderKops reports something that kOps 1.37 dropped. Kubernetes 1.37 takes no older kOps.
func needOlderKops(f *facts, field, what, fix string) {
	if f.version.Minor >= 37 {
		f.fail(codeKopsRelease, field, "Kubernetes 1.37 needs kOps 1.37, which refuses "+what, fix)
		return
	}
	f.warn(codeKopsRelease, field, "kOps 1.37 refuses "+what, "stay with kOps 1.36, or "+fix)
}

func deriveKopsStorage(f *facts) {
	store := &f.Kops.StateStore
	*store = strings.TrimSuffix(*store, "/")
	example := cmp.Or(map[Provider]string{
		GCE: "gs://BUCKET", Azure: "azureblob://ACCOUNT/CONTAINER", DigitalOcean: "do://SPACE", OpenStack: "swift://CONTAINER",
	}[f.Cloud.Provider], "s3://BUCKET")
	switch scheme, place, _ := strings.Cut(*store, "://"); {
	case *store == "":
		f.note(codeLeftToYou, fieldStateStore, "no state store is named, so kOps will use the one in KOPS_STATE_STORE", "name one, like "+example)
	case !isDNSName(scheme) || place == "" || strings.ContainsFunc(place, func(r rune) bool { return r <= ' ' }):
		f.fail(codeInvalidName, fieldStateStore, fmt.Sprintf("%q is not the URL of a state store", *store), "write it like "+example)
	}

	onAWS := f.Cloud.Provider == AWS
	f.Kops.EncryptEtcdVolumes = cmp.Or(f.Kops.EncryptEtcdVolumes, &onAWS)
}

// deriveNonMasquerade finds a range that covers the pods and, unless pods use the network's addresses, keeps clear of it.
func deriveNonMasquerade(f *facts) {
	given, pods := f.Kops.NonMasqueradeCIDR, firstOr(f.addresses.Pods)
	inNetwork := f.Networking.Plugin.traits().pods == machineSubnets
	fits := func(wide netip.Prefix) bool {
		if f.installerIPAM() {
			return wide.Addr().Is6() && wide.Bits() == 0
		}
		covers := !pods.IsValid() || cidr.Contains(wide, pods)
		return covers && wide.Addr().Is4() && (inNetwork || !slices.ContainsFunc(f.addresses.Network, wide.Overlaps))
	}
	candidates := []netip.Prefix{netip.MustParsePrefix("::/0"), netip.MustParsePrefix("100.64.0.0/10")}
	if f.ipAliases() {
		candidates = append(candidates, netip.MustParsePrefix("10.0.0.0/8"))
	}
	candidates = append(candidates, f.addresses.Network...)
	usual := pods
	if i := slices.IndexFunc(candidates, fits); i >= 0 {
		usual = candidates[i]
	}
	if given == "" {
		f.Kops.NonMasqueradeCIDR = when(usual.IsValid(), usual.String())
	} else if wide, err := netip.ParsePrefix(given); err != nil || wide != wide.Masked() || !fits(wide) {
		f.add(Diagnostic{
			Severity: Error, Code: codeKopsRefuses, Field: fieldNonMasquerade, Suggestion: usual.String(),
			Message: fmt.Sprintf("kOps needs a range that covers the pods and keeps clear of the network, or ::/0 with IPv6, and %q is not one", given),
			Fix:     "use " + usual.String(),
		})
	}
}

// deriveKopsAccount asks for what kOps cannot find out by itself on each cloud.
func deriveKopsAccount(f *facts) {
	need := func(value, field, what, fix string) {
		if value == "" {
			f.fail(codeRequired, field, fmt.Sprintf("on %s, kOps needs %s", f.Cloud.Provider.traits().title, what), fix)
		}
	}
	switch azure := &f.Cloud.Azure; f.Cloud.Provider {
	case GCE:
		need(f.Cloud.Project, "cloud.project", "the project", "gcloud config get-value project prints it")
	case Azure:
		azure.AdminUser = cmp.Or(azure.AdminUser, "kops")
		need(azure.SubscriptionID, "cloud.azure.subscriptionID", "the subscription's id", "az account show prints it as id")
		if azure.TenantID == "" {
			f.warn(codeLeftToYou, "cloud.azure.tenantID", "no tenant is named, so the cloud controller's configuration will name none", "az account show prints it as tenantId")
		}
	case OpenStack:
		const field, fix = "cloud.externalNetwork", "openstack network list --external prints the choices"
		if f.Networking.Topology == PublicTopology {
			need(f.Cloud.ExternalNetwork, field, "an external network for public subnets", fix)
		} else if f.Cloud.ExternalNetwork == "" {
			f.warn(codeLeftToYou, field, "without an external network, kOps gives the cluster no route in or out", fix)
		}
		for name := range f.kopsGroupNames() {
			need(cmp.Or(f.Kops.Image, depict(f.kopsGroupSpec(name, "image"))), "kops.image", "a machine image", "openstack image list prints the choices")
		}
	}
}

// checkKopsNodes refuses the nodes and control planes that kOps cannot make.
func checkKopsNodes(f *facts) {
	if f.Name != "" && clusterNamePattern.MatchString(f.Name) && !isDNSName(f.Name) {
		f.fail(codeInvalidName, fieldName, fmt.Sprintf("kOps needs a DNS name, and %q is not one", f.Name), "use lower-case letters, digits, hyphens and dots")
	}
	if f.Networking.Plugin == KubeRouter && *f.Networking.KubeProxy {
		f.fail(codeKopsRefuses, "networking.kubeProxy", "kOps has kube-router serve Services, and refuses kube-proxy beside it", "turn kube-proxy off")
	}
	plane := &f.ControlPlane
	if plane.Hosted {
		f.fail(codeCannotExpress, "controlPlane.hosted", "kOps always runs the control plane itself", useKubeadm)
	}
	if plane.AdvertiseAddress != "" {
		f.fail(codeCannotExpress, fieldAdvertiseAddress, "kOps replaces control-plane machines, so it cannot be told one's address", "remove it, or "+useKubeadm)
	}
	if _, port, err := net.SplitHostPort(plane.Endpoint); err == nil && port != "443" {
		f.fail(codeCannotExpress, fieldEndpoint, "kOps always publishes the API on port 443", "leave the port out, or "+useKubeadm)
	}
	for _, pool := range f.Pools {
		field := poolField(pool.Name)
		if pool.OS == Windows {
			f.fail(codeCannotExpress, field+".os", "kOps has no Windows nodes", useKubeadm)
		}
		if pool.KubernetesVersion != f.KubernetesVersion {
			f.fail(codeCannotExpress, field+".kubernetesVersion", "kOps gives every node the cluster's version", "remove it, or "+useKubeadm)
		}
		switch {
		case pool.Role == BastionRole:
			checkBastionCloud(f, field+".role")
		case pool.Role != APIServerRole || f.Cloud.Provider == GCE:
		case f.Cloud.Provider != AWS:
			f.fail(codeKopsRefuses, field+".role", "kOps has API server nodes only on AWS and GCE", "raise controlPlane.count instead")
		case f.Access.DNS == NoDNS:
			f.fail(codeKopsRefuses, field+".role", "on AWS, API server nodes find etcd through DNS", "set access.dns to public or private")
		}
	}
}

// deriveKopsGPUs has kOps install NVIDIA's driver and device plugin, which it can do by machine type on AWS alone.
func deriveKopsGPUs(f *facts) {
	i := slices.IndexFunc(f.Pools, func(pool Pool) bool { return cloud.HasGPU(string(f.Cloud.Provider), pool.MachineType) })
	plugin := &f.Features.NvidiaDevicePlugin
	*plugin = cmp.Or(*plugin, new(i >= 0 && f.Cloud.Provider == AWS))
	switch {
	case f.Cloud.Provider == AWS:
	case **plugin:
		f.fail(codeCannotExpress, "features.nvidiaDevicePlugin", "kOps installs NVIDIA's device plugin by machine type only on AWS", "remove this field and install it yourself, or "+useKubeadm)
	case i >= 0:
		f.note(codeLeftToYou, poolField(f.Pools[i].Name)+".machineType", "kOps installs no GPU driver on "+f.Cloud.Provider.traits().title, "install NVIDIA's GPU operator")
	}
}
