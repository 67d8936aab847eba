package main

import (
	"context"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/programs"
)

// subject is what a fact is about.
type subject struct {
	component string
	kind      catalog.Kind
	name      string
}

// neighbour is the nearest minor, in one direction, whose programs were run.
type neighbour struct {
	*mentions
	facts map[subject]fact
}

func nearest(ctx context.Context, minor, step int, all tables) neighbour {
	for !hasPrograms(minor) {
		minor += step
	}
	patch, _ := catalog.Basis(minor)
	n := neighbour{newMentions(newSource(ctx, programs.Release{Minor: minor, Patch: patch})), map[subject]fact{}}
	for _, f := range all.of(minor) {
		n.facts[subject{f.table, f.kind, f.name}] = f
	}
	return n
}

// infer describes the flags, controllers and plugins of a minor without programs.
// A name that both neighbours have, it has too. Where they differ, its source decides, but only if
// the same search gives the right answer for both neighbours. What remains is marked unsure.
func infer(ctx context.Context, src *source, configs map[string]*config, all tables) ([]fact, error) {
	own, before, after := newMentions(src), nearest(ctx, src.Minor, -1, all), nearest(ctx, src.Minor, +1, all)
	var facts []fact
	for _, sides := range [][2]neighbour{{before, after}, {after, before}} {
		having, other := sides[0], sides[1]
		for about, f := range having.facts {
			twin, shared := other.facts[about]
			switch {
			case about.kind == catalog.FieldKind:
				inferDefault(configs[about.component], f, twin)
				continue
			case declaringPackages[about.kind] == nil:
				continue
			case shared:
				f.details = agreed(f, twin)
			case !having.has(about) || other.has(about):
				f.details = details(f.details, "unsure")
			case !own.has(about):
				continue
			}
			facts = append(facts, remap(f, configs[about.component]))
		}
	}
	src.fail(before.err)
	src.fail(after.err)
	return facts, src.err
}

// inferDefault stands in for asking the scheduler.
func inferDefault(c *config, f, twin fact) {
	value, _ := f.detail("default")
	if other, _ := twin.detail("default"); f.table == programs.Scheduler && c.fields[f.name] != nil && value == other {
		c.fields[f.name].defaultValue = value
	}
}

// agreed keeps the details that both have. A flag whose types differ is read as text.
func agreed(f, twin fact) string {
	theirs := strings.Split(twin.details, "\t")
	return details(slices.DeleteFunc(strings.Split(f.details, "\t"), func(d string) bool { return !slices.Contains(theirs, d) })...)
}

// remap ties a flag to a field of this minor's own file.
func remap(f fact, c *config) fact {
	if f.kind != catalog.FlagKind {
		return f
	}
	var own flag
	own.typeName, _ = f.detail("type")
	own.defaultValue, _ = f.detail("default")
	own.section, _ = f.detail("section")
	_, own.deprecated = f.detail("deprecated")
	_, own.hidden = f.detail("hidden")
	_, unsure := f.detail("unsure")
	if own.typeName == "" {
		own.typeName = "string"
	}
	f = own.fact(f.table, f.name, c.fieldOf(f.table, f.name, own.typeName))
	f.details = details(f.details, mark("unsure", unsure))
	return f
}

// declaringPackages are where each kind of name is spelt out, besides the component's own command.
var declaringPackages = map[catalog.Kind][]string{
	catalog.FlagKind:       {"component-base/logs", "component-base/metrics/options.go", "component-base/config/options"},
	catalog.PluginKind:     {"kubernetes/plugin/pkg/admission", "apiserver/pkg/admission/plugin"},
	catalog.ControllerKind: {"cloud-provider/names"},
}

var optionPackages = map[string][]string{
	programs.APIServer:         {"apiserver/pkg/server/options", "kubernetes/pkg/kubeapiserver", "kubernetes/pkg/controlplane/apiserver"},
	programs.ControllerManager: {"apiserver/pkg/server/options", "controller-manager/options", "cloud-provider/options"},
	programs.Scheduler:         {"apiserver/pkg/server/options"},
}

// mentions searches a release's source for names in quotes.
type mentions struct {
	*source
	texts map[subject]string
}

func newMentions(src *source) *mentions { return &mentions{src, map[subject]string{}} }

func (m *mentions) has(about subject) bool {
	group := subject{component: about.component, kind: about.kind}
	if _, read := m.texts[group]; !read {
		packages := append([]string{"kubernetes/cmd/" + about.component}, declaringPackages[about.kind]...)
		if about.kind == catalog.FlagKind {
			packages = append(packages, optionPackages[about.component]...)
		}
		m.texts[group] = m.text(packages...)
	}
	return strings.Contains(m.texts[group], `"`+about.name+`"`)
}
