package importer

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// readClusterAPI reads the kubeadm configuration inside Cluster API's objects, and what those around it add.
func readClusterAPI(r *Reading, c *Cluster) {
	k := newKubeadmReader(r)
	k.embedded = true
	planes := c.of(capiControlPlane, capiControlPlaneTemplate)
	for _, p := range planes {
		k.setVersion(templateSpec(p.node).Get("version"))
	}
	for _, p := range c.of(capiCluster) {
		k.capiCluster(p.node)
	}
	for _, p := range c.of(capiDeployment, capiMachinePool) {
		if version := templateSpec(p.node).Get("version"); len(k.Versions) == 0 {
			k.setVersion(version)
		} else if version != nil && version.Peek() == k.Versions[0].Peek() {
			k.Versions = append(k.Versions, version)
		}
	}
	for _, p := range planes {
		spec := templateSpec(p.node)
		k.kubeadmConfigSpec(spec.Get("kubeadmConfigSpec"), defaults.ControlPlanePool)
		k.controlPlaneCount(spec.Get("replicas"))
	}
	for _, p := range c.of(capiConfig, capiConfigTemplate) {
		name := p.node.Get("metadata", "name").Peek()
		pool := k.newPool(strings.TrimPrefix(name, k.Profile.Name+"-"), p.node)
		k.kubeadmConfigSpec(templateSpec(p.node), pool)
		for _, machines := range c.of(capiDeployment, capiMachinePool) {
			if templateSpec(machines.node).Get("bootstrap", "configRef", "name").Peek() == name {
				k.machines(machines.node, pool)
			}
		}
	}
	k.patches(nil)
	k.finish()
}

// templateSpec is the spec of an object's template, or its own.
func templateSpec(root *document.Node) *document.Node {
	return cmp.Or(root.Get("spec", "template", "spec"), root.Get("spec"))
}

func (k *kubeadmReader) capiCluster(root *document.Node) {
	p, network := &k.Profile, root.Get("spec", "clusterNetwork")
	p.Name = cmp.Or(k.text("name", root.Get("metadata", "name")), p.Name)
	for _, block := range network.Get("pods", "cidrBlocks").Items() {
		p.CIDRs.Pods = append(p.CIDRs.Pods, catalog.Items(k.text("cidrs.pods", block))...)
	}
	for _, block := range network.Get("services", "cidrBlocks").Items() {
		p.CIDRs.Services = append(p.CIDRs.Services, catalog.Items(k.text("cidrs.services", block))...)
	}
	p.Networking.ClusterDomain = k.text("networking.clusterDomain", network.Get("serviceDomain"))
	endpoint := root.Get("spec", "controlPlaneEndpoint")
	if host := k.text("controlPlane.endpoint", endpoint.Get("host")); host != "" {
		if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}
		p.ControlPlane.Endpoint = host + ":" + cmp.Or(k.text("controlPlane.endpoint", endpoint.Get("port")), "6443")
	}
	if len(k.Versions) == 0 {
		k.setVersion(root.Get("spec", "topology", "version"))
	}
	k.leaveOut(root.Get("spec", "topology"), "a ClusterClass's variables and patches are not applied")
}

func (k *kubeadmReader) kubeadmConfigSpec(spec *document.Node, pool string) {
	for _, inner := range []struct {
		key  string
		kind kind
		read func(*document.Node)
	}{
		{"clusterConfiguration", clusterConfig, k.cluster},
		{"initConfiguration", initConfig, k.init},
		{"joinConfiguration", joinConfig, func(root *document.Node) { k.join(root, pool) }},
	} {
		if root := spec.Get(inner.key); root != nil && (pool == defaults.ControlPlanePool || inner.kind == joinConfig) {
			root.Get("apiVersion").Skip()
			root.Get("kind").Skip()
			root.Get("kubernetesVersion").Skip()
			k.checkFields(string(inner.kind), root, "")
			inner.read(root)
			root.Skip()
		}
	}
	k.patchesInFiles(spec.Get("files").Items(), pool)
	for _, entry := range spec.Entries() {
		if entry.Rest() != nil {
			k.leaveOut(entry, "it is Cluster API's own, and kubeadm has no place for it")
		}
	}
}

// patchesInFiles applies the patches that Cluster API writes into a pool's folder of them.
func (k *kubeadmReader) patchesInFiles(files []*document.Node, pool string) {
	var found, unread bool
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b *document.Node) int {
		return strings.Compare(a.Get("path").Peek(), b.Get("path").Peek())
	}) {
		folder, name := path.Split(file.Get("path").Peek())
		match := patchName().FindStringSubmatch(name)
		if match == nil || k.patchFolders[pool] == nil || path.Clean(folder) != path.Clean(k.patchFolders[pool].Peek()) {
			continue
		}
		var patches []*document.Node
		if content := file.Get("content"); content != nil && file.Get("encoding") == nil {
			patches, _ = content.Embedded() // A template may make valid what is not yet.
		}
		for _, root := range patches {
			k.patch(root, patchedComponent(match[1]), pool)
			k.Diagnostics = append(k.Diagnostics, root.Faults()...)
			file.Skip()
		}
		found, unread = true, unread || patches == nil
	}
	if found && !unread {
		delete(k.patchFolders, pool)
	}
}

func (k *kubeadmReader) controlPlaneCount(replicas *document.Node) {
	if k.text("controlPlane.count", replicas) == "" {
		return
	}
	plane := &k.Profile.ControlPlane
	if plane.Count = replicas.Int(); plane.Count != nil && *plane.Count > 1 && plane.Endpoint == "" {
		plane.Endpoint = "api." + dnsName(k.Profile.Name, "kubernetes") + ".invalid:6443"
		k.makeUp("controlPlane.endpoint", "the infrastructure provider chooses the API's endpoint, so the profile has a stand-in", "correct controlPlane.endpoint")
	}
}

func (k *kubeadmReader) machines(root *document.Node, name string) {
	pool, field := k.pool(name), "pools["+name+"]"
	if replicas := root.Get("spec", "replicas"); k.text(field+".max", replicas) != "" {
		pool.Min, pool.Max = replicas.Int(), replicas.Int()
	}
	if version := templateSpec(root).Get("version"); version != nil && version.Peek() != k.Versions[0].Peek() {
		pool.KubernetesVersion = k.text(field+".kubernetesVersion", version)
	}
}
