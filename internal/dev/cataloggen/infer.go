package main

import (
	"context"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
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
			case about.kind == catalog.ControllerKind && before.namesControllers() != after.namesControllers():
				facts = append(facts, renamedController(f, own, having, before)...)
				continue
			case about.kind == catalog.FlagKind && src.Minor > 25 && settledFlags[about.name] != 0:
				if isBefore := having.Minor < src.Minor; isBefore != (src.Minor < settledFlags[about.name]) {
					continue
				}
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

// settledFlags came or went between 1.25 and 1.29 in ways that no search for their names can tell.
// Each has the minor in which it did, read from the code that registers it.
var settledFlags = map[string]int{
	"add-dir-header": 26, "alsologtostderr": 26, "log-backtrace-at": 26, "log-dir": 26, "log-file": 26, "log-file-max-size": 26,
	"logtostderr": 26, "one-output": 26, "skip-headers": 26, "skip-log-headers": 26, "stderrthreshold": 26,
	"container-runtime": 27, "log-json-info-buffer-size": 28, "log-json-split-stream": 28, "logging-format": 28,
}

// namesControllers reports whether a release has the long names, with the short ones as their aliases.
func (s *source) namesControllers() bool {
	return s.locate("kubernetes/cmd/kube-controller-manager/names") != ""
}

// renamedController takes a controller from the neighbour that names them as this minor does.
// Before the renaming, one that only the later neighbour has goes by its alias, if it has one.
func renamedController(f fact, own *mentions, having, before neighbour) []fact {
	if own.namesControllers() != having.namesControllers() {
		if own.namesControllers() {
			return nil
		}
		_, off := f.detail("off")
		if alias, renamed := f.detail("aliases"); renamed {
			f.name, f.details = alias, mark("off", off)
		}
		if _, known := before.facts[subject{f.table, f.kind, f.name}]; known {
			return nil
		}
	}
	if !own.has(subject{f.table, f.kind, f.name}) {
		return nil
	}
	return []fact{f}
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
