package defaults

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

const (
	// codeRequired: A field that has no default is missing.
	codeRequired Code = "required"
	// codeInvalidChoice: A field that takes one of a few words has another.
	codeInvalidChoice Code = "invalid-choice"
	// codeInvalidName: A name, host or URL has a form that cannot be used.
	codeInvalidName Code = "invalid-name"
	// codeInvalidVersion: A Kubernetes version cannot be read.
	codeInvalidVersion Code = "invalid-version"
	// codeUnpinnedVersion: A version has no patch, so a fixed one stands in.
	codeUnpinnedVersion Code = "unpinned-version"
	// codeTargetVersion: The target does not take that Kubernetes version.
	codeTargetVersion Code = "target-version"
	// codeCannotExpress: The target has no way to say what the profile asks for.
	codeCannotExpress Code = "cannot-express"
	// codeUnusedSetting: Something in the profile has no effect on this cluster.
	codeUnusedSetting Code = "unused-setting"
	// codeLeftToYou: The cluster needs something that kubewiz does not write.
	codeLeftToYou Code = "left-to-you"
)

// The paths of profile fields that several files name.
const (
	fieldName       = "name"
	fieldVersion    = "kubernetesVersion"
	fieldTarget     = "target"
	fieldProvider   = "cloud.provider"
	fieldController = "cloud.controller"
	fieldPlugin     = "networking.plugin"
	fieldIPFamily   = "networking.ipFamily"
	fieldDomain     = "networking.clusterDomain"
	fieldPods       = "cidrs.pods"
	fieldServices   = "cidrs.services"
	fieldClusterDNS = "cidrs.clusterDNS"
)

const defaultRegistry = "registry.k8s.io"

// facts is all that rules may read.
type facts struct {
	// Profile has its defaults filled in. An unreadable answer is reported, and its default stands in.
	Profile
	// given is the profile as the user wrote it.
	given *Profile
	*report

	version    Version
	addresses  Addresses
	addressing *addressPlan
	shared     Facts
	// nodePools are the pools that run a kubelet, the control plane first.
	nodePools []nodePool
	// sharedKubelet is set once it is built, which is before any pool's.
	sharedKubelet *Component
	// files are the companion files that features have asked for.
	files []File
	// absences holds what was said of each name that a version lacks, as many pools may repeat one.
	absences map[absentName]Diagnostic
	// workspace and installedSpace are lent to each component in turn, which spares a large cluster most of its garbage.
	workspace, installedSpace []Setting
	// judgedKubelets are the kinds of pool whose values have been checked.
	judgedKubelets []kubeletKind
}

func deriveFacts(given *Profile) *facts {
	f := &facts{Profile: given.Clone(), given: given, report: &report{}}
	for _, derive := range []func(*facts){
		deriveIdentity,
		deriveChoices,
		deriveVersion,
		deriveCloud,
		derivePools,
		deriveControlPlane,
		deriveAddresses,
		deriveKops,
		deriveEtcd,
		deriveBootstrapTokens,
		deriveFeatures,
		deriveNodePools,
		adviseOnTarget,
	} {
		derive(f)
	}
	return f
}

var (
	clusterNamePattern = regexp.MustCompile(`^[A-Za-z0-9]([-_.A-Za-z0-9]*[A-Za-z0-9])?$`)
	registryPattern    = regexp.MustCompile(`^[A-Za-z0-9][-_.:/A-Za-z0-9]*$`)
	dnsNamePattern     = regexp.MustCompile(`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`)
)

const maxDNSName = 253

func isDNSName(name string) bool { return len(name) <= maxDNSName && dnsNamePattern.MatchString(name) }

func deriveIdentity(f *facts) {
	f.APIVersion = APIVersion
	switch {
	case f.Name == "":
		f.fail(codeRequired, fieldName, "the cluster has no name", "give it one, such as prod.example.com")
	case len(f.Name) > maxDNSName || !clusterNamePattern.MatchString(f.Name):
		f.fail(codeInvalidName, fieldName, fmt.Sprintf("%q cannot be a cluster's name", f.Name),
			"use up to 253 letters, digits, dots and hyphens, with a letter or digit at each end")
	}

	f.Registry = strings.TrimSuffix(cmp.Or(f.Registry, defaultRegistry), "/")
	if !registryPattern.MatchString(f.Registry) || strings.Contains(f.Registry, "://") {
		f.fail(codeInvalidName, "registry", fmt.Sprintf("%q cannot start an image's name", f.Registry),
			"give a host and an optional path, such as mirror.example.com/kubernetes")
	}

	f.Networking.ClusterDomain = cmp.Or(f.Networking.ClusterDomain, "cluster.local")
	if !isDNSName(f.Networking.ClusterDomain) {
		f.fail(codeInvalidName, fieldDomain, fmt.Sprintf("%q is not a DNS name", f.Networking.ClusterDomain),
			"use lower-case letters, digits, hyphens and dots, such as cluster.local")
	}
}

