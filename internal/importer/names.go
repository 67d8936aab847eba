package importer

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// ReadAPINames reads a list of further names for the API's certificate. One with a gap or a placeholder is left unread.
func (r *Reading) ReadAPINames(list *document.Node) {
	unfinished := func(item *document.Node) bool { return item.Peek() == "" || HasPlaceholder(item.Peek()) }
	if items := list.Items(); len(items) > 0 && !slices.ContainsFunc(items, unfinished) {
		r.Mark(model.FieldAPINames, list)
		r.Profile.ControlPlane.Names = list.Texts()
	}
}
