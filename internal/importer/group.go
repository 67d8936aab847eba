package importer

import (
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// Cluster is the documents that configure one cluster.
type Cluster struct {
	// parts starts with the document that heads the cluster, if it has one.
	parts []*part
}

// Files returns the files that the cluster was read from.
func (c *Cluster) Files() []*document.File {
	var files []*document.File
	for _, p := range c.parts {
		if !slices.Contains(files, p.file) {
			files = append(files, p.file)
		}
	}
	return files
}

// family is a set of kinds that can describe one cluster together.
type family int

const (
	// nodeFamily is the files on a machine, which any installer might have put there.
	nodeFamily family = iota
	kubeadmFamily
	capiFamily
	kopsFamily
	modelFamily
)

func (p *part) family() family {
	switch p.kind {
	case clusterConfig, initConfig, joinConfig, kubeadmPatch:
		return kubeadmFamily
	case capiCluster, capiControlPlane, capiControlPlaneTemplate, capiConfig, capiConfigTemplate, capiDeployment, capiMachinePool:
		return capiFamily
	case kopsCluster, kopsGroup, kopsAddition:
		return kopsFamily
	case apiModel:
		return modelFamily
	default:
		return nodeFamily
	}
}

// isHead reports whether a cluster has exactly one document of this kind.
func (p *part) isHead() bool {
	return slices.Contains([]kind{clusterConfig, capiControlPlane, capiControlPlaneTemplate, kopsCluster, apiModel}, p.kind)
}

// joins reports whether the document can belong to a cluster with that head.
func (p *part) joins(head *part) bool {
	if mine, theirs := p.clusterName(), head.clusterName(); mine != "" && theirs != "" && mine != theirs && p.family() == kopsFamily {
		return false
	}
	if p.family() != nodeFamily {
		return p.family() == head.family()
	}
	if p.kind == componentPod && head.kind == clusterConfig {
		// A pod of another minor is another cluster's, or not yet upgraded, and must be judged as what it is.
		_, mine, isTagged := podImage(p.node)
		if theirs, err := defaults.ParseVersion(head.node.Get("kubernetesVersion").Peek()); isTagged && err == nil && mine.Minor != theirs.Minor {
			return false
		}
	}
	return head.family() == kubeadmFamily || head.family() == kopsFamily && p.file == head.file
}

// clusterName is the name or endpoint by which a document refers to its cluster, if it does.
func (p *part) clusterName() string {
	switch p.kind {
	case kopsCluster:
		return p.node.Get("metadata", "name").Peek()
	case kopsGroup:
		return p.node.Get("metadata", "labels", "kops.k8s.io/cluster").Peek()
	case clusterConfig:
		return p.node.Get("controlPlaneEndpoint").Peek()
	case joinConfig:
		return p.node.Get("discovery", "bootstrapToken", "apiServerEndpoint").Peek()
	}
	return ""
}

// slot is what the document configures. Two files with the same slot describe different clusters or nodes.
func (p *part) slot() string {
	if slices.Contains([]kind{joinConfig, kubeadmPatch, kubeletDropIn, flagsFile}, p.kind) || p.family() > kubeadmFamily {
		return p.node.Path()
	}
	if p.component == defaults.Kubelet || p.component == defaults.Proxy {
		return string(p.kind) + "/" + string(p.component) + "/" + p.pool
	}
	return string(p.kind) + "/" + string(p.component)
}

// heads finds the cluster that a document belongs to.
type heads struct {
	all    []*Cluster
	byName map[string][]*Cluster
	byFile map[*document.File][]*Cluster
	bySite map[string][]*Cluster
}

func (h *heads) add(head *part) {
	c := &Cluster{parts: []*part{head}}
	h.all = append(h.all, c)
	h.byFile[head.file] = append(h.byFile[head.file], c)
	h.bySite[head.site] = append(h.bySite[head.site], c)
	if name := head.clusterName(); name != "" {
		h.byName[name] = append(h.byName[name], c)
	}
}

// find looks in the document's own file, then for the cluster that it names, then in ever wider
// folders. It returns nil if the first place that has any has several.
func (h *heads) find(p *part) *Cluster {
	fitting := func(clusters []*Cluster) []*Cluster {
		var fit []*Cluster
		for _, c := range clusters {
			if p.joins(c.parts[0]) {
				fit = append(fit, c)
			}
		}
		return fit
	}
	if own := fitting(h.byFile[p.file]); len(own) > 0 {
		return nearest(p, own)
	}
	if named := fitting(h.byName[p.clusterName()]); len(named) == 1 {
		return named[0]
	}
	found := fitting(h.bySite[p.site])
	for site := p.site; len(found) == 0 && site != path.Dir(site); {
		site = path.Dir(site)
		found = fitting(h.bySite[site])
	}
	if len(found) == 0 {
		found = fitting(h.all)
	}
	if len(found) != 1 {
		return nil
	}
	return found[0]
}

// nearest picks among the clusters of one file: the one whose name begins most like the document's,
// else the one that is closest to it.
func nearest(p *part, clusters []*Cluster) *Cluster {
	likeness := func(c *Cluster) int {
		if p.family() != capiFamily {
			return 0
		}
		mine, theirs := p.node.Get("metadata", "name").Peek(), c.parts[0].node.Get("metadata", "name").Peek()
		for !strings.HasPrefix(theirs, mine) {
			mine = mine[:len(mine)-1]
		}
		return len(mine)
	}
	distance := func(c *Cluster) int {
		lines := p.node.Line() - c.parts[0].node.Line()
		return max(lines, -lines)
	}
	return slices.MinFunc(clusters, func(a, b *Cluster) int {
		if likeness(a) != likeness(b) {
			return likeness(b) - likeness(a)
		}
		return distance(a) - distance(b)
	})
}

// group sorts documents into clusters.
func group(parts []*part) []*Cluster {
	h := heads{byName: map[string][]*Cluster{}, byFile: map[*document.File][]*Cluster{}, bySite: map[string][]*Cluster{}}
	var members, strays []*part
	for _, p := range parts {
		if p.isHead() {
			h.add(p)
		} else {
			members = append(members, p)
		}
	}
	for _, p := range members {
		if c := h.find(p); c != nil {
			c.parts = append(c.parts, p)
		} else {
			strays = append(strays, p)
		}
	}
	return append(h.all, groupStrays(strays)...)
}

// groupStrays puts documents without a head together as widely as they fit: all of them, or by folder, by node, by file.
func groupStrays(strays []*part) []*Cluster {
	type key struct {
		family family
		text   string
	}
	groups := [][]*part{strays}
	for level, keyOf := range []func(*part) key{
		func(p *part) key { return key{max(p.family(), kubeadmFamily), p.site} },
		func(p *part) key { return key{text: p.pool} },
		func(p *part) key { return key{text: p.node.Path()} },
	} {
		var finer [][]*part
		for _, parts := range groups {
			// Only the files of a node are spread over folders; an installer's are kept together.
			spread := level == 0 && slices.ContainsFunc(parts, func(p *part) bool { return p.family() != nodeFamily })
			if !spread && !crowded(parts) {
				finer = append(finer, parts)
				continue
			}
			index := map[key]int{}
			for _, p := range parts {
				if _, ok := index[keyOf(p)]; !ok {
					index[keyOf(p)], finer = len(finer), append(finer, nil)
				}
				finer[index[keyOf(p)]] = append(finer[index[keyOf(p)]], p)
			}
		}
		groups = finer
	}
	var clusters []*Cluster
	for _, parts := range groups {
		if len(parts) > 0 {
			clusters = append(clusters, &Cluster{parts: parts})
		}
	}
	return clusters
}

// crowded reports whether two files configure the same thing.
func crowded(parts []*part) bool {
	files := map[string]*document.File{}
	for _, p := range parts {
		if file := files[p.slot()]; file != nil && file != p.file {
			return true
		}
		files[p.slot()] = p.file
	}
	return false
}

func (c *Cluster) family() family {
	return slices.MaxFunc(c.parts, func(a, b *part) int { return int(a.family() - b.family()) }).family()
}

// of returns the cluster's documents of those kinds, in order.
func (c *Cluster) of(kinds ...kind) []*part {
	var parts []*part
	for _, p := range c.parts {
		if slices.Contains(kinds, p.kind) {
			parts = append(parts, p)
		}
	}
	return parts
}
