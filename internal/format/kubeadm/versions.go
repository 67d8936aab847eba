package kubeadm

import "github.com/kubewiz/kubewiz/defaults/catalog"

// The versions of kubeadm's API. Their names sort by age.
const (
	v1beta1 = "v1beta1"
	v1beta2 = "v1beta2"
	v1beta3 = "v1beta3"
	v1beta4 = "v1beta4"
)

// apiVersions gives the minors whose kubeadm reads each API version.
var apiVersions = map[string]catalog.Span{
	v1beta1: {Added: 13, Removed: 22},
	v1beta2: {Added: 15, Removed: 27},
	v1beta3: {Added: 22, Removed: 37},
	v1beta4: {Added: 31},
}

// newestAPI is the newest of kubeadm's API versions that a minor reads, without its group.
func newestAPI(minor int) string {
	newest := v1beta2
	for name, span := range apiVersions {
		if span.Added <= minor {
			newest = max(newest, name)
		}
	}
	return newest
}

// ownGate gives the minors that have one of kubeadm's own gates.
func ownGate(name string) (catalog.Span, bool) {
	return catalog.History("kubeadm", catalog.GateKind, name)
}
