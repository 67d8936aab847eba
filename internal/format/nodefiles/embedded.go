package nodefiles

import (
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// ReadEmbedded reads a file that an installer writes onto a pool's nodes, from the value that holds its text.
// It returns false for all but a component's config file and the kubelet's files of flags.
func (r *Reader) ReadEmbedded(onNode string, content *document.Node, pool string) bool {
	text, kubelet := content.Peek(), importer.Scope{Component: defaults.Kubelet, Pool: pool}
	if !strings.Contains(text, ".config.k8s.io/") {
		isKubelets := componentNamed(namedInPath().FindStringSubmatch(onNode)) == defaults.Kubelet && path.Ext(onNode) != ".sh"
		if isKubelets && flagsLine().MatchString(text) && !scriptLine().MatchString(text) && execStart(text) == "" {
			return r.readEmbeddedFlags(kubelet, content)
		}
		return false
	}
	roots, _ := content.Embedded() // A script may hold such a document, and a template may make valid what is not yet.
	read := false
	for _, root := range roots {
		for _, group := range Groups {
			kind, ok := group.KindOf(root)
			switch s := (importer.Scope{Component: configKinds[kind]}); {
			case !ok:
				continue
			case kind != kubeletConfig:
				r.readConfig(s, root)
			case r.Config(kubelet) != nil || dropInPath().MatchString(onNode):
				r.PatchKubelet(kubelet, root)
			default:
				r.readConfig(kubelet, root)
			}
			r.DoneWith(root)
			read = true
		}
	}
	return read
}

func (r *Reader) readEmbeddedFlags(s importer.Scope, content *document.Node) bool {
	words, err := content.EmbeddedFlags()
	if err == nil {
		r.SetArguments(s, r.CommandLine(s.Component, importer.WordsOf(words)))
		r.DoneWith(words)
	}
	return err == nil
}

func (r *Reader) readConfig(s importer.Scope, root *document.Node) {
	r.Overrides(s)
	r.Mark(s.Path(), root)
	r.Describe(s, defaults.ViaFile)
	r.SetConfig(s, root)
}
