//go:build conformance

package kind

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// firstProxyManifest is the first minor whose kubeadm can print kube-proxy's objects.
const firstProxyManifest = 32

// imageFlags are what the unit in kind's node image passes, besides kubeadm's.
var imageFlags = []string{
	"--bootstrap-kubeconfig=/etc/kubernetes/bootstrap-kubelet.conf", "--kubeconfig=/etc/kubernetes/kubelet.conf",
	"--config=/var/lib/kubelet/config.yaml", "--runtime-cgroups=/system.slice/containerd.service",
}

// differences compares what every component gets with the preview, both ways.
func differences(t *testing.T, release programs.Release, plan *model.Plan, files map[string][]byte) error {
	t.Helper()
	nodes, err := create(t, plan.Name, files)
	if err != nil {
		return err
	}
	first := nodes["control-plane"]
	phases := []string{"control-plane all", "etcd local"}
	proxy := plan.Component(model.Proxy, "")
	if skips := strings.Contains(fmt.Sprint(first.documents["InitConfiguration"]["skipPhases"]), "kube-proxy"); skips != (proxy == nil) {
		return errors.New("kind and the preview disagree on whether there is a kube-proxy")
	}
	if proxy != nil && release.Minor >= firstProxyManifest {
		phases = append(phases, "addon kube-proxy --print-manifest")
	}
	printed, root, err := first.kubeadm(t, release, phases...)
	if err != nil {
		return err
	}
	var faults []error
	for _, c := range plan.Components {
		if pod := documentsOf(t, readOrEmpty(root, "/etc/kubernetes/manifests/"+string(c.Name)+".yaml")); pod != nil {
			faults = append(faults, compare(&c, commandOf(pod[0], "spec"), documentsOf(t, string(first.mounted[c.Effective("config")]))), checkMounts(&c, pod[0], nodes))
		}
	}
	if objects := documentsOf(t, printed); objects != nil {
		at := func(kind string) model.Tree {
			return objects[slices.IndexFunc(objects, func(object model.Tree) bool { return object["kind"] == kind })]
		}
		config := at("ConfigMap")["data"].(model.Tree)["config.conf"].(string)
		faults = append(faults, compare(proxy, commandOf(at("DaemonSet"), "spec.template.spec"), documentsOf(t, config)))
	}
	return errors.Join(append(faults, kubeletDifferences(t, release, plan, nodes))...)
}

// kubeletDifferences takes each node in the order in which kind names them.
func kubeletDifferences(t *testing.T, release programs.Release, plan *model.Plan, nodes map[string]node) error {
	t.Helper()
	var faults []error
	counts := map[string]int{}
	for _, pool := range append([]model.Pool{{Name: model.ControlPlanePool, Min: plan.Effective.ControlPlane.Count}}, plan.Effective.Pools...) {
		role := map[bool]string{true: "control-plane", false: "worker"}[pool.Name == model.ControlPlanePool]
		for i := range *pool.Min {
			counts[role]++
			name := role + map[bool]string{true: strconv.Itoa(counts[role])}[counts[role] > 1]
			if nodes[name].documents == nil {
				return fmt.Errorf("kind makes no node %s", name)
			}
			if i < 2 { // The others are written as the second is.
				faults = append(faults, kubeletDifference(t, release, plan.Component(model.Kubelet, pool.Name), nodes["control-plane"], nodes[name], name == "control-plane"))
			}
		}
	}
	if planned := counts["control-plane"] + counts["worker"]; planned != len(nodes) {
		faults = append(faults, fmt.Errorf("kind makes %d nodes, and the preview has %d", len(nodes), planned))
	}
	return errors.Join(faults...)
}

// kubeletDifference puts a joining node's settings through init, since a join needs a cluster to download the first node's files from.
func kubeletDifference(t *testing.T, release programs.Release, c *model.Component, first, own node, isFirst bool) error {
	t.Helper()
	n, flags := node{documents: maps.Clone(first.documents), mounted: own.mounted}, slices.Clone(imageFlags)
	if join := own.documents["JoinConfiguration"]; !isFirst {
		init := maps.Clone(first.documents["InitConfiguration"])
		init["nodeRegistration"], init["patches"] = join["nodeRegistration"], join["patches"]
		n.documents["InitConfiguration"] = init
		var taints []string
		listed, _ := testkit.Get(join, "nodeRegistration.taints").([]any)
		for _, item := range listed {
			taint := item.(model.Tree)
			value, _ := taint["value"].(string)
			taints = append(taints, strings.TrimSuffix(fmt.Sprint(taint["key"], "=", value), "=")+fmt.Sprint(":", taint["effect"]))
		}
		flags = append(flags, "--register-with-taints="+strings.Join(taints, ",")) // Only a join passes them.
	}
	_, root, err := n.kubeadm(t, release, "kubelet-start")
	if err != nil {
		return err
	}
	_, line, _ := strings.Cut(readOrEmpty(root, "/var/lib/kubelet/kubeadm-flags.env"), "=")
	flags = append(flags, strings.Fields(strings.Trim(line, "\"\n"))...)
	return compare(c, flags, documentsOf(t, readOrEmpty(root, "/var/lib/kubelet/config.yaml")))
}

