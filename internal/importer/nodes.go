package importer

import (
	"cmp"
	"path"
	"path/filepath"
	"reflect"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/document"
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
	return s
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
		r.notGiven(config.node, config.value)
	}
}

func (r *Reading) notGiven(at *document.Node, file string) {
	r.report(defaults.Note, codeNotGiven, at, file+" was not given, so what it holds is neither checked nor imported", "name it on the command line too")
}

func find(arguments []argument, name string) *argument {
	if i := slices.IndexFunc(arguments, func(a argument) bool { return a.name == name }); i >= 0 {
		return &arguments[i]
	}
	return nil
}

func podSpec(root *document.Node) *document.Node {
	return cmp.Or(root.Get("spec", "template", "spec"), root.Get("spec"))
}

// componentContainer finds the container that runs a component, by its command or else its image.
func componentContainer(root *document.Node) (*document.Node, defaults.ComponentName) {
	for _, container := range podSpec(root).Get("containers").Items() {
		var names []string
		for _, word := range slices.Concat(container.Get("command").Items(), container.Get("args").Items()) {
			names = append(names, strings.Fields(word.Peek())...)
		}
		image, _, _ := strings.Cut(path.Base(container.Get("image").Peek()), ":")
		for _, name := range append(names, strings.TrimSuffix(strings.TrimSuffix(image, "-amd64"), "-arm64")) {
			if component := programOf(name); component != "" && component != defaults.Kubelet {
				return container, component
			}
		}
	}
	return nil, ""
}

// programOf returns the component that a word of a command starts, if any.
func programOf(word string) defaults.ComponentName {
	if name := defaults.ComponentName(path.Base(word)); !strings.HasPrefix(word, "-") && slices.Contains(components, name) {
		return name
	}
	return ""
}

// podImage returns the image of a pod's component, and the version in its tag if that holds one.
func podImage(root *document.Node) (image *document.Node, version defaults.Version, isTagged bool) {
	container, _ := componentContainer(root)
	image = container.Get("image")
	name, _, _ := strings.Cut(image.Peek(), "@")
	_, tag, _ := strings.Cut(path.Base(name), ":")
	version, err := defaults.ParseVersion(strings.ReplaceAll(tag, "_", "+"))
	return image, version, err == nil
}

// versionFromPods reads the version from the images, unless the installer's configuration has given it.
func (r *Reading) versionFromPods(c *Cluster) {
	pods := c.of(componentPod)
	slices.SortStableFunc(pods, func(a, b *part) int {
		return slices.Index(components, a.component) - slices.Index(components, b.component)
	})
	for _, p := range pods {
		image, version, isTagged := podImage(p.node)
		if !isTagged {
			continue
		}
		r.Versions = append(r.Versions, image)
		if r.places["kubernetesVersion"] == nil {
			r.mark("kubernetesVersion", image)
			r.Profile.KubernetesVersion = cmp.Or(r.version, version.String())
			if registry := path.Dir(image.Peek()); registry != "." && registry != "registry.k8s.io" && !placeholder().MatchString(registry) {
				r.Profile.Registry = registry
			}
		}
	}
}

func (r *Reading) readPod(p *part) {
	s := scope{component: p.component}
	container, _ := componentContainer(p.node)
	arguments := r.commandLine(s.component, podWords(container))
	r.mark(s.path(), cmp.Or(container.Get("command"), container))
	r.setArguments(s, arguments)
	r.describeCommandLine(s, arguments)
	r.pods[s.component] = true

	volumes := map[string]bool{}
	for _, volume := range podSpec(p.node).Get("volumes").Items() {
		volumes[volume.Get("name").Peek()] = true
	}
	var mounted []string
	for _, mount := range container.Get("volumeMounts").Items() {
		if name := mount.Get("name").Peek(); !volumes[name] {
			r.report(defaults.Error, codeNotMounted, mount, "the pod has no volume named "+name, "add it to the pod's volumes")
		}
		mounted = append(mounted, mount.Get("mountPath").Peek())
	}
	r.checkMounts(s.component, arguments, mounted, defaults.Error, "add a volume and a volumeMount for it")
	r.leaveOut(container.Get("env"), "kubewiz writes pods of its own, and imports only their flags")
	for _, other := range podSpec(p.node).Get("containers").Items() {
		if other != container {
			r.leaveOut(other, "kubewiz writes pods of its own, and imports only their flags")
		}
	}
}

// podWords returns the words that follow the program's name, through any wrapper or shell script.
func podWords(container *document.Node) []argument {
	words := append(wordsOf(container.Get("command")), wordsOf(container.Get("args"))...)
	for i, word := range words {
		if programOf(word.value) != "" {
			return words[i+1:]
		}
		script := strings.Fields(word.value)
		if start := slices.IndexFunc(script, func(w string) bool { return programOf(w) != "" }); start >= 0 && !strings.HasPrefix(word.value, "-") {
			return scriptWords(script[start+1:], word.node)
		}
	}
	// The image's own entry point, or hyperkube with a component's short name.
	start := slices.IndexFunc(words, func(word argument) bool { return strings.HasPrefix(word.value, "-") })
	if start < 0 {
		return nil
	}
	return words[start:]
}

var withoutQuotes = strings.NewReplacer(`"`, "", "'", "")

func scriptWords(script []string, at *document.Node) []argument {
	var words []argument
	for _, word := range script {
		if strings.ContainsAny(word[:min(2, len(word))], ">|&;") {
			break
		}
		if word != `\` {
			words = append(words, argument{value: withoutQuotes.Replace(word), node: at})
		}
	}
	return words
}
