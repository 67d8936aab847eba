package scenario

import "testing"

func TestAMisspeltNameCannotBeAbsent(t *testing.T) {
	for key, want := range map[string]bool{
		"kubelet@workers max-pods": true, "kubelet maxPods": true, "kubelet network-plugin": true, "ccm cluster-name": true,
		"kubelet@workers max-pod": false, "api max-pods": false,
	} {
		if got := everExisted(key); got != want {
			t.Errorf("%s: got %t, want %t", key, got, want)
		}
	}
}