func deriveChoices(f *facts) {
	choose(f, &f.Target, Kubeadm, fieldTarget)
	choose(f, &f.Cloud.Provider, Metal, fieldProvider)
	choose(f, &f.Cloud.Controller, f.Cloud.Provider.usualController(), fieldController)

	network := &f.Networking
	if network.Plugin == "" {
		f.fail(codeRequired, fieldPlugin, "no network plugin is chosen, and pods cannot start without one",
			"choose one of "+strings.Join(network.Plugin.Choices(), ", "))
	}
	choose(f, &network.Plugin, OwnCNI, fieldPlugin)
	choose(f, &network.Policy, NoPolicy, "networking.policy")
	choose(f, &network.IPFamily, IPv4, fieldIPFamily)
	topology := PublicTopology
	if f.installerIPAM() {
		topology = PrivateTopology
	}
	choose(f, &network.Topology, topology, "networking.topology")
	network.KubeProxy = cmp.Or(network.KubeProxy, new(network.Plugin != KubeRouter))
	choose(f, &f.Features.Hardening, NoHardening, fieldHardening)
}

// A choice is a string type with a fixed list of values.
type choice interface {
	~string
	Choices() []string
}

// choose folds the letter case of *value. An empty or unknown value becomes the fallback, the latter with an error.
func choose[T choice](f *facts, value *T, fallback T, field string) {
	text := strings.ToLower(strings.TrimSpace(string(*value)))
	if text != "" && slices.Contains(fallback.Choices(), text) {
		*value = T(text)
		return
	}
	if text != "" {
		f.fail(codeInvalidChoice, field, fmt.Sprintf("%q is not one of the choices", string(*value)),
			"use one of "+strings.Join(fallback.Choices(), ", "))
	}
	*value = fallback
}

func deriveVersion(f *facts) {
	newest := Version{Minor: catalog.Newest(), Patch: catalog.Patch(catalog.Newest())}
	if f.KubernetesVersion == "" {
		f.fail(codeRequired, fieldVersion, "no Kubernetes version is chosen", "give one, such as "+newest.String())
	}
	f.version = readVersion(f, f.KubernetesVersion, newest, fieldVersion)
	f.KubernetesVersion = f.version.String()
}

// readVersion returns the fallback for an empty or unreadable version.
func readVersion(f *facts, text string, fallback Version, field string) Version {
	if text == "" {
		return fallback
	}
	version, err := ParseVersion(text)
	if err != nil {
		f.fail(codeInvalidVersion, field, err.Error(), "write it like "+fallback.String())
		return fallback
	}
	if oldest, _ := f.Target.Minors(); version.Minor < oldest {
		fix := fmt.Sprintf("use 1.%d or later", oldest)
		if plainOldest, _ := Plain.Minors(); version.Minor >= plainOldest {
			fix += ", or the plain target"
		}
		f.fail(codeTargetVersion, field, fmt.Sprintf("the %s target starts at 1.%d", f.Target, oldest), fix)
	} else if strings.Count(text, ".") == 1 {
		f.add(Diagnostic{
			Severity: Warning, Code: codeUnpinnedVersion, Field: field, Suggestion: version.String(),
			Message: fmt.Sprintf("1.%d has no patch, and is read as %s", version.Minor, version),
			Fix:     "pin the patch that you will install",
		})
	}
	return version
}

// installerIPAM reports whether the installer's own controller hands out pod ranges.
func (f *facts) installerIPAM() bool {
	return f.Target == KopsTarget && f.Networking.IPFamily == IPv6
}

// ipAliases reports whether pod ranges are GCE alias ranges of each machine.
func (f *facts) ipAliases() bool {
	return f.Networking.Plugin == GCEAlias || f.Networking.Plugin == Kindnet && f.Cloud.Provider == GCE
}

// ipv6First reports whether the cluster's primary family is IPv6.
func (f *facts) ipv6First() bool {
	return len(f.addresses.Services) > 0 && f.addresses.Services[0].Addr().Is6()
}

// cloudProviderFlag is the value of --cloud-provider and its reason, or nothing if the flag is left out.
func (f *facts) cloudProviderFlag() (value, reason string) {
	switch f.Cloud.Controller {
	case ExternalController:
		return "external", "a separate cloud controller ties the cluster to " + string(f.Cloud.Provider)
	case InTreeController:
		return string(f.Cloud.Provider), "the cloud code built into this version is used"
	}
	return "", ""
}

// hasPodRanges is false where the cluster has none to hand out, or the user keeps them from the controller manager.
func (f *facts) hasPodRanges() bool {
	return len(f.addresses.Pods) > 0 && !f.installerIPAM() && !f.Components.ControllerManager.unsets("cluster-cidr")
}
