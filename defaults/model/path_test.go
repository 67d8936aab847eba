package model

import "testing"

func TestParsePath(t *testing.T) {
	for text, steps := range map[string]int{
		"name": 1, "pools[a.b].labels[example.com/x]": 4, "components.kubelet.config[a.b]": 4,
		"": 0, "a..b": 0, ".a": 0, "a.": 0, "[a]": 0, "a[": 0, "a[]": 0, "a]": 0, "a[b]c": 0, "a.[b]": 0,
	} {
		if path, ok := ParsePath(text); ok != (steps > 0) || ok && (len(path) != steps || path.String() != text) {
			t.Errorf("%q gives %v, %t", text, path, ok)
		}
	}
}

func TestParseSettingPath(t *testing.T) {
	for text, want := range map[string]SettingPath{
		"components.kube-proxy.flags[v]":                {Proxy, "", InFlags, "v"},
		"controlPlane.kubelet.featureGates[A]":          {Kubelet, ControlPlanePool, InGates, "A"},
		"pools[a.b].kubelet.config[reservedMemory[].x]": {Kubelet, "a.b", InConfig, "reservedMemory[].x"},
		"pools[a].labels[x]":                            {},
		"components.kubelet.unset[x]":                   {},
		"components.kubelet.flags[]":                    {},
	} {
		if got, ok := ParseSettingPath(text); got != want || ok != (want.Name != "") || ok && got.String() != text {
			t.Errorf("%q gives %+v, %t", text, got, ok)
		}
	}
}
