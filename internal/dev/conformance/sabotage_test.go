//go:build conformance

package conformance

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// These tests break the written files on purpose, and want each check to say so.

// lastRelease is the newest that was chosen.
func lastRelease(t *testing.T) programs.Release {
	t.Helper()
	release := slices.MaxFunc(chosenReleases(t), func(a, b programs.Release) int { return a.Minor - b.Minor })
	if release.Minor < firstAnonymousLimits {
		t.Skipf("needs 1.%d or later", firstAnonymousLimits)
	}
	testkit.Must(t, install(t.Context(), release))
	return release
}

// edit changes a written file, as a fault in kubewiz might.
func (c *cluster) edit(t *testing.T, file, old, replacement string) {
	t.Helper()
	if !bytes.Contains(c.written[file], []byte(old)) {
		t.Fatalf("%s has no %q:\n%s\namong %v", file, old, c.written[file], slices.Sorted(maps.Keys(c.written)))
	}
	c.written[file] = bytes.ReplaceAll(c.written[file], []byte(old), []byte(replacement))
}

func wantFault(t *testing.T, err error, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if err == nil || !strings.Contains(err.Error(), text) {
			t.Errorf("want a fault with %q, got %v", text, err)
		}
	}
}

const (
	apiServerPod         = "control-plane/etc/kubernetes/manifests/kube-apiserver.yaml"
	controllerManagerPod = "control-plane/etc/kubernetes/manifests/kube-controller-manager.yaml"
	schedulerConfig      = "control-plane/var/lib/kube-scheduler/config.yaml"
)

func TestSabotagedFilesAreRefused(t *testing.T) {
	release := lastRelease(t)
	const patch = "gpu/etc/kubernetes/patches/kubeletconfiguration+merge.yaml"
	for _, test := range []struct {
		name                   string
		target                 defaults.Target
		file, old, replacement string
		faults                 []string
	}{
		{"unknown API server flag", defaults.Plain, apiServerPod, "--allow-privileged", "--allow-privilege", []string{"unknown flag: --allow-privilege"}},
		{"bad controller manager value", defaults.Plain, controllerManagerPod, "tokencleaner", "nosuch", []string{"refused by", "nosuch"}},
		{"unknown scheduler field", defaults.Plain, schedulerConfig, "clientConnection", "clientConection", []string{"refused by", "clientConection"}},
		{"unknown kubelet field", defaults.Plain, "gpu/var/lib/kubelet/config.yaml", "maxPods", "maxPod", []string{"kubelet of gpu: refused by", "maxPod is 50, but not in the preview"}},
		{"unknown kubelet flag", defaults.Plain, "gpu/var/lib/kubelet/flags.env", "--node-labels", "--node-label", []string{"unknown flag: --node-label"}},
		{"unknown proxy field", defaults.Plain, "control-plane/var/lib/kube-proxy/config.yaml", "clusterCIDR", "clusterCidr", []string{"kube-proxy: refused by"}},
		{"other image", defaults.Plain, apiServerPod, "kube-apiserver:v", "kube-apiserver:", []string{"the image is"}},
		{"other flag value", defaults.Kubeadm, "kubeadm.yaml", "value: 1m0s", "value: 2m0s", []string{`is ["2m0s"], but ["1m0s"] in the preview`}},
		{"other flag", defaults.Kubeadm, "kubeadm.yaml", "name: attach-detach-reconcile-sync-period", "name: min-resync-period", []string{"--min-resync-period is", "--attach-detach-reconcile-sync-period is []"}},
		{"missing mount", defaults.Kubeadm, "kubeadm.yaml", "mountPath: /var/lib/kube-scheduler", "mountPath: /elsewhere", []string{"no fit mount"}},
		{"unknown join field", defaults.Kubeadm, "join-workers.yaml", "kind: JoinConfiguration", "kind: JoinConfiguration\nnoSuchField: 1", []string{"join-workers.yaml", "noSuchField"}},
		{"other patch", defaults.Kubeadm, patch, "maxPods: 50", "maxPods: 60", []string{`maxPods is 60, but "50" in the preview`}},
		{"patch not named", defaults.Kubeadm, "join-gpu.yaml", "/etc/kubernetes/patches", `""`, []string{`maxPods is 110, but "50" in the preview`}},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			c := loadVariant(t, "pools", release, test.target)
			c.edit(t, test.file, test.old, test.replacement)
			wantFault(t, c.accepted(t), test.faults...)
		})
	}
}

// One boot shows many faults, as boots are dear.
func TestSabotagedBootFails(t *testing.T) {
	t.Parallel()
	ctx := t.Context()
	c := loadVariant(t, "features", lastRelease(t), defaults.Plain)
	c.edit(t, controllerManagerPod, "mask-size-ipv4=24", "mask-size-ipv4=25")
	c.edit(t, apiServerPod, "--service-cluster-ip-range=10.96.0.0/12", "--service-cluster-ip-range=10.128.0.0/16")
	c.edit(t, apiServerPod, "/livez", "/metrics")
	c.edit(t, schedulerConfig, "kind: KubeSchedulerConfiguration", "kind: KubeSchedulerConfiguration\nprofiles: [{schedulerName: other}]")
	c.edit(t, "control-plane/etc/kubernetes/audit/policy.yaml", "level: Metadata", "level: None")
	c.edit(t, "control-plane/etc/kubernetes/encryption/config.yaml.template", "[secrets]", "[configmaps]")
	c.edit(t, "control-plane/etc/kubernetes/authentication/config.yaml", "path: /healthz", "path: /version")
	c.edit(t, "control-plane/etc/kubernetes/authentication/config.yaml", `"oidc:"`, `""`)
	p := newControlPlane(t, c)
	token := serveIssuer(t, p.box)
	c.check(t, p.boot(ctx))
	c.check(t, p.addNodes(ctx))
	c.check(t, p.addPod(ctx))
	c.check(t, p.addSecret(ctx))

	wantFault(t, p.nodesGetRanges(ctx), "/25, and the preview says a /24")
	wantFault(t, p.servesDNSAddress(ctx), "no Service can have the DNS address")
	wantFault(t, p.encryptsSecret(ctx), "plain text in etcd")
	wantFault(t, p.refusesStrangers(ctx), "anonymous request")
	wantFault(t, p.signsIn(ctx, token), `signs in as "user team`)
	p.patience = time.Second // what follows would never come
	wantFault(t, p.schedulesPod(ctx), "not scheduled")
	wantFault(t, p.auditsSecret(ctx), "no event")
	wantFault(t, p.probesAnswer(ctx), "a probe of kube-apiserver fails")

	p.patience = patience
	p.running[defaults.ControllerManager].Stop()
	l := p.launches[defaults.ControllerManager]
	l.args = append(l.args, "--leader-elect=false", "--node-cidr-mask-size-ipv4=8") // only a boot finds this
	p.launches[defaults.ControllerManager] = l
	testkit.Must(t, p.start(defaults.ControllerManager))
	wantFault(t, p.schedulesPod(ctx), "kube-controller-manager ended", "mask")
}
