package defaults

import (
	"slices"
	"strings"
)

// Ask is something that a profile may want, and that some installer cannot do.
type Ask int

// The asks. One that an installer does not list is one that it grants.
const (
	askAnyFlag              Ask = iota // a flag or field of which the installer knows nothing
	askAPIPort                         // an endpoint on any port
	askBootstrapTokenChoice            // bootstrap tokens against the installer's habit
	askDevicePlugin                    // NVIDIA's device plugin, by machine type
	askEtcdManager                     // etcd-manager on the control plane's nodes
	askEtcdWithoutTLS                  // plain HTTP to the etcd on the control plane's nodes
	askExternalEtcd                    // an etcd that the user runs
	askHosted                          // nodes for a control plane that someone else runs
	askIPFamily                        // the chosen IP family
	askIPv6Network                     // an IPv6 range for the machines
	askLaggingPool                     // a pool on another version than the control plane
	askMixedSubnets                    // shared subnets beside new ones
	askNetworkRange                    // a range for the machines
	askNodeAddress                     // one node's address, in a control plane of any size
	askOtherController                 // an in-tree cloud controller, or none
	askOwnCommandLine                  // the last word on every flag: to drop, repeat or move any
	askPlugin                          // the chosen network plugin
	askPolicyEngine                    // a policy engine beside the plugin
	askPrivateTopology                 // nodes without public addresses
	askSeveralNetworks                 // more than one range for the machines
	askSeveralSubnets                  // more than one subnet
	askSeveralZones                    // more than one zone
	askSubnetIPv6                      // an IPv6 range on a subnet
	askWindows                         // Windows nodes
)

// Refusal is an installer's answer to an ask.
type Refusal struct {
	Why string
	// Fix is what the user can do on this target. A target that grants the ask is named after it, unless Stay is set.
	Fix  string
	Stay bool
	// Warns is true where the cluster can still be made.
	Warns bool
}

// refuses reports whether the installer lists the ask.
func (f *facts) refuses(ask Ask) bool {
	_, refused := f.Traits.Refuses[ask]
	return refused
}

// refusal gives the installer's reason for the first ask, and a fix whose other target grants all of them.
func (f *facts) refusal(asks ...Ask) (why, fix string) {
	refusal := f.Traits.Refuses[asks[0]]
	if refusal.Stay {
		return refusal.Why, refusal.Fix
	}
	return refusal.Why, f.orOtherTarget(refusal.Fix, asks...)
}

// reportRefusal reports the first ask, if the installer refuses it.
func (f *facts) reportRefusal(code Code, field string, asks ...Ask) {
	refusal, refused := f.Traits.Refuses[asks[0]]
	if !refused {
		return
	}
	report := f.fail
	if refusal.Warns {
		report = f.warn
	}
	why, fix := f.refusal(asks...)
	report(code, field, why, fix)
}

// orOtherTarget adds to a fix, which may be empty, the first target that grants the asks.
func (f *facts) orOtherTarget(fix string, asks ...Ask) string {
	return orTarget(fix, firstOr(f.targetsGranting(asks...)))
}

func orTarget(fix string, other Target) string {
	target := "the " + string(other) + " target"
	switch {
	case other == "":
		return fix
	case fix == "":
		return "use " + target
	case strings.HasPrefix(fix, "use "):
		return fix + ", or " + target
	}
	return fix + ", or use " + target
}

func (f *facts) targetsGranting(asks ...Ask) []Target {
	return f.otherTargets(func(other Traits) bool {
		return !slices.ContainsFunc(asks, func(ask Ask) bool { _, refused := other.Refuses[ask]; return refused })
	})
}

// targetTaking returns the first target that goes back to a version, or nothing.
func (f *facts) targetTaking(version Version) Target {
	for _, row := range f.installers {
		if oldest, _ := row.Target.Minors(); version.Minor >= oldest {
			return row.Target
		}
	}
	return ""
}

// targetsWriting lists the other targets that write an optional section.
func (f *facts) targetsWriting(section string) []Target {
	return f.otherTargets(func(other Traits) bool { return slices.Contains(other.Sections, section) })
}

// otherTargets lists those whose traits, for this profile, pass the test.
func (f *facts) otherTargets(suits func(Traits) bool) []Target {
	var targets []Target
	for _, row := range f.installers {
		if row.Installer != f.Installer && suits(row.Traits(&f.Profile)) {
			targets = append(targets, row.Target)
		}
	}
	return targets
}

// theTargets names some in a sentence, as in "the kubeadm and plain targets".
func theTargets(targets []Target) string {
	return "the " + joinWithAnd(texts(targets...)) + " target" + when(len(targets) > 1, "s")
}

// onlyWrittenBy says why a section has no effect here.
func (f *facts) onlyWrittenBy(section string) string {
	targets := f.targetsWriting(section)
	return "only " + theTargets(targets) + " write" + when(len(targets) == 1, "s") + " this"
}
