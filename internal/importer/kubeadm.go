package importer

import (
	"cmp"
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/document"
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
		k.version(p.node.Get("kubernetesVersion"))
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

// version reads a version, or one of the labels that kubeadm looks up when it runs.
func (k *kubeadmReader) version(at *document.Node) {
	label := at.Peek()
	if !strings.HasPrefix(label, "stable") && !strings.HasPrefix(label, "latest") {
		k.setVersion(at)
		return
	}
	at.Skip()
	k.Versions = append(k.Versions, at)
	if _, minor, ok := strings.Cut(label, "-"); ok && strings.Contains(minor, ".") {
		k.mark("kubernetesVersion", at)
		k.Profile.KubernetesVersion = cmp.Or(k.Reading.version, minor)
	}
}

// joinPool names a pool for its file, as replay names the file for the pool.
func (k *kubeadmReader) joinPool(p *part) string {
	name := stem(p.node.Path())
	if _, rest, ok := strings.Cut(name, "join"); ok {
		name = strings.TrimSuffix(rest, "config")
	} else if p.node.Path() == stdinName || len(p.file.Documents) > 1 {
		name = p.pool
	}
	if name = dnsName(name, "workers"); k.hasPool(name) && k.places["pools["+name+"]"] == nil {
		k.mark("pools["+name+"]", p.node)
		return name
	}
	return k.newPool(name, p.node)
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
	if disabled := root.Get("proxy", "disabled").Bool(); disabled != nil && *disabled {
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

// ranges reads ranges that are separated by commas, unless a template fills them in.
func (r *Reading) ranges(field string, into *[]string, at *document.Node) {
	if text := r.text(field, at); text != "" {
		*into = items(text)
	}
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

func (k *kubeadmReader) init(root *document.Node) {
	k.mark("controlPlane", root)
	address := root.Get("localAPIEndpoint", "advertiseAddress")
	if text := k.text("controlPlane.advertiseAddress", address); text != "0.0.0.0" && text != "::" {
		k.Profile.ControlPlane.AdvertiseAddress = cmp.Or(k.Profile.ControlPlane.AdvertiseAddress, text)
	}
	s := scope{component: defaults.APIServer}
	if port := root.Get("localAPIEndpoint", "bindPort"); k.text("", port) != "" && port.Peek() != "0" && k.overrides(s).Flags["secure-port"] == nil {
		k.putFlag(s, "secure-port", defaults.FlagValue{port.Peek()}, port)
	}
	for _, phase := range root.Get("skipPhases").Items() {
		if phase.Peek() == "addon/kube-proxy" || phase.Peek() == "addon" {
			k.Profile.Networking.KubeProxy = new(false)
		}
		if phase.Peek() == "addon/kube-proxy" && len(root.Get("skipPhases").Items()) == 1 {
			phase.Skip()
		}
	}
	k.secret(root.Get("bootstrapTokens"))
	k.secret(root.Get("certificateKey"))
	k.node(root, defaults.ControlPlanePool)
	k.carry(root, string(initConfig))
}

func (k *kubeadmReader) join(root *document.Node, pool string) {
	if pool == defaults.ControlPlanePool && !k.embedded && k.Profile.ControlPlane.Count == nil && k.Profile.ControlPlane.Endpoint != "" {
		k.Profile.ControlPlane.Count = new(3)
		k.makeUp("controlPlane.count", "the files do not say how many control-plane nodes there are, so the profile has 3", "correct controlPlane.count")
	}
	k.leaveOut(root.Get("controlPlane", "localAPIEndpoint", "advertiseAddress"), "one join file serves every further control-plane node")
	if port := root.Get("controlPlane", "localAPIEndpoint", "bindPort"); port.Peek() != cmp.Or(strings.Join(k.Profile.Components.APIServer.Flags["secure-port"], ""), "6443") {
		k.leaveOut(port, "every API server gets the first one's port")
	}
	root.Get("controlPlane", "localAPIEndpoint").Skip()
	k.secret(root.Get("controlPlane", "certificateKey"))
	k.secret(root.Get("discovery", "tlsBootstrapToken"))
	if token := root.Get("discovery", "bootstrapToken"); token != nil {
		k.secret(token.Get("token"))
		k.leaveOut(token, "the written join file finds the cluster through a discovery file, which needs no token")
	}
	if pool != defaults.ControlPlanePool {
		k.taints(pool, root.Get("nodeRegistration", "taints"))
	}
	k.node(root, pool)
	k.carry(root, "pools", pool)
}

// node reads what init and join documents share.
func (k *kubeadmReader) node(root *document.Node, pool string) {
	s := scope{defaults.Kubelet, pool}
	k.setArguments(s, k.extraArgs(root.Get("nodeRegistration", "kubeletExtraArgs")))
	at := root.Get("nodeRegistration", "criSocket")
	if socket := k.text("", at); socket != "" && k.overrides(s).Flags["container-runtime-endpoint"] == nil {
		if strings.HasPrefix(socket, "/") {
			socket = "unix://" + socket
		}
		if strings.HasPrefix(socket, "npipe:") && pool != defaults.ControlPlanePool {
			k.pool(pool).OS = defaults.Windows
		}
		k.putFlag(s, "container-runtime-endpoint", defaults.FlagValue{socket}, at)
	}
	if folder := root.Get("patches", "directory"); folder != nil {
		k.patchFolders[pool] = folder
		folder.Skip()
	}
}

func (k *kubeadmReader) taints(pool string, taints *document.Node) {
	for _, taint := range taints.Items() {
		text := taint.Get("key").Text()
		if value := taint.Get("value").Text(); value != "" {
			text += "=" + value
		}
		k.pool(pool).Taints = append(k.pool(pool).Taints, text+":"+taint.Get("effect").Text())
	}
	k.mark("pools["+pool+"].taints", taints)
	taints.Skip()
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
		k.notGiven(config.node, config.value)
	}
	k.checkKubeadmLists()
	if root := k.configs[scope{component: defaults.Proxy}]; root != nil && k.Profile.Networking.KubeProxy != nil {
		k.Profile.Components.Proxy = defaults.Overrides{}
		k.report(defaults.Warning, codeIgnoredConfig, root, "kubeadm is told to install no kube-proxy, so this document has no effect, and is not imported", "remove it")
	}
}
