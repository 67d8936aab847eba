package kubeadm

import (
	"github.com/kubewiz/kubewiz/internal/format/nodefiles"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// PatchFile is the kind of a file in kubeadm's folder of patches.
var PatchFile = kubeadmPatch

// UseAPI says which of kubeadm's API versions the other installer writes, where that is not the newest.
func (e EmbeddedReader) UseAPI(api string) { e.reader.api = api }

// NodeFiles reads the node files that the other installer's cluster has admitted.
func (e EmbeddedReader) NodeFiles() *nodefiles.Reader { return e.reader.Reader }

// CheckPart holds a part of one of kubeadm's own documents to its type. What it lacks is no fault,
// and the shape of extra arguments is the other installer's affair.
func (e EmbeddedReader) CheckPart(kind importer.Kind, root *document.Node, api string) {
	e.reader.checkPart(schemas[kind], root, api)
}

func (k *reader) checkPart(t *valueType, node *document.Node, api string) {
	if t == nil {
		return
	}
	if t.shape != "" {
		k.CheckDecodes(node, t.shape)
	}
	if t.fields == nil {
		return
	}
	for _, item := range node.Items() {
		for _, entry := range item.Entries() {
			if f, exists := t.fields[entry.Key()]; exists && f.isIn(api) {
				k.checkPart(f.is, entry, api)
			} else {
				k.reportUnknownField(t, entry, api)
			}
		}
	}
}
