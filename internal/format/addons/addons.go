// Package addons checks the layers around Kubernetes against the cluster beside them: containerd, the network
// plugin, the pools of load-balancer addresses and kube-vip. Their files are only read.
package addons

import (
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/placeholder"
)

// Reader claims the add-ons' documents, alone or inside another format's.
var Reader = &importer.Reader{
	Finds:     func(name string) bool { return path.Ext(name) == ".toml" },
	Hints:     hints(),
	ClaimFile: claimContainerd,
	Claim:     claim,
	Review:    claimEmbedded,
	Check:     check,
}

// addOn is one kind of document.
type addOn struct {
	name string
	// hints are words of which each such document has one.
	hints []string
	// find returns the part of a document that check reads, or nil if the document is not this add-on's.
	find  func(file string, root *document.Node) *document.Node
	check func(c cluster, at *document.Node)
}

var addOns = []addOn{
	{containerdName, []string{"io.containerd.", "disabled_plugins", "plugins.cri"}, nil, checkContainerd},
	{"Flannel's ConfigMap", []string{"net-conf.json"}, findFlannelConfig, checkFlannelConfig},
	{"Flannel's values", []string{"podCidr"}, findFlannelValues, checkFlannelValues},
	{"Cilium's ConfigMap", []string{"cilium-config"}, findCiliumConfig, checkCiliumConfig},
	{"Cilium's values", ciliumKeys, findCiliumValues, checkCiliumValues},
	{"Calico's installation", []string{"calicoNetwork"}, findCalicoNetwork, checkCalicoNetwork},
	{"Calico's DaemonSet", []string{"CALICO_IPV4POOL_CIDR"}, findCalicoNode, checkCalicoNode},
	{poolName, []string{"IPAddressPool", "CiliumLoadBalancerIPPool"}, findPool, checkPool},
	{"MetalLB's L2Advertisement", []string{"L2Advertisement"}, findLayer2, checkLayer2},
	{"kube-vip's pod", []string{"kube-vip"}, findKubeVIP, checkKubeVIP},
}

func hints() []string {
	var all []string
	for _, a := range addOns {
		all = append(all, a.hints...)
	}
	return all
}

func claim(s *importer.Source, root *document.Node) bool {
	for _, a := range addOns {
		if a.find == nil {
			continue
		}
		if at := a.find(s.Name, root); at != nil {
			s.Add(importer.Kind{Name: a.name}, at)
			return true
		}
	}
	return false
}

// claimEmbedded finds the add-ons' files among those that another format has written to a node, as cloud-init does.
func claimEmbedded(s *importer.Source) {
	for _, part := range slices.Clone(s.Parts) {
		part.Node.Walk(func(n *document.Node) bool {
			name, content := text(n, "path"), get(n, "content")
			switch {
			case content == nil:
			case isContainerdFile(name, content.Peek()):
				if root := content.View(document.ParseTOML); root != nil {
					s.Add(importer.Kind{Name: containerdName}, root)
				}
			case strings.Contains(content.Peek(), "kube-vip"):
				claim(s, content.View(document.ParseTemplate))
			}
			return content == nil
		})
	}
}

func check(r *importer.Reading, parts []*importer.Part) {
	for _, p := range parts {
		i := slices.IndexFunc(addOns, func(a addOn) bool { return a.name == p.Kind.Name })
		addOns[i].check(cluster{r, p, parts}, p.Node)
	}
}

// get follows keys, and gives nil for a value of another shape: these files have no schema here.
func get(n *document.Node, keys ...string) *document.Node {
	for _, key := range keys {
		if !n.IsMap() {
			return nil
		}
		n = n.Get(key)
	}
	return n
}

// text is empty for a value that a template fills in.
func text(n *document.Node, keys ...string) string {
	if value := strings.TrimSpace(get(n, keys...).Peek()); !placeholder.In(value) {
		return value
	}
	return ""
}

// is reports whether a switch is stated with that value.
func is(n *document.Node, value string) bool { return strings.EqualFold(text(n), value) }

func hasType(root *document.Node, group, kind string) bool {
	ownGroup, ownKind := importer.TypeOf(root)
	return ownGroup == group && ownKind == kind
}

// valuesIn lists where a document may hold Helm values: all of it, under the chart's name, or in a release.
func valuesIn(root *document.Node, chart string) []*document.Node {
	if _, kind := importer.TypeOf(root); kind == "" {
		return []*document.Node{root, get(root, chart)}
	}
	if !strings.Contains(text(root, "metadata", "name"), chart) {
		return nil
	}
	return []*document.Node{
		get(root, "spec", "values"), get(root, "spec", "valuesContent").View(document.ParseTemplate), get(root, "spec", "source", "helm", "valuesObject"),
	}
}

// containerIn returns the container of a Pod or DaemonSet whose image has that in its name.
func containerIn(root *document.Node, image string) *document.Node {
	for _, container := range slices.Concat(get(root, "spec", "containers").Items(), get(root, "spec", "template", "spec", "containers").Items()) {
		if strings.Contains(get(container, "image").Peek(), image) {
			return container
		}
	}
	return nil
}

// variable returns the value of a container's environment variable.
func variable(container *document.Node, name string) *document.Node {
	for _, entry := range get(container, "env").Items() {
		if text(entry, "name") == name {
			return get(entry, "value")
		}
	}
	return nil
}
