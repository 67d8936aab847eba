package main

import (
	"go/ast"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// groupVersions lists what runtime-config takes: those versions in the source that the API server does not refuse.
func (p *prober) groupVersions() []fact {
	// The API server's two delegates keep their types elsewhere.
	names := []string{"apiextensions.k8s.io/v1", "apiextensions.k8s.io/v1beta1", "apiregistration.k8s.io/v1", "apiregistration.k8s.io/v1beta1"}
	folders, err := filepath.Glob(filepath.Join(p.locate("api"), "*", "v[0-9]*"))
	p.fail(err)
	for _, folder := range folders {
		version := filepath.Base(folder)
		each(p.source, []string{"api/" + filepath.Base(filepath.Dir(folder)) + "/" + version}, func(spec *ast.ValueSpec) {
			if spec.Names[0].Name == "GroupName" && literal(spec.Values[0]) != "" {
				names = append(names, literal(spec.Values[0])+"/"+version)
			}
		})
	}
	taken, _ := p.sift(names, func(names []string) question {
		return question{component: programs.APIServer, args: []string{"--runtime-config=" + strings.Join(names, "=true,") + "=true"}}
	}, namesGroupVersion)
	var facts []fact
	for _, name := range taken {
		facts = append(facts, fact{programs.APIServer, catalog.APIKind, name, ""})
	}
	return facts
}

var groupOrVersion = regexp.MustCompile(`[\w./-]+`)

// namesGroupVersion reports whether a refusal names the version, or its whole group.
func namesGroupVersion(reason, name string) bool {
	_, reason, _ = strings.Cut(reason, " group")
	words := groupOrVersion.FindAllString(reason, -1)
	group, _, _ := strings.Cut(name, "/")
	return slices.Contains(words, name) || slices.Contains(words, group)
}
