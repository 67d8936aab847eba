package importer

import (
	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/document"
)

// readKops reads a Cluster, which comes first if there is one, and the documents that belong to it.
func readKops(r *Reading, documents []*document.Node) {
	r.report(defaults.Error, codeUnknownFormat, documents[0], "kOps manifests cannot be read", "")
}
