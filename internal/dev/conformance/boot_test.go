//go:build conformance

package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// oldestBooted is the first minor on which control planes are booted.
const oldestBooted = 29

func TestBoots(t *testing.T) {
	testkit.EachRelease(t, oldestBooted, func(t *testing.T, release programs.Release) {
		for _, c := range toBoot(t, release) {
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				p := newControlPlane(t, c)
				c.check(t, p.boot(t.Context()))
				c.check(t, p.works(t.Context()))
			})
		}
	})
}

// toBoot takes the matrix's distinct control planes and deals each family's out among the minors,
// so that each minor boots every family, and the minors together every control plane.
// With -short a minor boots one family, a different one from the minor chosen before it.
func toBoot(t *testing.T, release programs.Release) []*cluster {
	t.Helper()
	byFamily := map[string][]*cluster{}
	seen := map[string]bool{}
	for _, c := range matrix(t, release) {
		if c.harness().inCloud || c.profile.ControlPlane.Hosted || c.profile.Features.Encryption {
			continue // kOps's files are made in a cloud, and the features have a test of their own
		}
		key := string(c.plan.Target)
		for _, name := range controlPlaneComponents {
			for _, s := range c.plan.Component(name, "").Settings {
				key += " " + s.Name() + "=" + s.Value
			}
		}
		if family := string(c.plan.Effective.Networking.IPFamily); !seen[key] {
			seen[key], byFamily[family] = true, append(byFamily[family], c)
		}
	}
	families := defaults.IPv4.Choices()
	if testing.Short() {
		clusters := byFamily[families[slices.Index(chosenReleases(t), release)%len(families)]]
		return []*cluster{clusters[release.Minor%len(clusters)]}
	}
	releases := programs.Releases()
	hands := releases[len(releases)-1].Minor - oldestBooted + 1
	var picked []*cluster
	for _, family := range families {
		clusters := byFamily[family]
		for i := (release.Minor - oldestBooted) % len(clusters); i < len(clusters); i += hands {
			picked = append(picked, clusters[i])
		}
	}
	return picked
}

// works runs what is asked of every booted control plane.
func (p *controlPlane) works(ctx context.Context) error {
	for _, step := range []func(context.Context) error{p.addNodes, p.addPod, p.schedulesPod, p.nodesGetRanges, p.servesDNSAddress, p.probesAnswer} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

var nodeNames = []string{"node-1", "node-2"}

func (p *controlPlane) addNodes(ctx context.Context) error {
	const node = `{"metadata": {"name": %[1]q, "labels": {"kubernetes.io/hostname": %[1]q}}, "status": {
		"capacity": {"cpu": "4", "memory": "8Gi", "pods": "110"}, "conditions": [{"type": "Ready", "status": "True"}]}}`
	for _, name := range nodeNames {
		if err := p.call(ctx, http.MethodPost, "/api/v1/nodes", fmt.Sprintf(node, name), nil); err != nil {
			return err
		}
	}
	return nil
}

const podsPath = "/api/v1/namespaces/default/pods"

// addPod waits for the controller manager, which makes the pod's service account.
func (p *controlPlane) addPod(ctx context.Context) error {
	const pod = `{"metadata": {"name": "pod"}, "spec": {"tolerations": [{"operator": "Exists"}], "containers": [{"name": "main", "image": "none"}]}}`
	return p.await(ctx, func() error { return p.call(ctx, http.MethodPost, podsPath, pod, nil) })
}

func (p *controlPlane) schedulesPod(ctx context.Context) error {
	return p.await(ctx, func() error {
		var pod struct{ Spec struct{ NodeName string } }
		if err := p.call(ctx, http.MethodGet, podsPath+"/pod", "", &pod); err != nil || pod.Spec.NodeName != "" {
			return err
		}
		return errors.New("the pod is not scheduled")
	})
}

// nodesGetRanges wants a range of the previewed size from each pod range or, where the preview allocates none, none.
func (p *controlPlane) nodesGetRanges(ctx context.Context) error {
	addresses := p.plan.Addresses
	var wanted []netip.Prefix
	if p.plan.Component(defaults.ControllerManager, "").Effective("allocate-node-cidrs") == "true" {
		wanted = addresses.Pods
	}
	for _, name := range nodeNames {
		var node struct {
			Spec struct{ PodCIDRs []netip.Prefix }
		}
		err := p.await(ctx, func() error {
			if err := p.call(ctx, http.MethodGet, "/api/v1/nodes/"+name, "", &node); err != nil {
				return err
			}
			if len(node.Spec.PodCIDRs) != len(wanted) {
				return fmt.Errorf("%s has the pod ranges %v, and should have one from each of %v", name, node.Spec.PodCIDRs, wanted)
			}
			return nil
		})
		if err != nil {
			return err
		}
		for i, got := range node.Spec.PodCIDRs {
			mask := addresses.NodeMaskIPv4
			if wanted[i].Addr().Is6() {
				mask = addresses.NodeMaskIPv6
			}
			if got.Bits() != mask || !wanted[i].Contains(got.Addr()) {
				return fmt.Errorf("%s got the pod range %s, and the preview says a /%d of %s", name, got, mask, wanted[i])
			}
		}
	}
	return nil
}

func (p *controlPlane) servesDNSAddress(ctx context.Context) error {
	service := fmt.Sprintf(`{"metadata": {"name": "kube-dns"}, "spec": {"clusterIP": %q, "ports": [{"port": 53}]}}`, p.plan.Addresses.ClusterDNS)
	if err := p.call(ctx, http.MethodPost, "/api/v1/namespaces/kube-system/services", service, nil); err != nil {
		return fmt.Errorf("no Service can have the DNS address: %w", err)
	}
	return nil
}

// probesAnswer asks as the kubelet would: without credentials, at the path and port that the pod gives.
func (p *controlPlane) probesAnswer(ctx context.Context) error {
	for _, name := range controlPlaneComponents {
		pod := p.launches[name].pod
		if pod.LivenessProbe == nil {
			return fmt.Errorf("%s has no liveness probe", name)
		}
		for _, probe := range []*probe{pod.StartupProbe, pod.LivenessProbe, pod.ReadinessProbe} {
			if probe == nil {
				continue
			}
			ask := request{client: p.stranger, method: http.MethodGet, url: pod.probeURL(probe)}
			if err := p.await(ctx, func() error { return ask.send(ctx, nil) }); err != nil {
				return fmt.Errorf("a probe of %s fails: %w", name, err)
			}
		}
	}
	return nil
}

func (c *container) probeURL(probe *probe) string {
	get := probe.HTTPGet
	port := scalarText(get.Port)
	for _, named := range c.Ports {
		if named.Name == port {
			port = fmt.Sprint(named.ContainerPort)
		}
	}
	host := "127.0.0.1" // in place of the node's own address
	if address, _ := netip.ParseAddr(get.Host); address.IsLoopback() {
		host = get.Host
	}
	return strings.ToLower(cmp.Or(get.Scheme, "http")) + "://" + net.JoinHostPort(host, port) + get.Path
}
