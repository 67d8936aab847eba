package clusterapi

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/format/kubeadm"
	"github.com/kubewiz/kubewiz/internal/format/nodefiles"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

type reader struct {
	*importer.Reading
	kubeadm kubeadm.EmbeddedReader
}

// read reads the kubeadm configuration inside Cluster API's objects, and what those around it add.
func read(r *importer.Reading, c *importer.Cluster) {
	k := &reader{r, kubeadm.NewEmbeddedReader(r)}
	planes := c.Of(controlPlaneKind, controlPlaneTemplateKind)
	for _, p := range planes {
		k.SetVersion(nodefiles.TemplateSpec(p.Node).Get("version"))
	}
	for _, p := range c.Of(clusterKind) {
		k.cluster(p.Node)
	}
	for _, p := range c.Of(deploymentKind, machinePoolKind) {
		if version := nodefiles.TemplateSpec(p.Node).Get("version"); len(k.Versions) == 0 {
			k.SetVersion(version)
		} else if version != nil && version.Peek() == k.Versions[0].Peek() {
			k.Versions = append(k.Versions, version)
		}
	}
	for _, p := range planes {
		spec := nodefiles.TemplateSpec(p.Node)
		k.kubeadmConfigSpec(spec.Get("kubeadmConfigSpec"), defaults.ControlPlanePool)
		k.controlPlaneCount(spec.Get("replicas"))
	}
	for _, p := range c.Of(configKind, configTemplateKind) {
		name := p.Node.Get("metadata", "name").Peek()
		pool := k.NewPool(strings.TrimPrefix(name, k.Profile.Name+"-"), p.Node)
		k.kubeadmConfigSpec(nodefiles.TemplateSpec(p.Node), pool)
		for _, machines := range c.Of(deploymentKind, machinePoolKind) {
			if nodefiles.TemplateSpec(machines.Node).Get("bootstrap", "configRef", "name").Peek() == name {
				k.machines(machines.Node, pool)
			}
		}
	}
	k.kubeadm.Finish()
}

func (k *reader) cluster(root *document.Node) {
	p, network := &k.Profile, root.Get("spec", "clusterNetwork")
	p.Name = cmp.Or(k.Text(model.FieldName, root.Get("metadata", "name")), p.Name)
	for _, block := range network.Get("pods", "cidrBlocks").Items() {
		p.CIDRs.Pods = append(p.CIDRs.Pods, catalog.Items(k.Text(model.FieldPods, block))...)
	}
	for _, block := range network.Get("services", "cidrBlocks").Items() {
		p.CIDRs.Services = append(p.CIDRs.Services, catalog.Items(k.Text(model.FieldServices, block))...)
	}
	p.Networking.ClusterDomain = k.Text(model.FieldDomain, network.Get("serviceDomain"))
	endpoint := root.Get("spec", "controlPlaneEndpoint")
	if host := k.Text(model.FieldEndpoint, endpoint.Get("host")); host != "" {
		if strings.Contains(host, ":") {
			host = "[" + host + "]"
		}
		p.ControlPlane.Endpoint = host + ":" + cmp.Or(k.Text(model.FieldEndpoint, endpoint.Get("port")), "6443")
	}
	if len(k.Versions) == 0 {
		k.SetVersion(root.Get("spec", "topology", "version"))
	}
	k.LeaveOut(root.Get("spec", "topology"), "a ClusterClass's variables and patches are not applied")
}

func (k *reader) kubeadmConfigSpec(spec *document.Node, pool string) {
	for _, inner := range []struct {
		key  string
		kind importer.Kind
	}{
		{"clusterConfiguration", kubeadm.ClusterConfig},
		{"initConfiguration", kubeadm.InitConfig},
		{"joinConfiguration", kubeadm.JoinConfig},
	} {
		if root := spec.Get(inner.key); root != nil && (pool == defaults.ControlPlanePool || inner.kind == kubeadm.JoinConfig) {
			k.kubeadm.Read(inner.kind, root, pool)
		}
	}
	k.patchesInFiles(spec.Get("files").Items(), pool)
	for _, entry := range spec.Entries() {
		if entry.Rest() != nil {
			k.LeaveOut(entry, "it is Cluster API's own, and kubeadm has no place for it")
		}
	}
}

// patchesInFiles applies the patches that Cluster API writes into a pool's folder of them.
func (k *reader) patchesInFiles(files []*document.Node, pool string) {
	var found, unread bool
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b *document.Node) int {
		return strings.Compare(a.Get("path").Peek(), b.Get("path").Peek())
	}) {
		component, isPatch := k.kubeadm.PatchTarget(pool, file.Get("path").Peek())
		if !isPatch {
			continue
		}
		var patches []*document.Node
		if content := file.Get("content"); content != nil && file.Get("encoding") == nil {
			patches, _ = content.Embedded() // A template may make valid what is not yet.
		}
		for _, root := range patches {
			k.kubeadm.Patch(root, component, pool)
			k.Diagnostics = append(k.Diagnostics, root.Faults()...)
			file.Skip()
		}
		found, unread = true, unread || patches == nil
	}
	if found && !unread {
		k.kubeadm.PatchesComplete(pool)
	}
}

func (k *reader) controlPlaneCount(replicas *document.Node) {
	if k.Text(model.FieldCount, replicas) == "" {
		return
	}
	plane := &k.Profile.ControlPlane
	if plane.Count = replicas.Int(); plane.Count != nil && *plane.Count > 1 && plane.Endpoint == "" {
		plane.Endpoint = "api." + importer.DNSName(k.Profile.Name, "kubernetes") + ".invalid:6443"
		k.MakeUp(model.FieldEndpoint, "the infrastructure provider chooses the API's endpoint, so the profile has a stand-in", "correct controlPlane.endpoint")
	}
}

func (k *reader) machines(root *document.Node, name string) {
	pool, field := k.Pool(name), model.PoolPath(name)
	if replicas := root.Get("spec", "replicas"); k.Text(field+".max", replicas) != "" {
		pool.Min, pool.Max = replicas.Int(), replicas.Int()
	}
	if version := nodefiles.TemplateSpec(root).Get("version"); version != nil && version.Peek() != k.Versions[0].Peek() {
		pool.KubernetesVersion = k.Text(field+".kubernetesVersion", version)
	}
}
