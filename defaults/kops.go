package defaults

import (
	"cmp"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/cloud"
)

const (
	// kopsRelease is the minor of the kOps that is modelled, and so of the newest Kubernetes that it takes.
	kopsRelease = 37
	// kopsOldest is the oldest Kubernetes minor that it takes.
	kopsOldest = 32

	fieldStateStore    = "kops.stateStore"
	fieldNonMasquerade = "kops.nonMasqueradeCIDR"
)

// kopsTarget is kops create -f.
type kopsTarget struct{}

// Derive fills in and checks what only kOps needs.
func (kopsTarget) Derive(f *facts) {
	// kOps has no such field for the controller manager, and needs none. The address plan has taken its value.
	f.Components.ControllerManager.RemoveFlag(flagServiceRanges)
	checkKopsVersion(f)
	deriveKopsAccess(f)
	deriveKopsGroups(f)
	deriveKopsStorage(f)
	deriveNonMasquerade(f)
	deriveKopsAccount(f) // needs the groups
	checkKopsNodes(f)    // needs the access
	deriveKopsGPUs(f)
	checkKopsPassthrough(f) // needs the groups
}

// Validate has nothing to add to Derive.
func (kopsTarget) Validate(*facts) {}

// Rules applies kubewiz's defaults, but leaves the cloud controller as kOps runs it.
func (kopsTarget) Rules(f *facts, c *component) {
	if c.Name == CloudControllerManager {
		kopsCloudController(f, c)
		return
	}
	applyRules(f, c)
}

// Place has nothing to do, as Enforce gives each setting kOps's carrier.
func (kopsTarget) Place(*facts, *component) {}

// Check has nothing to do, as Enforce reports each setting that has no field.
func (kopsTarget) Check(*facts, *component) {}

// Mounts is empty, since kOps takes no extra volumes.
func (kopsTarget) Mounts(*facts, *component) []Mount { return nil }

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
	inNetwork := f.Networking.Plugin.Traits().Pods == cloud.MachineSubnets
	fits := func(wide netip.Prefix) bool {
		if f.provides(svcPodRanges) {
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
			f.fail(codeRequired, field, fmt.Sprintf("on %s, kOps needs %s", f.Cloud.Provider.Traits().Title, what), fix)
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
	if f.Name != "" && isName(f.Name) && !isDNSName(f.Name) {
		f.fail(codeInvalidName, fieldName, fmt.Sprintf("kOps needs a DNS name, and %q is not one", f.Name), "use lower-case letters, digits, hyphens and dots")
	}
	if f.Networking.Plugin == KubeRouter && *f.Networking.KubeProxy {
		f.fail(codeKopsRefuses, "networking.kubeProxy", "kOps has kube-router serve Services, and refuses kube-proxy beside it", "turn kube-proxy off")
	}
	plane := &f.ControlPlane
	if plane.Hosted {
		f.reportRefusal(codeCannotExpress, SectionHosted, askHosted)
	}
	if plane.AdvertiseAddress != "" {
		f.reportRefusal(codeCannotExpress, fieldAdvertiseAddress, askNodeAddress)
	}
	if _, port, err := net.SplitHostPort(plane.Endpoint); err == nil && port != "443" {
		f.reportRefusal(codeCannotExpress, fieldEndpoint, askAPIPort)
	}
	for _, pool := range f.Pools {
		field := PoolPath(pool.Name)
		if pool.OS == Windows {
			f.reportRefusal(codeCannotExpress, field+".os", askWindows)
		}
		if pool.KubernetesVersion != f.KubernetesVersion {
			f.reportRefusal(codeCannotExpress, field+".kubernetesVersion", askLaggingPool)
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
		f.reportRefusal(codeCannotExpress, "features.nvidiaDevicePlugin", askDevicePlugin)
	case i >= 0:
		f.note(codeLeftToYou, PoolPath(f.Pools[i].Name)+".machineType", "kOps installs no GPU driver on "+f.Cloud.Provider.Traits().Title, "install NVIDIA's GPU operator")
	}
}