func readOrEmpty(root, path string) string {
	content, _ := os.ReadFile(filepath.Join(root, path)) // What is missing shows as a difference.
	return string(content)
}

func containerOf(object model.Tree, spec string) model.Tree {
	return testkit.Get(object, spec+".containers").([]any)[0].(model.Tree)
}

func commandOf(object model.Tree, spec string) []string {
	var words []string
	for _, word := range containerOf(object, spec)["command"].([]any)[1:] {
		words = append(words, word.(string))
	}
	return words
}

// checkMounts follows each file that the plan brings from the machine into every control-plane node, and from there into the pod.
func checkMounts(c *model.Component, pod model.Tree, nodes map[string]node) error {
	for _, s := range c.Settings {
		if s.Implied || !strings.HasPrefix(s.Value, "/") || strings.Contains(s.Value, "/pki/") || s.Flag == "audit-log-path" || s.Via != model.ViaFlag {
			continue
		}
		for name, n := range nodes {
			if strings.HasPrefix(name, "control-plane") && n.mounted[s.Value] == nil {
				return fmt.Errorf("%s is not mounted into the node %s", s.Value, name)
			}
		}
		if !slices.ContainsFunc(containerOf(pod, "spec")["volumeMounts"].([]any), func(mount any) bool {
			return strings.HasPrefix(s.Value+"/", mount.(model.Tree)["mountPath"].(string)+"/")
		}) {
			return fmt.Errorf("%s is not mounted into the pod of %s", s.Value, c.Name)
		}
	}
	return nil
}

// perNode are the flags that kind fills in with a container's own address or name. The preview leaves them out.
var perNode = []string{"advertise-address", "node-ip", "provider-id"}

// compare holds flags and a config file, if there is one, to a component of the plan.
func compare(c *model.Component, flags []string, config []model.Tree) error {
	got, want := map[string]string{}, map[string]string{}
	for _, flag := range flags {
		name, value, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "=")
		if name == "node-labels" { // kind joins them in any order.
			value = strings.Join(slices.Sorted(strings.SplitSeq(value, ",")), ",")
		}
		if !slices.Contains(perNode, name) && (value != "" || c.Setting(name) != nil) {
			got["--"+name] = value
		}
	}
	for _, document := range config {
		flatten(got, "", document)
	}
	delete(got, "kind")
	for _, s := range c.Settings {
		switch {
		case c.Name == model.EtcdComponent && strings.Contains(s.Value, "$(NODE_"):
			delete(got, "--"+s.Flag)
		case s.Via == model.ViaFlag:
			want["--"+s.Flag] = s.Value
			if c.Name == model.Kubelet { // Its flag wins over its file.
				maps.DeleteFunc(got, func(path, _ string) bool { return s.Field != "" && model.Within(path, s.Field) })
			}
		default:
			flatten(want, s.Field, s.Data())
		}
	}
	flatten(want, "apiVersion", c.ConfigAPIVersion)
	if diff := gocmp.Diff(want, got); diff != "" {
		return fmt.Errorf("%s (-previewed +real):\n%s", cmp.Or(c.Pool, string(c.Name)), diff)
	}
	return nil
}

// flatten lists values by their path. It leaves out zeros, which kubeadm writes for all that is unset, but not a switch that is stated.
func flatten(into map[string]string, path string, value any) {
	if tree, isMap := value.(model.Tree); isMap {
		for key, inner := range tree {
			flatten(into, strings.TrimPrefix(path+"."+key, "."), inner)
		}
		return
	}
	data, _ := json.Marshal(value) // It came from JSON.
	text := strings.Trim(string(data), `"`)
	if duration, err := time.ParseDuration(text); err == nil {
		text = duration.String()
	}
	isStated := path == "failSwapOn" || strings.HasPrefix(path, "featureGates.") || path == "conntrack.maxPerCore"
	if isStated && text != "null" || !slices.Contains([]string{"", "null", "0s", "false", "[]"}, text) {
		into[path] = text
	}
}
