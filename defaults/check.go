package defaults

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

const (
	// codeNotChecked: kubewiz has no program to hold this version or setting against.
	codeNotChecked Code = "not-checked"
	// codeVersionSkew: A pool's kubelet is newer than the control plane, or too far behind it.
	codeVersionSkew Code = "version-skew"
)

// checkComponent holds a finished component against the catalog, and drops the defaults that its version lacks.
func checkComponent(f *facts, c *component) {
	if c.Name == Kubelet {
		checkLabels(f, c)
		checkTaints(c)
	}
	if c.spec == nil {
		return
	}
	checkNames(f, c)
	gates := checkGates(f, c)
	checkPlugins(f, c)
	checkControllers(f, c)
	if c.Name != Kubelet || f.firstOfItsKind(c.pool) {
		checkValues(f, c)
		checkRelations(relations{c, f, gates})
	}
}

// kubeletKind is all that tells the user's values apart in pools that have none of their own.
type kubeletKind struct {
	minor int
	os    OS
}

// firstOfItsKind reports whether a pool's kubelet has values of the user's that no earlier pool has had judged.
// The shared kubelet is passed over: it runs nowhere, and each pool may mend what it lacks.
func (f *facts) firstOfItsKind(pool *nodePool) bool {
	if !pool.Kubelet.empty() {
		return true
	}
	kind := kubeletKind{pool.version.Minor, pool.OS}
	if pool.Name == "" || f.Components.Kubelet.empty() || slices.Contains(f.judgedKubelets, kind) {
		return false
	}
	f.judgedKubelets = append(f.judgedKubelets, kind)
	return true
}

// checkCluster holds the components against each other.
func checkCluster(f *facts, components []Component) {
	checkVersions(f)
	checkHeartbeats(f, components)
}

// checkVersions holds each pool's version against the control plane's, and all against the catalog.
func checkVersions(f *facts) {
	checkCoverage(f, f.version.Minor, fieldVersion)
	for _, pool := range f.nodePools {
		if pool.version.Minor != f.version.Minor {
			field := pool.field + "." + fieldVersion
			checkCoverage(f, pool.version.Minor, field)
			checkSkew(f, pool, field)
		}
	}
}

func checkCoverage(f *facts, minor int, field string) {
	_, ran := catalog.Basis(minor)
	switch {
	case minor < catalog.Oldest:
		f.warn(codeNotChecked, field, fmt.Sprintf("flags and gates of 1.%d are not checked: the catalog starts at 1.%d", minor, catalog.Oldest),
			"compare your own with each program's --help")
	case minor > catalog.Newest():
		f.warn(codeNotChecked, field, fmt.Sprintf("1.%d is newer than this kubewiz, and is checked as 1.%d", minor, catalog.Newest()),
			"update kubewiz, or read the release notes for what was removed")
	case !ran:
		f.warn(codeNotChecked, field, fmt.Sprintf("1.%d is not checked against real programs, only against its source and the minors around it", minor),
			"try the files on one machine first")
	}
}

func checkSkew(f *facts, pool nodePool, field string) {
	minor, plane := pool.version.Minor, f.version.Minor
	lag := 3
	if minor < 25 {
		lag = 2
	}
	d := Diagnostic{Severity: Error, Code: codeVersionSkew, Field: field, Suggestion: f.version.String()}
	switch {
	case minor > plane:
		d.Message = fmt.Sprintf("the kubelet of pool %s is 1.%d, newer than the control plane's 1.%d", pool.Name, minor, plane)
		d.Fix = "upgrade the control plane first, or lower the pool's kubernetesVersion"
	case plane-minor > lag:
		d.Message = fmt.Sprintf("the kubelet of pool %s is 1.%d, and may be at most %d minors behind the control plane's 1.%d", pool.Name, minor, lag, plane)
		d.Fix = "raise the pool's kubernetesVersion"
	default:
		return
	}
	f.add(d)
}

// checkHeartbeats finds kubelets that renew their lease too seldom for the controller manager's patience.
func checkHeartbeats(f *facts, components []Component) {
	const grace, lease = "node-monitor-grace-period", "nodeLeaseDurationSeconds"
	manager := (&Plan{Components: components}).Component(ControllerManager, "")
	if manager == nil {
		return
	}
	patience, known := numberOf(manager.Effective(grace))
	for i := range components {
		kubelet := &components[i]
		input := cmp.Or(manager.userInput(grace), kubelet.userInput(lease))
		if kubelet.Name != Kubelet || input == "" || !known {
			continue
		}
		// A kubelet renews after a quarter of its lease.
		if seconds, ok := numberOf(kubelet.Effective(lease)); ok && patience <= seconds/4 {
			f.warn(codeValuesCross, input,
				fmt.Sprintf("kubelets report every %gs, but %s is %s: healthy nodes will turn NotReady", seconds/4, grace, manager.Effective(grace)),
				"raise "+grace+" to several reports, or lower the kubelet's "+lease)
		}
	}
}

// userInput is the profile field in which the user gave that setting, or empty.
func (c *Component) userInput(name string) string {
	if s := c.Setting(name); s != nil && s.Source == FromUser {
		return s.Input
	}
	return ""
}
