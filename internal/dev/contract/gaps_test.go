package contract

import (
	"maps"
	"slices"
	"strings"
	"testing"
)

// promise is one part of the contract.
type promise int

const (
	fieldIsWritten promise = iota
	overrideIsWritten
	importKeepsFiles
	fixIsTrue
)

type gap struct {
	broken        promise
	name, targets string
}

// knownGaps are where kubewiz breaks the contract today.
var knownGaps = []gap{
	// These installers make no machines. The answers serve address planning and the preview, and nothing says so.
	{fieldIsWritten, machines, "kubeadm plain k3s rke2 talos"},
	// Reserved ranges are only kept clear of.
	{fieldIsWritten, "cidrs.reserved", "kubeadm kops plain kind k3s rke2 talos"},
	// It renames the load balancer in the preview, but not in the manifest.
	{fieldIsWritten, "cloud.legacyLoadBalancerName", "kops"},
	// On OpenStack the manifest names zones alone.
	{fieldIsWritten, "cloud.region", "kops"},
	// Files and steps are those of one node.
	{fieldIsWritten, "controlPlane.count", "plain"},
	// The preview drops the flag, while the manifest keeps podCIDR.
	{overrideIsWritten, "components.kube-controller-manager.unset[cluster-cidr]", "kops"},
	// Import keeps a feature's flags but not the feature, so the files that the flags name are not written again.
	{importKeepsFiles, "features.audit", "kubeadm plain kind k3s rke2"},
	{importKeepsFiles, "features.hardening", "kubeadm plain kind k3s rke2"},
	{importKeepsFiles, "features.encryption", "kubeadm kops plain kind"},
	// The nodes' files alone are read as a whole cluster, with a control plane of defaults.
	{importKeepsFiles, "controlPlane.hosted", "kubeadm plain"},
	// On AWS, kOps takes API server nodes only with DNS, which the fix does not mention.
	{fixIsTrue, "pools[first].role to kops", "kubeadm plain k3s rke2 talos"},
}

// breaches say what went wrong on one target, by the name of the case.
type breaches map[string]string

// expect fails on a breach that is not known, and on a known one that is gone.
func (b breaches) expect(t *testing.T, target string, p promise) {
	t.Helper()
	for _, known := range knownGaps {
		if known.broken != p || !slices.Contains(strings.Fields(known.targets), target) {
			continue
		}
		if b[known.name] == "" {
			t.Errorf("%s now holds on %s: take it out of knownGaps", known.name, target)
		}
		delete(b, known.name)
	}
	for _, name := range slices.Sorted(maps.Keys(b)) {
		t.Errorf("%s on %s: %s", name, target, b[name])
	}
}
