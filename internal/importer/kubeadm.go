package importer

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// controlPlaneSections are the keys of a ClusterConfiguration that configure a component.
var controlPlaneSections = []struct {
	key       string
	component defaults.ComponentName
}{{"apiServer", defaults.APIServer}, {"controllerManager", defaults.ControllerManager}, {"scheduler", defaults.Scheduler}}

var controlPlaneKubelet = scope{defaults.Kubelet, defaults.ControlPlanePool}

// kubeadmReader reads kubeadm's documents, whether they stand alone or inside Cluster API's.
type kubeadmReader struct {
	*Reading
	// patchFolders holds the folder of patches that each pool names.
	patchFolders map[string]*document.Node
	// embedded is true inside Cluster API, whose copies of kubeadm's types have fields of their own.
	embedded bool
	// volumes holds each component's extra mounts.
	volumes         map[defaults.ComponentName][]mount
	certificatesDir string
	// unseenPatches is true where patches that kubewiz cannot apply may change the static pods.
	unseenPatches bool
}

func newKubeadmReader(r *Reading) *kubeadmReader {
	r.Profile.Target, r.Profile.Name = defaults.Kubeadm, "kubernetes"
	r.tolerate("cidr-host-bits")
	r.ignore("target-version", "cannot-express")
	for _, component := range components {
		r.describe(scope{component: component}, defaults.ViaFlag, defaults.ViaFile)
	}
	return &kubeadmReader{
		Reading: r, patchFolders: map[string]*document.Node{}, volumes: map[defaults.ComponentName][]mount{},
		certificatesDir: "/etc/kubernetes/pki",
	}
}

func readKubeadm(r *Reading, c *Cluster) {
	k := newKubeadmReader(r)
	r.ignore(ofNodeCounts...)
	for _, p := range c.of(clusterConfig) {
		k.readVersion(p.node.Get("kubernetesVersion"))
	}
	r.versionFromPods(c)
	for _, p := range c.of(clusterConfig, initConfig, joinConfig) {
		k.checkDocument(p.kind, p.node)
	}
	r.readConfigFiles(c)
	// What runs is read first, so that it stands where the configuration has drifted from it.
	r.readCommandLines(c)
	for _, p := range c.of(clusterConfig) {
		k.cluster(p.node)
	}
	for _, p := range c.of(initConfig) {
		k.init(p.node)
	}
	for _, p := range c.of(joinConfig) {
		if p.node.Get("controlPlane") != nil {
			k.join(p.node, defaults.ControlPlanePool)
		} else {
			pool := k.joinPool(p)
			k.readPoolVersion(pool, p)
			k.join(p.node, pool)
		}
	}
	k.patches(c.of(kubeadmPatch))
	k.finish()
}

// readVersion reads a version, or one of the labels that kubeadm looks up when it runs.
func (k *kubeadmReader) readVersion(at *document.Node) {
	label := at.Peek()
	if !strings.HasPrefix(label, "stable") && !strings.HasPrefix(label, "latest") {
		k.setVersion(at)
		return
	}
	at.Skip()
	k.Versions = append(k.Versions, at)
	if _, minor, ok := strings.Cut(label, "-"); ok && strings.Contains(minor, ".") {
		k.mark("kubernetesVersion", at)
		k.Profile.KubernetesVersion = cmp.Or(k.version, minor)
	}
}

func (k *kubeadmReader) cluster(root *document.Node) {
	p := &k.Profile
	if name := k.text("name", root.Get("clusterName")); name != "" {
		p.Name = name
	}
	p.ControlPlane.Endpoint = cmp.Or(k.text("controlPlane.endpoint", root.Get("controlPlaneEndpoint")), p.ControlPlane.Endpoint)
	if registry := k.text("registry", root.Get("imageRepository")); registry != "registry.k8s.io" {
		p.Registry = registry
	}
	k.ranges("cidrs.pods", &p.CIDRs.Pods, root.Get("networking", "podSubnet"))
	k.ranges("cidrs.services", &p.CIDRs.Services, root.Get("networking", "serviceSubnet"))
	if domain := k.text("networking.clusterDomain", root.Get("networking", "dnsDomain")); domain != "" {
		p.Networking.ClusterDomain = domain
	}
	if root.Get("proxy", "disabled").IsTrue() {
		p.Networking.KubeProxy = new(false)
	}
	if dir := root.Get("certificatesDir"); dir.Peek() == k.certificatesDir {
		dir.Skip()
	} else if dir != nil {
		k.certificatesDir = dir.Peek()
		k.makeUp("passthrough.kubeadm", "the preview shows certificates in kubeadm's usual folder, though certificatesDir is carried over", "")
	}
	for _, section := range controlPlaneSections {
		s := scope{component: section.component}
		k.mark(s.path(), root.Get(section.key))
		k.setArguments(s, k.extraArgs(root.Get(section.key, "extraArgs")))
		k.volumes[s.component] = mountsOf(root.Get(section.key, "extraVolumes").Items()...)
	}
	k.externalEtcd(root.Get("etcd", "external"))
	k.kubeadmGates(root.Get(gatesField))
	k.carry(root, string(clusterConfig))
}

