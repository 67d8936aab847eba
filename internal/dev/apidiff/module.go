package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// module holds a module's public packages and those of its own that they import, each after its imports.
type module struct {
	files    *token.FileSet
	packages []source
	// others imports the packages of other modules.
	others types.Importer
}

type source struct {
	path  string
	files []*ast.File
}

// listed is a package as go list describes it.
type listed struct {
	ImportPath, Name, Dir, Export string
	GoFiles                       []string
	Module                        struct{ Main bool }
}

func tool(dir, name string, args ...string) ([]byte, error) {
	cmd := exec.Command(name, args...)
	cmd.Dir, cmd.Stderr = dir, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", name, args[0], err)
	}
	return out, nil
}

func goList(dir string, args ...string) ([]listed, error) {
	out, err := tool(dir, "go", append([]string{"list", "-json=ImportPath,Name,Dir,Export,GoFiles,Module"}, args...)...)
	var all []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); err == nil && decoder.More(); {
		all = append(all, listed{})
		err = decoder.Decode(&all[len(all)-1])
	}
	return all, err
}

func readModule(dir string) (*module, error) {
	all, err := goList(dir, "./...")
	if err != nil {
		return nil, err
	}
	args := []string{"-deps"}
	for _, p := range all {
		if p.Name != "main" && !slices.Contains(strings.Split(p.ImportPath, "/"), "internal") {
			args = append(args, p.ImportPath)
		}
	}
	if all, err = goList(dir, args...); err != nil {
		return nil, err
	}
	m := &module{files: token.NewFileSet()}
	others := []string{"unsafe"} // Given no package, go list would take the folder's.
	for _, p := range all {
		if !p.Module.Main {
			others = append(others, p.ImportPath)
		} else if err := m.parse(p); err != nil {
			return nil, err
		}
	}
	compiled, err := goList(dir, append([]string{"-export"}, others...)...)
	exports := map[string]string{}
	for _, p := range compiled {
		exports[p.ImportPath] = p.Export
	}
	m.others = importer.ForCompiler(m.files, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })
	return m, err
}

func (m *module) parse(p listed) error {
	s := source{path: p.ImportPath}
	for _, name := range p.GoFiles {
		file, err := parser.ParseFile(m.files, filepath.Join(p.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		s.files = append(s.files, file)
	}
	m.packages = append(m.packages, s)
	return nil
}

// check gives the packages' types by import path. A package in renamed takes that path as its own.
func (m *module) check(renamed map[string]string) (map[string]*types.Package, error) {
	checked := map[string]*types.Package{}
	config := types.Config{IgnoreFuncBodies: true, Importer: ownFirst{checked, m.others}}
	for _, s := range m.packages {
		p, err := config.Check(cmp.Or(renamed[s.path], s.path), m.files, s.files, nil)
		if err != nil {
			return nil, err
		}
		checked[s.path] = p
	}
	return checked, nil
}

// ownFirst imports the module's own packages from those that are checked already.
type ownFirst struct {
	own    map[string]*types.Package
	others types.Importer
}

func (i ownFirst) Import(path string) (*types.Package, error) {
	if p := i.own[path]; p != nil {
		return p, nil
	}
	return i.others.Import(path)
}
