//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// launch is how a node starts one program, as read from the installed files and not from the plan.
type launch struct {
	planned *defaults.Component
	args    []string
	config  []byte
	// pod is nil for the kubelet.
	pod *container
	// previewed marks a launch that had to be made from the preview after all.
	previewed bool
}

// container is what matters here of a pod's one container.
type container struct {
	Image         string
	Command, Args []string
	VolumeMounts  []struct {
		MountPath string
		ReadOnly  bool
	}
	Ports []struct {
		Name          string
		ContainerPort int
	}
	LivenessProbe, ReadinessProbe, StartupProbe *probe
}

type probe struct {
	HTTPGet struct {
		Host, Path, Scheme string
		// Port is a number, or the name of one.
		Port any
	}
}

type podSpec struct{ Containers []container }

func (l launch) String() string {
	return strings.TrimSuffix(string(l.planned.Name)+" of "+l.planned.Pool, " of ")
}

// flags gives each flag's values in order.
func (l launch) flags() map[string][]string {
	flags := map[string][]string{}
	for _, arg := range l.args {
		name, value, _ := strings.Cut(strings.TrimPrefix(arg, "--"), "=")
		flags[name] = append(flags[name], value)
	}
	return flags
}

// flag gives the value that counts, which is the last.
func (l launch) flag(name string) string {
	values := l.flags()[name]
	if len(values) == 0 {
		return ""
	}
	return values[len(values)-1]
}

// launches installs the written files as the cluster's target does.
func (c *cluster) launches(t *testing.T) ([]launch, error) {
	var launches []launch
	for i := range c.plan.Components {
		planned := &c.plan.Components[i]
		if planned.Name == defaults.CloudControllerManager {
			continue // each cloud has its own program, and all of them call their cloud
		}
		l, err := c.launch(t.Context(), planned)
		if l.previewed && c.harness().rendersConfigs {
			t.Logf("%s is not compared with the preview: this kubeadm cannot show it without a cluster", l)
		}
		if err != nil {
			return nil, fmt.Errorf("%s %s: %w", planned.Name, planned.Pool, err)
		}
		launches = append(launches, l)
	}
	return launches, nil
}

func (c *cluster) launch(ctx context.Context, planned *defaults.Component) (launch, error) {
	return c.harness().launch(c, ctx, planned)
}

func (*cluster) previewedLaunch(_ context.Context, planned *defaults.Component) (launch, error) {
	return previewedLaunch(planned)
}

func (c *cluster) plainLaunch(ctx context.Context, planned *defaults.Component) (launch, error) {
	switch planned.Name {
	case defaults.Kubelet:
		return plainKubelet(ctx, planned, c.onNode(planned.Pool))
	case defaults.Proxy:
		pool := c.plan.Components[slices.IndexFunc(c.plan.Components, func(c defaults.Component) bool { return c.Pool != "" })].Pool
		return staticPod(planned, c.onNode(pool))
	}
	return staticPod(planned, c.onNode(defaults.ControlPlanePool))
}

func staticPod(planned *defaults.Component, node files) (launch, error) {
	var pod struct{ Spec podSpec }
	if err := yaml.Unmarshal(node["/etc/kubernetes/manifests/"+string(planned.Name)+".yaml"], &pod); err != nil {
		return launch{}, err
	}
	return podLaunch(planned, pod.Spec, node)
}

func podLaunch(planned *defaults.Component, spec podSpec, node files) (launch, error) {
	if len(spec.Containers) != 1 || len(spec.Containers[0].Command) == 0 {
		return launch{}, errors.New("there is no pod with one command")
	}
	pod := &spec.Containers[0]
	l := launch{planned: planned, args: slices.Concat(pod.Command[1:], pod.Args), pod: pod}
	l.config = node[l.flag("config")]
	return l, nil
}

// previewedLaunch stands in for an installer that cannot be asked, such as kOps, which needs a cloud.
func previewedLaunch(planned *defaults.Component) (launch, error) {
	l := launch{planned: planned, previewed: true}
	config := defaults.Tree{"apiVersion": planned.ConfigAPIVersion, "kind": planned.Name.ConfigKind()}
	for i := range planned.Settings {
		s := &planned.Settings[i]
		if s.Via == defaults.ViaFile {
			testkit.Put(config, s.Field, s.Data())
			continue
		}
		for _, value := range s.Passed() {
			l.args = append(l.args, "--"+s.Flag+"="+value)
		}
	}
	if planned.ConfigAPIVersion == "" {
		return l, nil
	}
	var err error
	l.config, err = yaml.Marshal(config)
	return l, err
}
