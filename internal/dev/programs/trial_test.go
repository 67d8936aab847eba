//go:build conformance

package programs_test

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

func TestVerdicts(t *testing.T) {
	const kubelet = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	const proxy = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"
	type example struct {
		trial   programs.Trial
		refusal string
	}
	examples := []example{
		{programs.Trial{Component: programs.Kubelet, Config: []byte(kubelet + "authentication: {x509: {clientCAFile: /etc/ca.crt}}")}, ""},
		{programs.Trial{Component: programs.Kubelet, Config: []byte(kubelet + "noSuchField: 1")}, "noSuchField"},
		{programs.Trial{Component: programs.Proxy, Config: []byte(proxy + "noSuchField: 1")}, "noSuchField"},
		{programs.Trial{Component: programs.APIServer, Complete: true}, "must"},
	}
	for _, component := range programs.Components() {
		examples = append(examples,
			example{programs.Trial{Component: component}, ""},
			example{programs.Trial{Component: component, Args: []string{"--no-such-flag=1"}}, "no-such-flag"})
	}
	testkit.EachRelease(t, catalog.Oldest, func(t *testing.T, release programs.Release) {
		for _, e := range examples {
			got, err := release.Try(t.Context(), e.trial)
			testkit.Must(t, err)
			if got.Accepted != (e.refusal == "") || !strings.Contains(got.Log, e.refusal) {
				t.Errorf("%s %q %s: accepted is %v (%s), want the refusal %q",
					e.trial.Component, e.trial.Args, e.trial.Config, got.Accepted, got.Reason, e.refusal)
			}
		}
	})
}

func TestSandboxHasOnlyLoopbackAndNoPrivilege(t *testing.T) {
	box := testkit.Sandbox(t)
	routes, err := box.Run(t.Context(), "cat", "/proc/self/net/route")
	if err != nil || strings.Count(routes, "\n") > 1 {
		t.Errorf("routes: %q, %v; want none", routes, err)
	}
	if _, err := box.Run(t.Context(), "test", "-w", "/etc"); err == nil {
		t.Error("a program may write to /etc")
	}
}
