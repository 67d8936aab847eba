package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// componentContainer finds the container that runs a component, by its command or else its image.
func componentContainer(root *document.Node) (*document.Node, defaults.ComponentName) {
	for _, container := range templateSpec(root).Get("containers").Items() {
		var names []string
		for _, word := range slices.Concat(container.Get("command").Items(), container.Get("args").Items()) {
			names = append(names, strings.Fields(word.Peek())...)
		}
		image, _, _ := strings.Cut(path.Base(container.Get("image").Peek()), ":")
		for i, name := range append(names, strings.TrimSuffix(strings.TrimSuffix(image, "-amd64"), "-arm64")) {
			component := programOf(name)
			if component == "" || component == defaults.Kubelet {
				continue
			}
			// Further on, a bare name may be the argument of a program that only watches the component.
			label := container.Get("name").Peek() + " " + image
			if i == 0 || path.IsAbs(name) || strings.Contains(label, "hyperkube") || strings.Contains(label, strings.TrimPrefix(string(component), "kube-")) {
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
	r.checkPodVersion(p, arguments)

	volumes := map[string]bool{}
	for _, volume := range templateSpec(p.node).Get("volumes").Items() {
		volumes[volume.Get("name").Peek()] = true
	}
	mounts := mountsOf(container.Get("volumeMounts").Items()...)
	for _, m := range mounts {
		if name := m.node.Get("name").Peek(); !volumes[name] {
			r.report(defaults.Error, codeNotMounted, m.node, "the pod has no volume named "+name, "add it to the pod's volumes")
		}
	}
	r.checkMounts(s.component, arguments, mounts, defaults.Error, "add a volume and a volumeMount for it")
	const why = "kubewiz writes pods of its own, and imports only their flags"
	r.makeUp("", "of a pod only the flags and the image are imported: its mounts, probes and resources become kubewiz's or the installer's", "")
	r.leaveOut(container.Get("env"), why)
	for _, other := range templateSpec(p.node).Get("containers").Items() {
		if other != container {
			r.leaveOut(other, why)
		}
	}
}

// checkPodVersion tells of a pod that runs another minor than its cluster, as in the middle of an upgrade.
func (r *Reading) checkPodVersion(p *part, arguments []argument) {
	image, version, isTagged := podImage(p.node)
	if !isTagged || r.version != "" || version.Minor == r.minor() {
		return
	}
	r.report(defaults.Warning, codeNodesDiffer, image,
		fmt.Sprintf("this %s runs 1.%d and is judged as 1.%d, so what its own version would take is only a warning", p.component, version.Minor, r.minor()),
		"finish the upgrade, or check this pod by itself")
	for _, a := range arguments {
		r.ofOtherMinor[a.place()] = true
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
