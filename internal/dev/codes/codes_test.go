package codes

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// spelledOut finds a code in text where it cannot be a flag or a plain word: as kubewiz prints it,
// as JSON holds it, or after a severity or a line number, as the tests' tables give it.
var spelledOut = regexp.MustCompile(`\[([a-z-]+)\\?\]|"code": "([a-z-]+)"|^(?:error|warning|note|\d+) ([a-z-]+)(?: |$)`)

// survey holds what a module declares, and what its tests mention.
type survey struct {
	// constants maps each code to the name of its constant.
	constants map[string]string
	// mentioned holds the codes that tests spell out, and the names that they use.
	mentioned map[string]bool
}

func surveyOf(t *testing.T, module fs.FS) *survey {
	t.Helper()
	s := &survey{constants: map[string]string{}, mentioned: map[string]bool{}}
	testkit.Must(t, fs.WalkDir(module, ".", func(path string, entry fs.DirEntry, err error) error {
		// The tools' tests do not count: some need real programs, and the rest use codes for other ends.
		if path == "internal/dev" || path == ".git" && entry.IsDir() {
			return fs.SkipDir
		}
		isData := strings.Contains(path, "testdata/")
		if err != nil || entry.IsDir() || !isData && !strings.HasSuffix(path, ".go") {
			return err
		}
		content, err := fs.ReadFile(module, path)
		if err != nil {
			return err
		}
		if isData {
			s.readText(string(content))
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, content, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		if strings.HasSuffix(path, "_test.go") {
			ast.Inspect(file, s.readTest)
		} else {
			ast.Inspect(file, s.readConstant)
		}
		return nil
	}))
	return s
}

func isCode(expression ast.Expr) bool {
	return expression != nil && strings.HasSuffix("."+types.ExprString(expression), ".Code")
}

func textOf(node ast.Node) string {
	literal, ok := node.(*ast.BasicLit)
	if !ok {
		return ""
	}
	text, _ := strconv.Unquote(literal.Value) // A number has no text.
	return text
}

func (s *survey) readConstant(node ast.Node) bool {
	if spec, ok := node.(*ast.ValueSpec); ok && isCode(spec.Type) {
		for i, value := range spec.Values {
			if code := textOf(value); code != "" {
				s.constants[code] = spec.Names[i].Name
			}
		}
	}
	return true
}

func (s *survey) readTest(node ast.Node) bool {
	switch node := node.(type) {
	case *ast.Ident:
		s.mentioned["name "+node.Name] = true
	case *ast.BasicLit:
		s.readText(textOf(node))
	case *ast.BinaryExpr:
		if isCode(node.X) {
			s.mentioned[textOf(node.Y)] = true
		}
	}
	return true
}

// readText passes over a script's comments, and the lines that say what must not be printed.
func (s *survey) readText(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		if strings.HasPrefix(line, "!") || strings.HasPrefix(line, "#") {
			continue
		}
		for _, match := range spelledOut.FindAllStringSubmatch(line, -1) {
			s.mentioned[strings.Join(match[1:], "")] = true
		}
	}
}

func (s *survey) missing() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.constants)), func(code string) bool {
		return s.mentioned[code] || s.mentioned["name "+s.constants[code]]
	})
}

func TestSomeTestExpectsEachCode(t *testing.T) {
	module := os.DirFS(testkit.Root(t))
	s := surveyOf(t, module)
	if len(s.constants) == 0 {
		t.Fatal("no constant of the type Code was found")
	}
	for _, code := range s.missing() {
		t.Errorf("no test expects %s: write one that names %s, or [%[1]s] in what is printed", code, s.constants[code])
	}
}

func TestOnlyAnExpectationCounts(t *testing.T) {
	module := fstest.MapFS{
		"a.go": {Data: []byte(`package a
			const (codeA Code = "named"; codeB model.Code = "in-table"; codeC Code = "printed"; codeD Code = "compared")
			const (codeE Code = "denied"; codeF Code = "cluster-dns"; codeG Code = "in-comment")`)},
		"a_test.go": {Data: []byte(`package a
			var _ = []any{codeA, "warning in-table cidrs.pods", d.Code == "compared", "cluster-dns"} // codeG [in-comment]`)},
		"testdata/a.txtar": {Data: []byte("stdout '\\[printed\\]'\n! stdout '\\[denied\\]'\n")},
	}
	if got, want := surveyOf(t, module).missing(), []string{"cluster-dns", "denied", "in-comment"}; !slices.Equal(got, want) {
		t.Errorf("missing %q, want %q", got, want)
	}
}
