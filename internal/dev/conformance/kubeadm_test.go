//go:build conformance

package conformance

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/netip"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// The minors from which kubeadm has these commands. Before, it is asked in other ways.
const (
	firstValidate      = 27
	firstProxyManifest = 32
)

// memo makes a run of a program once, however many clusters come to the same input.
type memo[T any] struct{ results sync.Map }

func (m *memo[T]) do(run func() (T, error), input ...any) (T, error) {
	result, _ := m.results.LoadOrStore(sha256.Sum256(fmt.Appendf(nil, "%#v", input)), sync.OnceValues(run))
	return result.(func() (T, error))()
}

// outcome is what kubeadm printed, and the node's files afterwards.
type outcome struct {
	output string
	node   files
}

var kubeadmRuns memo[outcome]

// runKubeadm gives kubeadm a root folder of its own, so that it reads and writes the very paths of a node.
func runKubeadm(ctx context.Context, release programs.Release, config []byte, node files, args ...string) (outcome, error) {
	return kubeadmRuns.do(func() (outcome, error) {
		box, err := programs.NewSandbox()
		if err != nil {
			return outcome{}, err
		}
		defer box.Close()
		if err := errors.Join(box.WriteFile("kubeadm.yaml", config), writeAll(box, node)); err != nil {
			return outcome{}, err
		}
		output, err := box.Run(context.WithoutCancel(ctx), "unshare", rootedKubeadm(release, box.Dir, args...)...)
		if err != nil {
			return outcome{}, err
		}
		if complaint := lenientKubeadm.FindString(output); complaint != "" {
			return outcome{}, errors.New(complaint)
		}
		after, err := readAll(box.Dir)
		return outcome{output, after}, err
	}, release, config, node, args)
}

// rootedKubeadm gives the arguments of unshare, as changing the root folder takes the root of a user namespace.
func rootedKubeadm(release programs.Release, root string, args ...string) []string {
	config := "--config=/kubeadm.yaml"
	if slices.Contains(args, "migrate") {
		config = "--old-config=/kubeadm.yaml"
	}
	return slices.Concat([]string{"--map-root-user", release.Path(programs.Kubeadm)}, args, []string{config, "--rootfs=" + root})
}

// lenientKubeadm is how kubeadm says that it skipped part of its file.
var lenientKubeadm = regexp.MustCompile(`(?m)^.*(error unmarshaling configuration|strict decoding error|[Ii]gnored (YAML|configuration) document).*$`)

func writeAll(box *programs.Sandbox, node files) error {
	for name, content := range node {
		if err := box.WriteFile(name, content); err != nil {
			return err
		}
	}
	return nil
}

func readAll(dir string) (files, error) {
	node := files{}
	root := os.DirFS(dir)
	return node, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			node["/"+name], err = fs.ReadFile(root, name)
		}
		return err
	})
}

// documents are those of a YAML file, by kind.
type documents map[string]defaults.Tree

var documentBreak = regexp.MustCompile(`(?m)^---`)

func parseDocuments(text []byte) (documents, error) {
	parsed := documents{}
	for _, part := range documentBreak.Split(string(text), -1) {
		var document defaults.Tree
		if err := yaml.UnmarshalStrict([]byte(part), &document); err != nil {
			return nil, err
		}
		if kind, _ := document["kind"].(string); kind != "" {
			parsed[kind] = document
		}
	}
	return parsed, nil
}

func (d documents) encode() ([]byte, error) {
	var parts [][]byte
	for _, kind := range slices.Sorted(maps.Keys(d)) {
		part, err := yaml.Marshal(d[kind])
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
	}
	return bytes.Join(parts, []byte("---\n")), nil
}

// nodeAddress is for the node's own address, which kubeadm cannot find in a sandbox. It is never dialled.
func (c *cluster) nodeAddress() string {
	if c.plan.Addresses.Services[0].Addr().Is6() {
		return "2001:db8::1"
	}
	return programs.NodeAddress
}

// kubeadmFile reads a written file, and fills in the node's address where kubeadm would look for it.
func (c *cluster) kubeadmFile(name string) (documents, error) {
	parsed, err := parseDocuments(c.written[name])
	if err != nil || len(parsed) == 0 {
		return nil, errors.Join(fmt.Errorf("%s cannot be read", name), err)
	}
	fill := func(document defaults.Tree, path string) {
		text, _ := testkit.Get(document, path).(string)
		if address, _ := netip.ParseAddr(text); text == "" || address.IsUnspecified() {
			testkit.Put(document, path, c.nodeAddress())
		}
	}
	if init := parsed["InitConfiguration"]; init != nil {
		fill(init, "localAPIEndpoint.advertiseAddress")
	}
	if join := parsed["JoinConfiguration"]; join["controlPlane"] != nil {
		fill(join, "controlPlane.localAPIEndpoint.advertiseAddress")
	}
	return parsed, nil
}

func (c *cluster) kubeadm(ctx context.Context, config documents, node files, args ...string) (outcome, error) {
	text, err := config.encode()
	if err != nil {
		return outcome{}, err
	}
	return runKubeadm(ctx, c.release, text, node, args...)
}

