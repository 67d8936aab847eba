package upgrade

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/importer"
)

// renameEtcdFlag gives an experimental flag the name that it has in the etcd of that minor. It reports whether it did.
func (e *Edits) renameEtcdFlag(s importer.Stated, minor int) bool {
	name, experimental := strings.CutPrefix(s.Name, "experimental-")
	isSuccessor := func(other importer.Stated) bool { return other.Component == s.Component && other.Name == name }
	if s.Component != defaults.EtcdComponent || !experimental || catalog.For(string(s.Component), minor).Flag(name) == nil || slices.ContainsFunc(e.Reading().Stated, isSuccessor) {
		return false
	}
	entry := s.Entry[0]
	switch {
	case entry.IsMap() && entry.Get("name").Peek() == s.Name:
		e.edits = append(e.edits, func() { entry.Get("name").SetText(name) })
	case entry.Key() == s.Name:
		e.edits = append(e.edits, func() { entry.Parent().Put(entry.Peek(), name) }, entry.Prune)
	case !entry.IsMap() && strings.HasPrefix(entry.Peek(), "--"+s.Name):
		e.edits = append(e.edits, func() { entry.SetText(strings.Replace(entry.Peek(), s.Name, name, 1)) })
	default:
		return false
	}
	e.Record(defaults.Note, entry, s.Name, fmt.Sprintf("renamed etcd's flag %s to %s", s.Name, name), "")
	return true
}
