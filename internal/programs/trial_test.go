//go:build conformance

package programs

import (
	"strings"
	"testing"
)

func TestVerdicts(t *testing.T) {
	releases, err := Chosen()
	if err != nil {
		t.Fatal(err)
	}
	const kubelet = "apiVersion: kubelet.config.k8s.io/v1beta1\nkind: KubeletConfiguration\n"
	const proxy = "apiVersion: kubeproxy.config.k8s.io/v1alpha1\nkind: KubeProxyConfiguration\n"
	type example struct {
		trial   Trial
		refusal string
	}
	examples := []example{
		{Trial{Component: Kubelet, Config: []byte(kubelet + "authentication: {x509: {clientCAFile: /etc/ca.crt}}")}, ""},
		{Trial{Component: Kubelet, Config: []byte(kubelet + "noSuchField: 1")}, "noSuchField"},
		{Trial{Component: Proxy, Config: []byte(proxy + "noSuchField: 1")}, "noSuchField"},
		{Trial{Component: APIServer, Complete: true}, "must"},
	}
	for _, component := range Components() {
		examples = append(examples,
			example{Trial{Component: component}, ""},
			example{Trial{Component: component, Args: []string{"--no-such-flag=1"}}, "no-such-flag"})
	}
	for _, release := range releases {
		t.Run(release.Name(), func(t *testing.T) {
			if err := release.Install(t.Context()); err != nil {
				t.Fatal(err)
			}
			for _, e := range examples {
				got, err := release.Try(t.Context(), e.trial)
				if err != nil {
					t.Fatal(err)
				}
				if got.Accepted != (e.refusal == "") || !strings.Contains(got.Log, e.refusal) {
					t.Errorf("%s %q %s: accepted is %v (%s), want the refusal %q",
						e.trial.Component, e.trial.Args, e.trial.Config, got.Accepted, got.Reason, e.refusal)
				}
			}
		})
	}
}

func TestSandboxHasOnlyLoopbackAndNoPrivilege(t *testing.T) {
	box, err := NewSandbox()
	if err != nil {
		t.Fatal(err)
	}
	defer box.Close()
	routes, err := box.Run(t.Context(), "cat", "/proc/self/net/route")
	if err != nil || strings.Count(routes, "\n") > 1 {
		t.Errorf("routes: %q, %v; want none", routes, err)
	}
	if _, err := box.Run(t.Context(), "test", "-w", "/etc"); err == nil {
		t.Error("a program may write to /etc")
	}
}