// validateKubeadmFiles has kubeadm read the init file and each join file.
func (c *cluster) validateKubeadmFiles(ctx context.Context) error {
	var faults []error
	for _, name := range slices.Sorted(maps.Keys(c.written)) {
		if strings.Contains(name, "/") || !strings.HasSuffix(name, ".yaml") {
			continue
		}
		config, err := c.kubeadmFile(name)
		if err != nil {
			return err
		}
		command := "validate"
		if c.release.Minor < firstValidate {
			command = "migrate"
		}
		// kubeadm looks for the discovery file, which the steps have the user make.
		node := files{}
		if discovery, _ := testkit.Get(config["JoinConfiguration"], "discovery.file.kubeConfigPath").(string); discovery != "" {
			node[discovery] = nil
		}
		if _, err := c.kubeadm(ctx, config, node, "config", command); err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", name, err))
		}
	}
	return errors.Join(faults...)
}

func (c *cluster) kubeadmLaunch(ctx context.Context, planned *defaults.Component) (launch, error) {
	if c.profile.ControlPlane.Hosted {
		return previewedLaunch(planned) // the shared configuration is the host's
	}
	if planned.Name == defaults.Kubelet {
		return c.kubeadmKubelet(ctx, planned)
	}
	config, err := c.kubeadmFile("kubeadm.yaml")
	if err != nil {
		return launch{}, err
	}
	if planned.Name == defaults.Proxy {
		return c.kubeadmProxy(ctx, planned, config)
	}
	if planned.Name == defaults.EtcdComponent {
		return c.kubeadmEtcd(ctx, planned, config)
	}
	made, err := c.kubeadm(ctx, config, c.onNode(defaults.ControlPlanePool), "init", "phase", "control-plane", "all")
	if err != nil {
		return launch{}, err
	}
	return staticPod(planned, made.node)
}

// kubeadmEtcd fills in the preview's variables with the node that kubeadm is told of.
func (c *cluster) kubeadmEtcd(ctx context.Context, planned *defaults.Component, config documents) (launch, error) {
	const name = "node"
	testkit.Put(config["InitConfiguration"], "nodeRegistration.name", name)
	made, err := c.kubeadm(ctx, config, c.onNode(defaults.ControlPlanePool), "init", "phase", "etcd", "local")
	if err != nil {
		return launch{}, err
	}
	onNode := *planned
	onNode.Settings = slices.Clone(planned.Settings)
	for i, s := range onNode.Settings {
		onNode.Settings[i].Value = strings.NewReplacer("$(NODE_NAME)", name, "$(NODE_ADDRESS)", c.nodeAddress()).Replace(s.Value)
	}
	return staticPod(&onNode, made.node)
}

// packagedFlags come from the systemd drop-in that is installed with kubeadm.
var packagedFlags = []string{
	"--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf", "--kubeconfig=/etc/kubernetes/kubelet.conf", "--config=/var/lib/kubelet/config.yaml",
}

// kubeadmKubelet has kubeadm write a pool's kubelet files. A join needs a cluster to download the shared
// configuration from, so the join file's node settings and patches are put through the same phase of init.
func (c *cluster) kubeadmKubelet(ctx context.Context, planned *defaults.Component) (launch, error) {
	config, err := c.kubeadmFile("kubeadm.yaml")
	if err != nil {
		return launch{}, err
	}
	init := config["InitConfiguration"]
	var taints []string
	if planned.Pool != defaults.ControlPlanePool {
		joining, err := c.kubeadmFile("join-" + planned.Pool + ".yaml")
		if err != nil {
			return launch{}, err
		}
		join := joining["JoinConfiguration"]
		init["nodeRegistration"], init["patches"] = join["nodeRegistration"], join["patches"]
		if listed := testkit.Get(join, "nodeRegistration.taints"); !isZero(listed) {
			taints = []string{"--register-with-taints=" + taintsText(listed)} // only a join passes them as a flag
		}
	}
	made, err := c.kubeadm(ctx, config, c.onNode(planned.Pool), "init", "phase", "kubelet-start")
	if err != nil {
		return launch{}, err
	}
	return installedKubelet(planned, made.node, taints...), nil
}

func installedKubelet(planned *defaults.Component, node files, more ...string) launch {
	// The Linux kubeadm puts its own scheme before a Windows pipe, which the Windows one leaves alone.
	read := func(name string) string { return strings.ReplaceAll(string(node[name]), "unix://npipe:", "npipe:") }
	_, flags, _ := strings.Cut(read("/var/lib/kubelet/kubeadm-flags.env"), "=")
	flags, _ = strconv.Unquote(strings.TrimSpace(flags)) // what cannot be read shows as flags that are missing
	args := slices.Concat(packagedFlags, more, strings.Fields(flags))
	return launch{planned: planned, args: args, config: []byte(read("/var/lib/kubelet/config.yaml"))}
}

// kubeadmProxy reads the DaemonSet and ConfigMap that kubeadm would create.
func (c *cluster) kubeadmProxy(ctx context.Context, planned *defaults.Component, config documents) (launch, error) {
	if c.release.Minor < firstProxyManifest {
		return previewedLaunch(planned)
	}
	made, err := c.kubeadm(ctx, config, c.onNode(defaults.ControlPlanePool), "init", "phase", "addon", "kube-proxy", "--print-manifest")
	if err != nil {
		return launch{}, err
	}
	var spec podSpec
	node := files{}
	for _, part := range documentBreak.Split(made.output, -1)[1:] {
		var object struct {
			Data map[string]string
			Spec struct{ Template struct{ Spec podSpec } }
		}
		if err := yaml.Unmarshal([]byte(part), &object); err != nil {
			return launch{}, err
		}
		for name, content := range object.Data {
			node["/var/lib/kube-proxy/"+name] = []byte(content)
		}
		spec.Containers = append(spec.Containers, object.Spec.Template.Spec.Containers...)
	}
	return podLaunch(planned, spec, node)
}
