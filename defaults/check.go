package defaults

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// checker holds a cluster's finished components against the catalog, and against each other.
type checker struct {
	*facts
	// absences holds what was said of each name that a version lacks, as many pools may repeat one.
	absences map[absentName]Diagnostic
	// judgedKubelets are the kinds of pool whose values have been checked. Checking like pools once keeps a keystroke quick.
	judgedKubelets []kubeletKind
}

// newChecker makes the checker of one cluster.
func newChecker(f *facts) *checker { return &checker{facts: f, absences: map[absentName]Diagnostic{}} }

// checkComponent holds a finished component against the catalog, and drops the defaults that its version lacks.
func (ck *checker) checkComponent(c *component) {
	if c.Name == Kubelet {
		checkLabels(ck, c)
		checkTaints(c)
	}
	if c.spec == nil {
		return
	}
	checkNames(ck, c)
	gates := checkGates(ck, c)
	checkPlugins(ck, c)
	checkControllers(ck, c)
	if c.Name != Kubelet || ck.firstOfItsKind(c.pool) {
		checkValues(ck, c)
		checkRelations(relations{c, ck, gates})
	}
}

// kubeletKind is all that tells the user's values apart in pools that have none of their own.
type kubeletKind struct {
	minor int
	os    OS
}

// firstOfItsKind reports whether a pool's kubelet has values of the user's that no earlier pool has had judged.
// The shared kubelet is passed over: it runs nowhere, and each pool may mend what it lacks.
func (ck *checker) firstOfItsKind(pool *nodePool) bool {
	if !pool.Kubelet.empty() {
		return true
	}
	kind := kubeletKind{pool.version.Minor, pool.OS}
	if pool.Name == "" || ck.Components.Kubelet.empty() || slices.Contains(ck.judgedKubelets, kind) {
		return false
	}
	ck.judgedKubelets = append(ck.judgedKubelets, kind)
	return true
}

// checkCluster holds the components against each other.
func (ck *checker) checkCluster(components []Component) {
	checkVersions(ck)
	checkHeartbeats(ck, components)
}

// checkVersions holds each pool's version against the control plane's, and all against the catalog.
func checkVersions(ck *checker) {
	checkCoverage(ck, ck.version.Minor, fieldVersion)
	for _, pool := range ck.nodePools {
		if pool.version.Minor != ck.version.Minor {
			field := pool.field + "." + fieldVersion
			checkCoverage(ck, pool.version.Minor, field)
			checkSkew(ck, pool, field)
		}
	}
}

func checkCoverage(ck *checker, minor int, field string) {
	_, ran := catalog.Basis(minor)
	switch {
	case minor < catalog.Oldest:
		ck.warn(codeNotChecked, field, fmt.Sprintf("flags and gates of 1.%d are not checked: the catalog starts at 1.%d", minor, catalog.Oldest),
			"compare your own with each program's --help")
	case minor > catalog.Newest():
		ck.warn(codeNotChecked, field, fmt.Sprintf("1.%d is newer than this kubewiz, and is checked as 1.%d", minor, catalog.Newest()),
			"update kubewiz, or read the release notes for what was removed")
	case !ran:
		ck.warn(codeNotChecked, field, fmt.Sprintf("1.%d is not checked against real programs, only against its source and the minors around it", minor),
			"try the files on one machine first")
	}
}

func checkSkew(ck *checker, pool nodePool, field string) {
	minor, plane := pool.version.Minor, ck.version.Minor
	lag := 3
	if minor < 25 {
		lag = 2
	}
	d := Diagnostic{Severity: Error, Code: codeVersionSkew, Field: field, Suggestion: ck.version.String()}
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
	ck.add(d)
}

// checkHeartbeats finds kubelets that renew their lease too seldom for the controller manager's patience.
func checkHeartbeats(ck *checker, components []Component) {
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
			ck.warn(codeValuesCross, input,
				fmt.Sprintf("kubelets report every %gs, but %s is %s: healthy nodes will turn NotReady", seconds/4, grace, manager.Effective(grace)),
				"raise "+grace+" to several reports, or lower the kubelet's "+lease)
		}
	}
}
