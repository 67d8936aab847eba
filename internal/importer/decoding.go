package importer

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// CodeUndecodable: A value is in quotes, or lacks them or its list, where the program that reads the file is strict about that.
const CodeUndecodable defaults.Code = "undecodable"

// CheckDecodes reports the spellings that a profile may use, and that Kubernetes' own decoder refuses.
func (r *Reading) CheckDecodes(at *document.Node, shape catalog.FieldType) {
	text, isScalar := at.Peek(), !at.IsNull() && !at.IsMap() && !at.IsList()
	if HasPlaceholder(text) {
		return
	}
	fail := func(wanted, fix string) {
		r.ReportAbout(at.Key(), defaults.Error, CodeUndecodable, at, fmt.Sprintf("%s must be %s, or the file cannot be decoded", at.Name(), wanted), fix)
	}
	switch shape {
	case catalog.Int, catalog.Float, catalog.Bool:
		if at.IsQuoted() {
			fail("written without quotes", "remove the quotes around "+text)
		}
	case catalog.String:
		if isScalar && !at.IsText() {
			fail("text", fmt.Sprintf("write it in quotes: %q", text))
		}
	case catalog.Strings, catalog.Objects:
		if !at.IsNull() && !at.IsList() {
			fail("a list", "put a dash before the value, on a line of its own")
		}
	case catalog.StringMap, catalog.BoolMap:
		member := map[catalog.FieldType]catalog.FieldType{catalog.StringMap: catalog.String, catalog.BoolMap: catalog.Bool}[shape]
		if at.IsMap() {
			for _, entry := range at.Entries() {
				r.CheckDecodes(entry, member)
			}
		}
	}
}
