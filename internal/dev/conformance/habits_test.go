//go:build conformance

package conformance

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// eachKubeadm runs a test on every chosen release that the kubeadm target takes.
func eachKubeadm(t *testing.T, test func(*testing.T, programs.Release)) {
	t.Helper()
	oldest, _ := defaults.Kubeadm.Minors()
	testkit.EachRelease(t, oldest, test)
}

func kubeadmProfile(release programs.Release, family defaults.IPFamily) defaults.Profile {
	return choice{string(defaults.Kubeadm), string(defaults.Metal), string(defaults.Calico), string(family)}.profile(release)
}

// comparedWithKubeadm holds the flags of a plan's components against real kubeadm's, whether or not the programs would take them.
func (c *cluster) comparedWithKubeadm(t *testing.T, names ...defaults.ComponentName) error {
	var faults []error
	for _, name := range names {
		l, err := c.launch(t.Context(), c.plan.WithEtcd().Component(name, ""))
		if faults = append(faults, err); err == nil {
			faults = append(faults, l.flagDifferences()...)
		}
	}
	return errors.Join(faults...)
}

// TestKubeadmsEtcd compares the etcd that kubeadm starts unasked with the preview, and has the real etcd of that minor take it.
func TestKubeadmsEtcd(t *testing.T) {
	eachKubeadm(t, func(t *testing.T, release programs.Release) {
		testkit.Must(t, release.InstallEtcd(t.Context()))
		c := newCluster(t, "etcd", release, kubeadmProfile(release, defaults.IPv4))
		c.check(t, c.componentAccepted(t, defaults.EtcdComponent))
		l, err := c.launch(t.Context(), c.plan.UsualEtcd)
		c.check(t, err)
		if minor := release.EtcdVersion()[:len("3.5.")]; !strings.Contains(l.pod.Image, "/etcd:"+minor) {
			t.Errorf("kubeadm brings %s, and the catalog describes %s", l.pod.Image, release.EtcdVersion())
		}

		c = newCluster(t, "etcd,ipv6", release, kubeadmProfile(release, defaults.IPv6))
		c.check(t, c.comparedWithKubeadm(t, defaults.EtcdComponent))

		pinned := kubeadmProfile(release, defaults.IPv4)
		pinned.Passthrough.Kubeadm = defaults.Tree{}
		testkit.Put(pinned.Passthrough.Kubeadm, "ClusterConfiguration.etcd.local.imageTag", "3.5.21-0")
		if release.Minor < 36 { // later ones pass flags that this etcd lacks
			c = newCluster(t, "etcd,pinned", release, pinned)
			c.check(t, c.comparedWithKubeadm(t, defaults.EtcdComponent))
		}
	})
}

var staticPods = []defaults.ComponentName{defaults.APIServer, defaults.ControllerManager, defaults.Scheduler, defaults.EtcdComponent}

// TestKubeadmsOwnFlagsAreMet gives another value to every flag that kubeadm passes by itself, wherever kubewiz takes one.
func TestKubeadmsOwnFlagsAreMet(t *testing.T) {
	eachKubeadm(t, func(t *testing.T, release programs.Release) {
		p := kubeadmProfile(release, defaults.IPv4)
		usual, met := defaults.Resolve(p), 0
		for _, name := range staticPods {
			flags := map[string]defaults.FlagValue{}
			p.Components.Of(name).Flags = flags
			for _, s := range usual.WithEtcd().Component(name, "").Settings {
				if !s.Implied {
					continue
				}
				flags[s.Flag] = defaults.FlagValue{anotherValue(s)}
				if plan := defaults.Resolve(p); plan.HasErrors() {
					delete(flags, s.Flag)
				}
			}
			met += len(flags)
		}
		if met < 50 {
			t.Errorf("only %d flags were given another value", met)
		}
		c := newCluster(t, "own flags", release, p)
		c.check(t, c.comparedWithKubeadm(t, staticPods...))
	})
}

func anotherValue(s defaults.Setting) string {
	others := map[string]string{
		"authorization-mode": "RBAC,Node", "bind-address": "0.0.0.0", "controllers": "-ttl", "enable-admission-plugins": "AlwaysPullImages",
		"feature-gates": "CompactHashCheck=true", "kubelet-preferred-address-types": "Hostname", "name": "one", "secure-port": "7443",
	}
	if other, listed := others[s.Flag]; listed {
		return other
	}
	if strings.Contains(s.Value, "://") {
		return strings.NewReplacer("$(NODE_ADDRESS)", programs.NodeAddress, "$(NODE_NAME)", "one", ":23", ":33").Replace(s.Value)
	}
	if s.Value == "true" {
		return "false"
	}
	return strings.TrimSuffix(s.Value, "s") + fmt.Sprint(0, s.Value[len(strings.TrimSuffix(s.Value, "s")):])
}

// TestKubeadmRepeatsFlags gives the values out of order, since some releases sort them.
func TestKubeadmRepeatsFlags(t *testing.T) {
	testkit.EachRelease(t, 31, func(t *testing.T, release programs.Release) {
		p := kubeadmProfile(release, defaults.IPv4)
		p.Components.APIServer.Flags = map[string]defaults.FlagValue{
			"service-account-issuer":   {"https://z.example.com", "https://a.example.com"},
			"service-account-key-file": {"/etc/kubernetes/pki/sa.pub", "/etc/kubernetes/pki/old.pub"},
		}
		c := newCluster(t, "repeats", release, p)
		c.check(t, c.comparedWithKubeadm(t, defaults.APIServer))
	})
}

// TestKubeadmBesideAnAuthorizationFile: where kubewiz passes the file, kubeadm leaves its own mode out, and elsewhere it does not.
func TestKubeadmBesideAnAuthorizationFile(t *testing.T) {
	testkit.EachRelease(t, 29, func(t *testing.T, release programs.Release) {
		const flag, file = "authorization-config", "/etc/kubernetes/authorization/config.yaml"
		p := kubeadmProfile(release, defaults.IPv4)
		c := newCluster(t, "authorization", release, p)
		config, err := c.kubeadmFile("kubeadm.yaml")
		c.check(t, err)
		var arguments any = defaults.Tree{flag: file}
		if release.Minor >= 31 {
			arguments = []any{defaults.Tree{"name": flag, "value": file}}
		}
		testkit.Put(config["ClusterConfiguration"], "apiServer.extraArgs", arguments)
		made, err := c.kubeadm(t.Context(), config, nil, "init", "phase", "control-plane", "apiserver")
		c.check(t, err)
		l, err := staticPod(c.plan.Component(defaults.APIServer, ""), made.node)
		c.check(t, err)

		p.Components.APIServer.Flags = map[string]defaults.FlagValue{flag: {file}}
		plan := defaults.Resolve(p)
		if previewed := plan.Component(defaults.APIServer, "").Setting("authorization-mode"); (previewed != nil) != (l.flag("authorization-mode") != "") {
			t.Errorf("kubeadm passes the mode %q, and the preview has %v", l.flag("authorization-mode"), previewed)
		}
	})
}
