package testkit

import (
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// Trees reads each document of a YAML text.
func Trees(t testing.TB, text []byte) []defaults.Tree {
	t.Helper()
	documents, err := yamlfile.Parse("text", text)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	var trees []defaults.Tree
	for _, document := range documents {
		trees = append(trees, yamlfile.Tree(document))
	}
	return trees
}

// Get reads a field by its dotted path, and gives nil where there is none.
func Get(value any, path string) any {
	for key := range strings.SplitSeq(path, ".") {
		tree, _ := value.(defaults.Tree)
		value = tree[key]
	}
	return value
}

// Put sets a field by its dotted path.
func Put(tree defaults.Tree, path string, value any) {
	nested.Set(tree, value, strings.Split(path, ".")...)
}
