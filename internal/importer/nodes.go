package importer

import (
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

const (
	// codeTwoConfigs: One cluster's files hold two different config documents for the scheduler or kube-proxy.
	codeTwoConfigs defaults.Code = "two-configs"
	// codeNotGiven: A file names another that was not given, and so was not checked.
	codeNotGiven defaults.Code = "not-given"
)

// readNodes reads the files on a cluster's machines, where no installer's configuration is given.
func readNodes(r *Reading, c *Cluster) {
	r.Profile.Target, r.Profile.Name = defaults.Plain, "kubernetes"
	r.tolerate("cidr-host-bits")
	r.ignore(ofNodeCounts...)
	r.versionFromPods(c)
	r.readConfigFiles(c)
	r.readCommandLines(c)
	r.inferNetwork()

	var missing []string
	for _, component := range components {
		if slices.ContainsFunc(c.parts, func(p *part) bool { return p.component == component }) {
			continue
		}
		r.Absent = append(r.Absent, component)
		if component == defaults.Proxy && r.pods[defaults.APIServer] {
			// If it runs, it is a DaemonSet, beside which a static pod would do harm.
			r.Profile.Networking.KubeProxy = new(false)
			r.makeUp("networking.kubeProxy", "the files hold no kube-proxy, so the profile writes none", "")
		} else {
			missing = append(missing, string(component))
		}
	}
	if missing != nil {
		r.makeUp("components", "the files say nothing of "+strings.Join(missing, ", ")+", which get kubewiz's defaults", "import their files too")
	}
}

// components are those that Kubernetes itself ships.
var components = []defaults.ComponentName{defaults.APIServer, defaults.ControllerManager, defaults.Scheduler, defaults.Kubelet, defaults.Proxy}

// scopeOf is whose settings a file on a node holds. The folder above a node's root names a kubelet's pool.
func (r *Reading) scopeOf(p *part) scope {
	if p.component != defaults.Kubelet || p.pool == "" || slices.ContainsFunc(p.file.Documents, isKubeadmDocument) {
		return scope{component: p.component}
	}
	s := scope{defaults.Kubelet, dnsName(p.pool, "workers")}
	if s.pool != defaults.ControlPlanePool && strings.HasPrefix(p.pathOnNode, "/k/") {
		r.pool(s.pool).OS = defaults.Windows
	}
	r.readPoolVersion(s.pool, p)
	return s
}

var versionComment = pattern(`(?m)^# kubelet-version: *(\S+)`)

// readPoolVersion reads the comment by which a pool's file says that its kubelet lags, as no field can.
func (r *Reading) readPoolVersion(pool string, p *part) {
	text, _ := yamlfile.Text(p.file.Path, p.file.Original()) // It has been read as text already.
	if match := versionComment().FindSubmatch(text); match != nil && pool != defaults.ControlPlanePool && r.pool(pool).KubernetesVersion == "" {
		r.pool(pool).KubernetesVersion = string(match[1])
		r.mark("pools["+pool+"].kubernetesVersion", p.node)
	}
}

func isKubeadmDocument(root *document.Node) bool {
	return root.IsMap() && strings.HasPrefix(root.Get("apiVersion").Peek(), kubeadmGroup)
}

func (r *Reading) readConfigFiles(c *Cluster) {
	for _, p := range c.of(kubeletConfig, proxyConfig, schedulerConfig) {
		s := r.scopeOf(p)
		if first := r.configs[s]; first != nil && !reflect.DeepEqual(first.Value(), p.node.Value()) {
			if s.component != defaults.Kubelet {
				r.report(defaults.Error, codeTwoConfigs, p.node, "one cluster has one "+string(p.kind)+", and another is at "+where(first),
					"remove one, or check each by itself")
				continue
			}
			s.pool = r.newPool(stem(p.node.Path()), p.node)
		}
		r.overrides(s)
		r.mark(s.path(), p.node)
		r.describe(s, defaults.ViaFile)
		r.setConfig(s, p.node)
		if p.kind == kubeletConfig && slices.ContainsFunc(p.file.Documents, isKubeadmDocument) {
			r.dropWhatKubeadmRewrites(s, p.node)
		}
	}
	for _, p := range c.of(kubeletDropIn) {
		r.patchKubelet(r.scopeOf(p), p.node)
	}
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

func (r *Reading) readCommandLines(c *Cluster) {
	for _, p := range c.of(componentPod) {
		r.readPod(p)
	}
	// A node's flags may be spread over several files.
	var scopes []scope
	words := map[scope][]argument{}
	for _, p := range c.of(flagsFile) {
		s := r.scopeOf(p)
		if !slices.Contains(scopes, s) {
			scopes = append(scopes, s)
			r.overrides(s)
			r.mark(s.path(), p.node)
		}
		words[s] = append(words[s], wordsOf(p.node)...)
	}
	for _, s := range scopes {
		arguments := r.commandLine(s.component, words[s])
		r.setArguments(s, arguments)
		if find(arguments, "kubeconfig") != nil {
			r.describeCommandLine(s, arguments)
		} else if r.Profile.Target == defaults.Plain {
			r.makeUp(s.path(), "the flags lack --kubeconfig, so they are taken for a part of the command line, beside kubewiz's defaults", "import the service's unit too")
		}
	}
}

// describeCommandLine takes the flags for all that a component has.
func (r *Reading) describeCommandLine(s scope, arguments []argument) {
	r.describe(s, defaults.ViaFlag)
	switch config := find(arguments, configFlag); {
	case config == nil:
		r.describe(s, defaults.ViaFile)
	case r.configs[s] == nil && r.configs[scope{component: s.component}] == nil:
		r.configNotGiven(config)
	}
}

func (r *Reading) notGiven(at *document.Node, file string) {
	r.report(defaults.Note, codeNotGiven, at, file+" was not given, so what it holds is neither checked nor imported", "name it on the command line too")
}

func (r *Reading) configNotGiven(config *argument) {
	r.notGiven(config.node, config.value)
	r.Omissions = append(r.Omissions, r.diagnostic(defaults.Warning, codeMadeUp, config.node,
		"a replay writes kubewiz's defaults for "+config.value+", in place of what yours holds", "import that file too, or keep the written one off the nodes"))
}
