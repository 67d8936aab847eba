package importer

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

const (
	// codeUnknownFormat: A file or document is of no kind that kubewiz reads, or its apiVersion and kind do not go together.
	codeUnknownFormat defaults.Code = "unknown-format"
	// codeSkipped: Documents that configure no component were passed over.
	codeSkipped defaults.Code = "skipped"
	// codeTooManyDocuments: One file holds more documents of configuration than kubewiz reads.
	codeTooManyDocuments defaults.Code = "too-many-documents"
)

// maxParts leaves room for a kOps manifest with as many groups as a profile may have.
const maxParts = 6000

// contents is what one file holds.
type contents struct {
	isProfile   bool
	parts       []*part
	diagnostics []defaults.Diagnostic

	file    *document.File
	skipped []*document.Node
}

var (
	profileHeader = pattern(`\A(?:#.*\n|\n)*apiVersion: kubewiz/`)
	flagsLine     = pattern(`(?m)^[ \t]*(?:(?:export |Environment="?)?(?:KUBE\w+|DAEMON_ARGS)=|ExecStart=\S*kube|\$KubeletArgs|--[a-z])`)
	flagsProgram  = pattern(`(?mi)^(?:export |Environment="?|ExecStart=\S*/)?(kube[-_](?:apiserver|controller[-_]manager|scheduler|proxy))`)
	yamlLine      = pattern(`(?m)^[ \t-]*(?:"?[\w.-]+"?:(?:\s|$)|[{\[]\s*(?:["{]|$))`)
	patchName     = pattern(`^(kubeletconfiguration|kube-apiserver|kube-controller-manager|kube-scheduler|etcd|corednsdeployment)[^+]*(\+(?:strategic|merge|json))?\.(?:yaml|json)$`)
	dropInPath    = pattern(`\.d/(?:.*/)?[^/]+\.conf$`)
	nodeLayout    = pattern(`^(.*?)([^/]*)(/(?:etc/(?:kubernetes|default|sysconfig|systemd)|var/lib/kube[\w-]+)/.*|/k/(?:kubelet|config)[^/]*)$`)
)

// pattern compiles on first use, so that other commands do not pay for it at start-up.
func pattern(expression string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
}

func recognise(in Input) contents {
	var c contents
	if profileHeader().Match(in.Data) {
		return contents{isProfile: true}
	}
	text, err := yamlfile.Text(in.Path, in.Data)
	parse := document.Parse
	isFlags := flagsLine().Match(text) && !yamlLine().Match(text)
	if isFlags {
		parse = document.ParseFlags
	}
	if err == nil {
		c.file, err = parse(in.Path, in.Data)
	}
	switch ext := filepath.Ext(in.Path); {
	case in.found && !isFlags && (ext == ".env" || ext == ".conf") && !strings.Contains(string(text), ".config.k8s.io/"):
		return contents{} // Kubeconfigs and the settings of other programs.
	case err != nil:
		c.unreadable(err)
	case isFlags:
		c.add(flagsFile, c.file.Documents[0]).component = flagsOwner(text)
	case len(c.file.Documents) > 0 && isProfile(c.file.Documents[0]):
		return contents{isProfile: true}
	default:
		for _, root := range c.file.Documents {
			c.document(root)
		}
		if len(c.parts) > maxParts {
			return contents{diagnostics: []defaults.Diagnostic{{
				Severity: defaults.Error, Code: codeTooManyDocuments, File: in.Path, Line: c.parts[maxParts].node.Line(),
				Message: fmt.Sprintf("the file has more than %d documents of configuration", maxParts), Fix: "split it, a cluster to a file",
			}}}
		}
		c.finish(in)
	}
	return c
}

// flagsOwner is the component that a file of flags names in its variable or its command, else the kubelet.
func flagsOwner(text []byte) defaults.ComponentName {
	if match := flagsProgram().FindSubmatch(text); match != nil {
		return defaults.ComponentName(strings.ReplaceAll(strings.ToLower(string(match[1])), "_", "-"))
	}
	return defaults.Kubelet
}

