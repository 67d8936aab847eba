package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"maps"
	"path"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// config describes a component's config file in its preferred API version.
type config struct {
	kind        string
	apiVersions []string
	fields      map[string]*field
}

type field struct {
	shape        catalog.FieldType
	width        string
	pointer      bool
	defaultValue string
}

func (c *config) facts(component string) []fact {
	facts := []fact{{component, "api", strings.Join(c.apiVersions, ","), ""}}
	for name, f := range c.fields {
		// Only a pointer can tell a zero from nothing, and kubeadm drops empty lists and maps.
		zeroIsUnset := !f.pointer && !slices.Contains([]string{"", "0", "0s", "false"}, f.defaultValue)
		facts = append(facts, fact{component, catalog.FieldKind, name, details(
			pair("type", string(f.shape)), pair("width", f.width), pair("default", f.defaultValue), mark("zero-is-unset", zeroIsUnset))})
	}
	return facts
}

// preference has v1beta2 first among the betas, since it spans more minors than v1beta3.
var preference = []string{"v1", "v1beta2", "v1beta3", "v1beta1", "v1alpha2", "v1alpha1"}

func (s *source) configs() map[string]*config {
	configs := map[string]*config{
		programs.Kubelet:   s.config("kubelet", "kubelet", "KubeletConfiguration"),
		programs.Proxy:     s.config("kube-proxy", "proxy", "KubeProxyConfiguration"),
		programs.Scheduler: s.config("kube-scheduler", "scheduler", "KubeSchedulerConfiguration"),
	}
	if s.err == nil {
		configs[programs.Kubelet].fields["evictionHard"].defaultValue = s.evictionDefaults()
		shareSyncPeriods(configs[programs.Proxy].fields)
	}
	return configs
}

// shareSyncPeriods restores the periods of kube-proxy's other modes, which are those of iptables.
// From 1.31 a file that is written back keeps only those of the mode in use.
func shareSyncPeriods(fields map[string]*field) {
	for _, name := range []string{"ipvs.syncPeriod", "nftables.syncPeriod", "nftables.minSyncPeriod"} {
		if _, period, _ := strings.Cut(name, "."); fields[name] != nil {
			fields[name].defaultValue = fields["iptables."+period].defaultValue
		}
	}
}

func (s *source) config(module, folder, kind string) *config {
	c := &config{kind: kind, fields: map[string]*field{}}
	scheme := "kubernetes/pkg/" + folder + "/apis/config/scheme/"
	registered := s.text(scheme + "scheme.go")
	for _, version := range preference {
		pkg := module + "/config/" + version
		spec, _ := s.declaration(pkg, kind)
		if spec == nil || !strings.Contains(registered, "/config/"+version+`"`) {
			continue
		}
		if c.apiVersions == nil {
			s.describeType(c.fields, "", &field{}, scope{pkg: pkg}, ast.NewIdent(kind))
			// Upstream pins what an empty file comes to. The scheduler has no such file, and is asked instead.
			pinning := cmp.Or(s.pinning, s)
			s.fail(c.takeDefaults([]byte(pinning.text(scheme + "testdata/" + kind + "/after/" + version + ".yaml"))))
			s.fail(pinning.err)
		}
		c.apiVersions = append(c.apiVersions, strings.ReplaceAll(module, "-", "")+".config.k8s.io/"+version)
	}
	if c.apiVersions == nil {
		s.fail(fmt.Errorf("no %s in a known API version", kind))
	}
	return c
}

// scope is where a type expression stands.
type scope struct {
	pkg  string
	file *ast.File
}

func (s *source) declaration(pkg, name string) (*ast.TypeSpec, scope) {
	for _, file := range s.files(pkg) {
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok && spec.Name.Name == name {
				return spec, scope{pkg, file}
			}
		}
	}
	return nil, scope{}
}

func (sc scope) imported(name string) string {
	for _, spec := range sc.file.Imports {
		pkg := literal(spec.Path)
		if spec.Name == nil && path.Base(pkg) == name || spec.Name != nil && spec.Name.Name == name {
			return strings.TrimPrefix(pkg, "k8s.io/")
		}
	}
	return ""
}

// leaves are the types whose form in a file is known by name.
var leaves = map[string]field{
	"bool": {shape: catalog.Bool}, "string": {shape: catalog.String},
	"int": {shape: catalog.Int, width: "int64"}, "int32": {shape: catalog.Int, width: "int32"}, "int64": {shape: catalog.Int, width: "int64"},
	"uint32": {shape: catalog.Int, width: "uint32"}, "uint64": {shape: catalog.Int, width: "uint64"},
	"float32": {shape: catalog.Float}, "float64": {shape: catalog.Float},
	"Duration": {shape: catalog.Duration}, "TimeOrMetaDuration": {shape: catalog.Duration},
	"Quantity": {shape: catalog.Quantity}, "QuantityValue": {shape: catalog.Quantity},
	"Taint": {shape: catalog.Struct},
}

