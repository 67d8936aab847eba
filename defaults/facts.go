package defaults

import (
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// facts is all that rules may read. The derive steps fill it in.
type facts struct {
	// Profile has its defaults filled in. An unreadable answer is reported, and its default stands in.
	Profile
	// given is the profile as the user wrote it.
	given *Profile
	*report

	Installer Installer
	Traits    Traits

	version   Version
	addresses Addresses
	// chosenCIDRs are the ranges that the user gave, in cidrs or as flags.
	chosenCIDRs CIDRs
	// bootstrapTokens is what the cluster gets, whatever the profile asks for.
	bootstrapTokens bool
	// nodePools are the pools that run a kubelet, the control plane first.
	nodePools []nodePool
	// sharedKubelet is set once it is built, which is before any pool's.
	sharedKubelet *Component

	installers Installers
}

// newFacts starts from a copy of the profile, for the derive steps to fill in.
func newFacts(given *Profile, installers Installers) *facts {
	return &facts{Profile: given.Clone(), given: given, report: &report{}, installers: installers}
}

// ipAliases reports whether pod ranges are GCE alias ranges of each machine.
func (f *facts) ipAliases() bool { return usesIPAliases(&f.Profile) }

// usesIPAliases is ipAliases for an installer's traits, which have only the profile.
func usesIPAliases(p *Profile) bool {
	return p.Networking.Plugin == GCEAlias || p.Networking.Plugin == Kindnet && p.Cloud.Provider == GCE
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
	return len(f.addresses.Pods) > 0 && !f.provides(svcPodRanges) && !f.Components.ControllerManager.unsets("cluster-cidr")
}

// controlPlaneGroups are those that the installer writes.
func (f *facts) controlPlaneGroups() []ControlPlaneGroup {
	if !f.writes(SectionGroups) {
		return nil
	}
	return f.ControlPlane.Groups
}

// wantsOwn reports whether the user brings their own file for an API server flag, or wants none.
func (f *facts) wantsOwn(flag string) bool {
	return f.Components.APIServer.sets(flag) || f.Components.APIServer.unsets(flag)
}

// addsBastion reports whether access.bastion asks for a group that no pool provides.
func (f *facts) addsBastion() bool { return f.Access.Bastion && !f.hasBastionPool() }

// hasBastionPool reports whether a pool has the bastion role.
func (f *facts) hasBastionPool() bool {
	return slices.ContainsFunc(f.Pools, func(pool Pool) bool { return pool.Role == BastionRole })
}

// bastionGroup is the group of machines that access.bastion adds.
const bastionGroup = "bastions"

// chosenGate returns the user's value for a gate, in either spelling, or else the usual one.
func chosenGate(overrides Overrides, gate string, usual bool) bool {
	if value, chosen := overrides.FeatureGates[gate]; chosen {
		return value
	}
	for key, values := range overrides.Flags {
		if catalog.FlagName(key) == flagGates && slices.Contains(catalog.Items(values...), gate+"="+strconv.FormatBool(!usual)) {
			return !usual
		}
	}
	tree, _ := overrides.Config["featureGates"].(Tree)
	if value, chosen := tree[gate].(bool); chosen {
		return value
	}
	return usual
}

// cert is the path of a file among the installer's certificates.
func (f *facts) cert(name string) string { return f.Traits.Paths.Certs + "/" + name }