// isProfile takes for a profile what says so, and what has a profile's fields and no kind.
func isProfile(root *document.Node) bool {
	if !root.IsMap() || root.Get("kind") != nil {
		return false
	}
	if version := root.Get("apiVersion"); version != nil {
		return strings.HasPrefix(strings.ToLower(version.Peek()), "kubewiz")
	}
	return root.Get("kubernetesVersion") != nil && root.Get("name") != nil || root.Get("networking").IsMap() && root.Get("networking", "plugin") != nil
}

func (c *contents) unreadable(err error) {
	if fault, ok := errors.AsType[*yamlfile.Error](err); ok {
		c.diagnostics = append(c.diagnostics, fault.Diagnostic)
	}
}

func (c *contents) add(k kind, node *document.Node) *part {
	p := &part{kind: k, node: node, file: c.file, site: filepath.ToSlash(filepath.Dir(node.Path()))}
	if match := nodeLayout().FindStringSubmatch("/" + filepath.ToSlash(node.Path())); match != nil {
		p.site, p.pool, p.pathOnNode = filepath.ToSlash(filepath.Clean(strings.TrimPrefix(match[1], "/"))), strings.Trim(match[2], "."), match[3]
	}
	c.parts = append(c.parts, p)
	return p
}

func (c *contents) document(root *document.Node) {
	if component, ok := patchTarget(root); ok {
		c.add(kubeadmPatch, root).component = component
		return
	}
	if !root.IsMap() {
		c.skipped = append(c.skipped, root)
		return
	}
	k, apiVersion := kind(root.Get("kind").Peek()), root.Get("apiVersion").Peek()
	apiGroup, _, _ := strings.Cut(apiVersion, "/")
	switch {
	case k == "Cluster" && slices.Contains(kindsByGroup[apiGroup], kopsGroup):
		c.add(kopsCluster, root)
	case k == kubeletConfig && slices.Contains(kindsByGroup[apiGroup], k) && dropInPath().MatchString(filepath.ToSlash(root.Path())):
		c.add(kubeletDropIn, root).component = defaults.Kubelet
	case slices.Contains(kindsByGroup[apiGroup], k):
		c.add(k, root).component = configKinds[k]
	case k == "" && fold(root, "properties").IsMap() && fold(root, "apiVersion") != nil:
		c.add(apiModel, root)
	case strings.HasSuffix(string(k), "List") && root.Get("items").IsList():
		for _, item := range root.Get("items").Items() {
			c.document(item)
		}
	case k == "ConfigMap":
		c.configMap(root)
	case k == "Pod" || k == "DaemonSet" || k == "" && root.Get("spec").IsMap() && root.Parent() != nil:
		c.pod(root)
	default:
		if message := mismatch(k, apiGroup); message != "" {
			c.diagnostics = append(c.diagnostics, unknownFormat(root.Path(), root.Line(), message))
		} else {
			c.skipped = append(c.skipped, root)
		}
	}
}

// mismatch says what is wrong with a document that was plainly meant as one that is read.
func mismatch(k kind, apiGroup string) string {
	if apiGroup == "kops.k8s.io" && !slices.Contains(otherKinds, k) {
		return fmt.Sprintf("kind is %q, where kOps has Cluster and InstanceGroup", k)
	}
	for _, group := range []string{kubeadmGroup, "kubelet.config.k8s.io", "kubeproxy.config.k8s.io", "kubescheduler.config.k8s.io"} {
		switch kinds := kindsByGroup[group]; {
		case slices.Contains(kinds, k) && (apiGroup == "" || strings.HasPrefix(strings.ToLower(apiGroup), "kube")):
			return fmt.Sprintf("a %s needs an apiVersion that starts with %s/", k, group)
		case group == apiGroup && !slices.Contains(otherKinds, k):
			return fmt.Sprintf("kind is %q, and %s has %s", k, group, strings.ReplaceAll(strings.Trim(fmt.Sprint(kinds), "[]"), " ", ", "))
		}
	}
	return ""
}