// describeType gives f the shape of a type, and adds the type's members to fields under the given path.
func (s *source) describeType(fields map[string]*field, at string, f *field, sc scope, expr ast.Expr) {
	f.shape = catalog.Free
	switch expr := expr.(type) {
	case *ast.StarExpr:
		f.pointer = true
		s.describeType(fields, at, f, sc, expr.X)
	case *ast.Ident:
		s.describeNamed(fields, at, f, sc.pkg, expr.Name)
	case *ast.SelectorExpr:
		s.describeNamed(fields, at, f, sc.imported(identifier(expr.X)), expr.Sel.Name)
	case *ast.ArrayType:
		var item field
		s.describeType(fields, at+"[]", &item, sc, expr.Elt)
		f.shape = shapeOf(item, map[catalog.FieldType]catalog.FieldType{catalog.String: catalog.Strings, catalog.Struct: catalog.Objects})
	case *ast.MapType:
		var item field
		s.describeType(map[string]*field{}, at, &item, sc, expr.Value)
		f.shape = shapeOf(item, map[catalog.FieldType]catalog.FieldType{catalog.String: catalog.StringMap, catalog.Bool: catalog.BoolMap})
	case *ast.StructType:
		f.shape = catalog.Struct
		for _, member := range expr.Fields.List {
			s.describeMember(fields, at, sc, member)
		}
	}
}

func shapeOf(item field, collections map[catalog.FieldType]catalog.FieldType) catalog.FieldType {
	if shape, known := collections[item.shape]; known {
		return shape
	}
	return catalog.Free
}

func (s *source) describeNamed(fields map[string]*field, at string, f *field, pkg, name string) {
	if pkg == "time" {
		name = "int64" // nanoseconds
	}
	if leaf, known := leaves[name]; known {
		f.shape, f.width = leaf.shape, leaf.width
		return
	}
	// Types of apimachinery, such as the arguments of an unknown plugin, are left free.
	if strings.HasPrefix(pkg, "kube") || strings.HasPrefix(pkg, "component-base/") || pkg == "api/core/v1" && s.Minor >= catalog.OldestInDepth {
		if spec, sc := s.declaration(pkg, name); spec != nil {
			s.describeType(fields, at, f, sc, spec.Type)
		}
	}
}

func (s *source) describeMember(fields map[string]*field, at string, sc scope, member *ast.Field) {
	var name string
	if member.Tag != nil {
		name, _, _ = strings.Cut(reflect.StructTag(literal(member.Tag)).Get("json"), ",")
	}
	if name == "" && len(member.Names) > 0 {
		name = member.Names[0].Name
	}
	f := &field{}
	switch name {
	case "-":
		return
	case "": // embedded
	default:
		at = strings.TrimPrefix(at+"."+name, ".")
		fields[at] = f
	}
	s.describeType(fields, at, f, sc, member.Type)
}

// takeDefaults reads a config file in which every default is filled in.
func (c *config) takeDefaults(document []byte) error {
	var tree map[string]any
	if err := yaml.Unmarshal(document, &tree); err != nil {
		return err
	}
	for name, f := range c.fields {
		var value any = tree
		for key := range strings.SplitSeq(name, ".") {
			parent, _ := value.(map[string]any)
			value = parent[key]
		}
		switch value := value.(type) {
		case nil, map[string]any:
		case []any:
			if f.shape == catalog.Strings {
				f.defaultValue = strings.ReplaceAll(strings.Trim(fmt.Sprint(value), "[]"), " ", ",")
			}
		case float64:
			f.defaultValue = strconv.FormatFloat(value, 'f', -1, 64)
		default:
			f.defaultValue = fmt.Sprint(value)
		}
	}
	return nil
}

var evictionThreshold = regexp.MustCompile(`"(\w+\.\w+)": +"(\w+%?)"`)

// evictionDefaults reads the one default that the kubelet fills in after it has decoded its file.
func (s *source) evictionDefaults() string {
	thresholds := map[string]bool{}
	text := s.text("kubernetes/pkg/kubelet/eviction/defaults_linux.go", "kubernetes/pkg/kubelet/apis/config/v1beta1/defaults_linux.go")
	for _, match := range evictionThreshold.FindAllStringSubmatch(text, -1) {
		thresholds[match[1]+"<"+match[2]] = true
	}
	if len(thresholds) == 0 {
		s.fail(fmt.Errorf("the default eviction thresholds have moved"))
	}
	return strings.Join(slices.Sorted(maps.Keys(thresholds)), ",")
}
