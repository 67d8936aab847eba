package catalog

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A saved profile with a bare minor must mean the same patch in every release.
func TestPatchesNeverChange(t *testing.T) {
	want := []int{6: 13, 16, 15, 11, 13, 10, 10, 12, 10, 12, 15, 17, 20, 16, 15, 14, 17, 17, 17, 16, 15, 16, 15, 15, 14, 14, 13, 13, 13, 12, 8, 3}
	for minor, patch := range want {
		if Patch(minor) != patch {
			t.Errorf("1.%d stands for patch %d, want %d", minor, Patch(minor), patch)
		}
	}
	if Patch(Newest()+1) != 0 || Patch(-1) != 0 {
		t.Error("a minor outside the catalog has a patch")
	}
}

func TestFor(t *testing.T) {
	if For("kubelet", Oldest-1) != nil || For("etcd", Newest()) != nil {
		t.Error("a component outside the catalog is described")
	}
	if For("kubelet", Newest()+5) != For("kubelet", Newest()) {
		t.Error("a later minor does not get the newest's description")
	}
	var none *Component
	if none.Flag("v") != nil || none.Field("v") != nil || none.Gate("v") != nil || none.Controller("v") != nil || none.Plugin("v") != nil {
		t.Error("a nil component knows a name")
	}
}

func TestLookups(t *testing.T) {
	kubelet, manager := For("kubelet", 34), For("kube-controller-manager", 34)
	for _, pair := range [][2]any{
		{kubelet.Flag("anonymous-auth"), &Flag{Name: "anonymous-auth", Type: "bool", Default: "true", Field: "authentication.anonymous.enabled"}},
		{kubelet.Field("authentication.anonymous.enabled"), &Field{Path: "authentication.anonymous.enabled", Type: Bool, Default: "false", Flag: "anonymous-auth"}},
		{kubelet.Field("maxPods"), &Field{Path: "maxPods", Type: Int, Width: "int32", Default: "110", Flag: "max-pods", ZeroIsUnset: true}},
		{manager.Flag("secure-port"), &Flag{Name: "secure-port", Type: "int", Default: "10257", Section: "secure serving"}},
		{manager.Controller("tokencleaner"), &Controller{Name: "token-cleaner-controller", Aliases: []string{"tokencleaner"}, Off: true}},
		{For("kube-controller-manager", 27).Controller("token-cleaner-controller"), (*Controller)(nil)},
		{For("kube-apiserver", 25).Gate("CSIMigrationGCE"), &Gate{Name: "CSIMigrationGCE", Stage: "ga", Default: true, Locked: true}},
		{For("kube-apiserver", 34).Plugin("NodeRestriction"), &Plugin{Name: "NodeRestriction"}},
		{For("kube-proxy", 34).Field("nftables.syncPeriod").Default, "30s"},
		{For("kube-scheduler", 34).Field("profiles[].schedulerName").Type, String},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("got %+v, want %+v", pair[0], pair[1])
		}
	}
}

func TestHistory(t *testing.T) {
	for _, test := range []struct {
		component string
		kind      Kind
		name      string
		want      Span
	}{
		{"kubelet", FlagKind, "network-plugin", Span{Oldest, 24}},
		{"kubelet", FlagKind, "log-dir", Span{Oldest, 26}},
		{"kubelet", FlagKind, "pod-infra-container-image", Span{Oldest, 35}},
		{"kube-apiserver", FlagKind, "cloud-provider", Span{Oldest, 33}},
		{"kube-apiserver", PluginKind, "PodSecurityPolicy", Span{Oldest, 25}},
		{"kube-apiserver", GateKind, "InTreePluginAWSUnregister", Span{21, 31}},
		{"kube-controller-manager", ControllerKind, "ttl", Span{Oldest, 0}},
	} {
		if got, found := History(test.component, test.kind, test.name); !found || got != test.want {
			t.Errorf("%s %s: got %v, want %v", test.component, test.name, got, test.want)
		}
	}
	if _, found := History("kubelet", FlagKind, "no-such-flag"); found {
		t.Error("an unknown flag has a history")
	}
}

// Lookups search by halves, and the engine relies on flags and fields naming each other.
func TestEveryDescriptionIsWhole(t *testing.T) {
	for minor := Oldest; minor <= Newest(); minor++ {
		for _, name := range components {
			c := For(name, minor)
			where := fmt.Sprintf("%s 1.%d", name, minor)
			if len(c.Flags) < 40 || len(c.Gates) < 80 || (len(c.Fields) > 0) != (len(c.ConfigAPIVersions) > 0) {
				t.Errorf("%s has %d flags, %d gates and %d fields", where, len(c.Flags), len(c.Gates), len(c.Fields))
			}
			if !ascending(c.Flags, func(f Flag) string { return f.Name }) || !ascending(c.Fields, func(f Field) string { return f.Path }) ||
				!ascending(c.Gates, func(g Gate) string { return g.Name }) || !ascending(c.Plugins, func(p Plugin) string { return p.Name }) {
				t.Errorf("%s has a name twice, or out of order", where)
			}
			_, ran := Basis(minor)
			for _, flag := range c.Flags {
				if flag.Type == "" || strings.Contains(flag.Name, "_") || flag.Unsure && ran || flag.Field != "" && c.Field(flag.Field).Flag != flag.Name {
					t.Errorf("%s has the flag %+v", where, flag)
				}
			}
		}
	}
}

func ascending[T any](list []T, nameOf func(T) string) bool {
	return slices.IsSortedFunc(list, func(a, b T) int { return cmp.Or(cmp.Compare(nameOf(a), nameOf(b)), -1) })
}

// BenchmarkOneVersion is what the catalog costs a command.
func BenchmarkOneVersion(b *testing.B) {
	for b.Loop() {
		load(Newest())
	}
}

func TestNearest(t *testing.T) {
	names := []string{"audit-log-maxage", "audit-log-path", "maxPods"}
	for word, want := range map[string]string{"audit-log-max-age": "audit-log-maxage", "MAXPODS": "maxPods", "profiling": "", "": ""} {
		if got := Nearest(word, names); got != want {
			t.Errorf("%q: got %q, want %q", word, got, want)
		}
	}
}
