//go:build conformance

package k3s

import (
	"context"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
)

const (
	configFile = "/etc/rancher/k3s/config.yaml"
	// The machine's addresses, on a link that leads nowhere.
	nodeIPv4, nodeIPv6 = "192.0.2.11", "2001:db8::11"
)

// files are by their path on a node.
type files map[string]string

// written resolves a profile for k3s, and returns each pool's files. Those at the top of the output are under "".
func written(t *testing.T, yaml string) (*defaults.Plan, map[string]files) {
	t.Helper()
	plan := scenario.Plan(t, "target: k3s\nkubernetesVersion: "+programs.K3sVersion+"\n"+yaml)
	rendered, err := format.Render(plan)
	if err != nil {
		t.Fatalf("%v: %+v", err, plan.Diagnostics)
	}
	pools := map[string]files{}
	for _, file := range rendered {
		pool, path, onNode := strings.Cut(file.Path, "/")
		if path = "/" + path; !onNode {
			pool, path = "", file.Path
		}
		if pools[pool] == nil {
			pools[pool] = files{}
		}
		pools[pool][path] = string(file.Content)
	}
	return plan, pools
}

// prepare makes a machine out of the namespaces that unshare gave it: the node's files in their places, and a default route.
// k3s looks for the CNI plugin host-local, which without an agent it never runs.
const prepare = `set -e
mkdir -p root/etc root/var/lib bin
mount --bind root/etc /etc
mount --bind root/var/lib /var/lib
mount -t tmpfs none /var/log
mount -t tmpfs none /run
ln -s /bin/true bin/host-local
PATH=$PWD/bin:$PATH:/usr/sbin:/sbin
ip link set lo up
ip link add node type veth peer name nowhere
ip link set node up
ip link set nowhere up
ip address add ` + nodeIPv4 + `/24 dev node
ip address add ` + nodeIPv6 + `/64 dev node nodad
ip route add default via 192.0.2.1
ip route add default via 2001:db8::1
exec "$@"`

// A machine is a node that has only k3s on it.
type machine struct {
	*programs.Process
	box *programs.Sandbox
}

func start(t *testing.T, given files, args ...string) machine {
	t.Helper()
	testkit.Must(t, programs.InstallK3s(t.Context()))
	box := testkit.Sandbox(t)
	testkit.Must(t, box.WriteFile("root/etc/rancher/k3s/token", []byte("not-a-secret")))
	for path, content := range given {
		testkit.Must(t, box.WriteFile("root"+path, []byte(content)))
	}
	process, err := box.Start("unshare", append([]string{"--map-root-user", "--mount", "--net", "sh", "-c", prepare, "sh", programs.K3sPath()}, args...)...)
	testkit.Must(t, err)
	return machine{process, box}
}

func startServer(t *testing.T, given files) machine {
	t.Helper()
	return start(t, given, "server", "--disable-agent")
}

// logs reports whether a line that matches comes before k3s ends.
func (m machine) logs(t *testing.T, pattern string) bool {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), 4*time.Minute)
	defer cancel()
	found, err := m.Await(ctx, regexp.MustCompile(pattern))
	testkit.Must(t, err)
	return found
}

func (m machine) lastLines() string { return m.Log()[max(0, len(m.Log())-3000):] }