func (k *kubeadmReader) externalEtcd(external *document.Node) {
	if external == nil {
		return
	}
	k.mark("etcd", external.Get("endpoints"))
	k.Profile.Etcd.Servers = external.Get("endpoints").Texts()
	s := scope{component: defaults.APIServer}
	for key, flag := range map[string]string{"caFile": "etcd-cafile", "certFile": "etcd-certfile", "keyFile": "etcd-keyfile"} {
		if file := external.Get(key); file.Text() != "" && k.overrides(s).Flags[flag] == nil {
			k.putFlag(s, flag, defaults.FlagValue{file.Peek()}, file)
		}
	}
}

// extraArgs reads flags as a mapping, which they are up to v1beta3, or as a list of names and values.
func (k *kubeadmReader) extraArgs(at *document.Node) []argument {
	defer at.Skip()
	var arguments []argument
	if at.IsList() {
		for _, item := range at.Items() {
			a := argument{name: item.Get("name").Text(), value: item.Get("value").Text(), node: item.Get("value"), entry: []*document.Node{item}}
			if a.node == nil {
				a.node = item
			}
			arguments = append(arguments, a)
		}
	} else {
		arguments = flagMap(at)
	}
	var named []argument
	for _, a := range arguments {
		if name := strings.TrimLeft(a.name, "-"); name == "" {
			k.report(defaults.Error, codeStrayArgument, a.place(), "an extra argument has no name", "give it a name and a value")
		} else {
			if name != a.name {
				k.report(defaults.Error, codeStrayArgument, a.place(), "kubeadm puts dashes before "+a.name+" itself, and the component refuses the result", "write it as "+name)
			}
			a.name = name
			named = append(named, a)
		}
	}
	return named
}

// finish adds what follows from all the documents together.
func (k *kubeadmReader) finish() {
	k.inferNetwork()
	always := []string{k.certificatesDir, "/etc/ssl/certs", "/etc/pki", "/etc/ca-certificates", "/usr/share/ca-certificates", "/usr/local/share/ca-certificates"}
	own := map[defaults.ComponentName][]string{
		defaults.APIServer:         always,
		defaults.ControllerManager: append([]string{"/etc/kubernetes/controller-manager.conf", "/usr/libexec/kubernetes/kubelet-plugins/volume/exec"}, always...),
		defaults.Scheduler:         {"/etc/kubernetes/scheduler.conf"},
	}
	if k.Profile.Etcd.Servers != nil {
		for _, flag := range []string{"etcd-cafile", "etcd-certfile", "etcd-keyfile"} {
			for _, file := range k.Profile.Components.APIServer.Flags[flag] {
				own[defaults.APIServer] = append(own[defaults.APIServer], path.Dir(file))
			}
		}
	}
	severity := defaults.Error
	if k.unseenPatches {
		severity = defaults.Warning
	}
	for _, section := range controlPlaneSections {
		if !k.pods[section.component] {
			k.checkMounts(section.component, k.statedArguments(section.component), append(readOnlyMounts(own[section.component]...), k.volumes[section.component]...), severity,
				"add it to "+section.key+".extraVolumes")
		}
	}
	if config := find(k.statedArguments(defaults.Scheduler), configFlag); config != nil && k.configs[scope{component: defaults.Scheduler}] == nil {
		k.configNotGiven(config)
	}
	k.checkKubeadmLists()
	if root := k.configs[scope{component: defaults.Proxy}]; root != nil && k.Profile.Networking.KubeProxy != nil {
		k.Profile.Components.Proxy = defaults.Overrides{}
		k.report(defaults.Warning, codeIgnoredConfig, root, "kubeadm is told to install no kube-proxy, so this document has no effect, and is not imported", "remove it")
	}
}
