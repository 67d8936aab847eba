package main

import (
	"os"
	"strings"
	"testing"
	"testing/fstest"
)

const (
	plan = "type Plan struct{ Name string; Kind Kind }\nfunc (Plan) Valid() bool { return true }\ntype Kind string\nconst Plain Kind = `plain`\n"
	view = "package view\nimport `m/core`\nfunc Show(*core.Plan) {}\n"
	rest = "func Resolve() Plan { return Plan{} }\ntype Local struct{ Size int }\n"
)

func writeModule(t *testing.T, files map[string]string) string {
	t.Helper()
	tree := fstest.MapFS{"go.mod": {Data: []byte("module m\ngo 1.26\n")}}
	for name, text := range files {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	dir := t.TempDir()
	if err := os.CopyFS(dir, tree); err != nil {
		t.Fatal(err)
	}
	return dir
}

func TestAMovedTypeIsStillCompared(t *testing.T) {
	old := writeModule(t, map[string]string{
		"core/a.go": "package core\n" + plan + rest, "view/a.go": view, "internal/a.go": "package internal\nfunc Gone() {}\n",
	})
	for _, c := range []struct{ name, from, to, want string }{
		{name: "a move alone"},
		{"a new field", "Name string;", "Name, More string;", ""},
		{"a lost field", "Name string;", "", "Plan.Name: removed"},
		{"a field of another type", "Name string;", "Name int;", "Plan.Name: changed"},
		{"a lost method", "Valid()", "valid()", "Plan.Valid: removed"},
		{"another value", "`plain`", "`flat`", "Plain: value changed"},
		{"a lost alias", "type Kind = model.Kind", "", "Kind: removed"},
		{"a copy in place of an alias", "Plan = model.Plan", "Plan model.Plan", "Plan: means something else"},
		{"a type that stayed", "Size int", "", "Local.Size: removed"},
		{"a function of another package", "*core.Plan", "core.Plan", "Show: changed"},
	} {
		t.Run(c.name, func(t *testing.T) {
			edit := strings.NewReplacer(c.from, c.to).Replace
			found, err := incompatibilities(old, writeModule(t, map[string]string{
				"core/model/a.go": edit("package model\n" + plan),
				"core/a.go":       edit("package core\nimport `m/core/model`\ntype Plan = model.Plan\ntype Kind = model.Kind\nconst Plain = model.Plain\n" + rest),
				"view/a.go":       edit(view),
			}))
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join(found, "\n"); !strings.Contains(got, c.want) || c.want == "" && got != "" {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}
