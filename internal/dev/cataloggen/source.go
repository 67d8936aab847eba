package main

import (
	"cmp"
	"context"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// source reads a release's Go modules, without compiling them.
// Paths leave out k8s.io/ and begin with the module, as in kubernetes/pkg/features.
type source struct {
	programs.Release
	// err is the first failure. After it, everything reads as empty.
	err error

	// pinning is a later release whose record of config defaults stands in, where this one has none.
	pinning *source

	download func(module string) (string, error)
	modules  map[string]string
	packages map[string][]*ast.File
}

func newSource(ctx context.Context, release programs.Release) *source {
	var pinning *source
	if release.Minor < firstPinning.Minor {
		pinning = newSource(ctx, firstPinning)
	}
	return &source{
		pinning: pinning,
		Release: release,
		download: func(module string) (string, error) {
			return cmp.Or(standIns[release.Minor][module], release).Source(ctx, "k8s.io/"+module)
		},
		modules:  map[string]string{},
		packages: map[string][]*ast.File{},
	}
}

// firstPinning is the oldest release that records what an empty config file comes to.
var firstPinning = programs.Release{Minor: 19, Patch: 16}

// standIns are the nearest releases of modules that cannot be downloaded at the described one.
var standIns = map[int]map[string]programs.Release{
	26: {"kube-proxy": {Minor: 27, Patch: 16}, "controller-manager": {Minor: 25, Patch: 3}},
}

// firstMinor is for modules that did not always exist, or that only later held anything of interest.
var firstMinor = map[string]int{"controller-manager": 20, "client-go": 30}

func (s *source) fail(err error) { s.err = cmp.Or(s.err, err) }

// locate returns a path on disk, or nothing if the release has no such file or folder.
func (s *source) locate(path string) string {
	module, rest, _ := strings.Cut(path, "/")
	if s.err != nil || s.Minor < firstMinor[module] {
		return ""
	}
	if s.modules[module] == "" {
		if s.modules[module], s.err = s.download(module); s.err != nil {
			return ""
		}
	}
	found := filepath.Join(s.modules[module], rest)
	if _, err := os.Stat(found); err != nil {
		return ""
	}
	return found
}

// folders lists the folders in one.
func (s *source) folders(path string) []string {
	entries, err := os.ReadDir(s.locate(path))
	s.fail(err)
	var names []string
	for _, entry := range entries {
		if entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// text joins the named files, and the Go files in and below the named folders, less tests.
func (s *source) text(paths ...string) string {
	var all strings.Builder
	for _, path := range paths {
		root := s.locate(path)
		if root == "" {
			continue
		}
		s.fail(filepath.WalkDir(root, func(file string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || file != root && !isCode(file) {
				return err
			}
			data, err := os.ReadFile(file)
			all.Write(data)
			return err
		}))
	}
	return all.String()
}

func isCode(file string) bool {
	return strings.HasSuffix(file, ".go") && !strings.HasSuffix(file, "_test.go") && !strings.HasPrefix(filepath.Base(file), "zz_")
}

// files parses one package.
func (s *source) files(pkg string) []*ast.File {
	if files, done := s.packages[pkg]; done {
		return files
	}
	dir := s.locate(pkg)
	if dir == "" {
		return nil
	}
	entries, err := os.ReadDir(dir)
	s.fail(err)
	for _, entry := range entries {
		if !isCode(entry.Name()) {
			continue
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, entry.Name()), nil, parser.SkipObjectResolution)
		if s.fail(err); err == nil {
			s.packages[pkg] = append(s.packages[pkg], file)
		}
	}
	return s.packages[pkg]
}

// each visits every node of one type in some packages.
func each[Node ast.Node](s *source, packages []string, visit func(Node)) {
	for _, pkg := range packages {
		for _, file := range s.files(pkg) {
			for node := range ast.Preorder(file) {
				if node, ok := node.(Node); ok {
					visit(node)
				}
			}
		}
	}
}

// constants gives the value of each name that is declared as a string.
func (s *source) constants(packages []string) map[string]string {
	values := map[string]string{}
	each(s, packages, func(spec *ast.ValueSpec) {
		if len(spec.Values) == 1 && literal(spec.Values[0]) != "" {
			values[spec.Names[0].Name] = literal(spec.Values[0])
		}
	})
	return values
}

// literal gives the text of "x", or of f("x").
func literal(expr ast.Expr) string {
	if call, ok := expr.(*ast.CallExpr); ok && len(call.Args) == 1 {
		expr = call.Args[0]
	}
	if lit, ok := expr.(*ast.BasicLit); ok && lit.Kind == token.STRING {
		text, _ := strconv.Unquote(lit.Value) // the parser has accepted it
		return text
	}
	return ""
}

// identifier gives the x of x, of pkg.x and of f(x).
func identifier(expr ast.Expr) string {
	switch expr := expr.(type) {
	case *ast.Ident:
		return expr.Name
	case *ast.SelectorExpr:
		return expr.Sel.Name
	case *ast.CallExpr:
		if len(expr.Args) == 1 {
			return identifier(expr.Args[0])
		}
	}
	return ""
}

// elements gives those of a composite literal.
func elements(expr ast.Expr) []ast.Expr {
	if lit, ok := expr.(*ast.CompositeLit); ok {
		return lit.Elts
	}
	return nil
}

// members gives the elements of a struct literal by their keys.
func members(expr ast.Expr) map[string]ast.Expr {
	byKey := map[string]ast.Expr{}
	for _, element := range elements(expr) {
		if member, ok := element.(*ast.KeyValueExpr); ok {
			byKey[identifier(member.Key)] = member.Value
		}
	}
	return byKey
}