// patchTarget tells a patch as kubeadm does, by its file's name. A whole pod or config file of that name is none.
func patchTarget(root *document.Node) (defaults.ComponentName, bool) {
	match := patchName().FindStringSubmatch(filepath.Base(root.Path()))
	if match == nil || root.Parent() != nil {
		return "", false
	}
	component, inPatches := patchedComponent(match[1]), filepath.Base(filepath.Dir(root.Path())) == "patches"
	return component, component == defaults.Kubelet || match[2] != "" || inPatches
}

func patchedComponent(target string) defaults.ComponentName {
	return defaults.ComponentName(strings.TrimSuffix(target, "configuration"))
}

var embeddedHeader = pattern(`apiVersion"?:\s*["']?(kubeadm|kube(let|proxy|scheduler)\.config)\.k8s\.io/`)

func (c *contents) configMap(root *document.Node) {
	held := false
	for _, entry := range root.Get("data").Entries() {
		if embeddedHeader().MatchString(entry.Peek()) {
			held = true
			documents, err := entry.Embedded()
			c.unreadable(err)
			for _, inner := range documents {
				c.document(inner)
			}
		}
	}
	if !held {
		c.skipped = append(c.skipped, root)
	}
}

func (c *contents) pod(root *document.Node) {
	if container, component := componentContainer(root); container != nil {
		c.add(componentPod, root).component = component
	} else {
		c.skipped = append(c.skipped, root)
	}
}

// finish says what was passed over. kOps keeps the other objects of its file, so there they stay.
func (c *contents) finish(in Input) {
	if slices.ContainsFunc(c.parts, func(p *part) bool { return p.kind == kopsCluster }) {
		for _, root := range c.skipped {
			c.add(kopsAddition, root)
		}
		for _, p := range c.parts {
			if p.kind == componentPod {
				p.kind = kopsAddition
			}
		}
		return
	}
	var kinds []string
	for _, root := range c.skipped {
		c.diagnostics = append(c.diagnostics, root.Faults()...)
		name := "documents without a kind"
		if root.IsMap() && root.Get("kind").Peek() != "" {
			name = root.Get("kind").Peek()
			if metadata := root.Get("metadata"); len(c.skipped) == 1 && metadata.IsMap() {
				name = strings.TrimSpace(name + " " + metadata.Get("name").Peek())
			}
		}
		if !slices.Contains(kinds, name) {
			kinds = append(kinds, name)
		}
	}
	nothingRead := len(c.parts)+len(c.diagnostics) == 0
	switch {
	case nothingRead && len(kinds) == 0:
		empty := unknownFormat(in.Path, 1, "the file is empty")
		if in.found {
			empty.Severity = defaults.Warning
		}
		c.diagnostics = append(c.diagnostics, empty)
	case nothingRead && !in.found:
		c.diagnostics = append(c.diagnostics, unknownFormat(in.Path, c.skipped[0].Line(), "nothing here configures a component; the file holds "+strings.Join(kinds, ", ")))
	case len(kinds) > 0:
		c.diagnostics = append(c.diagnostics, defaults.Diagnostic{
			Severity: defaults.Note, Code: codeSkipped, File: in.Path, Line: c.skipped[0].Line(),
			Message: "not checked, as they start no component: " + strings.Join(kinds, ", "),
		})
	}
}

func unknownFormat(file string, line int, message string) defaults.Diagnostic {
	return defaults.Diagnostic{
		Severity: defaults.Error, Code: codeUnknownFormat, File: file, Line: line, Message: message,
		Fix: "give a profile, kubeadm, Cluster API or kOps configuration, a component's config file or pod, a kubelet flags file or an aks-engine API model, each with its own apiVersion and kind",
	}
}
