package main

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

var allGatesOn = map[string]bool{"AllAlpha": true, "AllBeta": true}

// pluginNames are those of the source. The program may lack some.
func (p *prober) pluginNames() []string {
	return slices.Compact(slices.Sorted(maps.Values(p.constants([]string{"kubernetes/pkg/scheduler/framework/plugins/names"}))))
}

// enabling asks for plugins at one extension point.
func enabling(point string, gates map[string]bool) func(names []string) question {
	return func(names []string) question {
		var enabled []object
		for _, name := range names {
			enabled = append(enabled, object{"name": name})
		}
		return question{component: programs.Scheduler, gates: gates, args: []string{"--v=2"}, fields: object{"profiles[].plugins." + point + ".enabled": enabled}}
	}
}

func namesPlugin(reason, name string) bool {
	return regexp.MustCompile(`"` + name + `\\?"`).MatchString(reason)
}

var listedPlugins = regexp.MustCompile(`(?m)starts to work with those plugins" Plugins=(.*)$`)

// schedulerPlugins gives each plugin its extension points, and says whether it is on by default.
// From 1.30 the scheduler logs where it put each plugin. A point that the log leaves out is asked about on its own.
func (p *prober) schedulerPlugins() []fact {
	names, verdict := p.sift(p.pluginNames(), enabling("multiPoint", allGatesOn), namesPlugin)
	var logged map[string]struct{ Enabled []struct{ Name string } }
	if match := listedPlugins.FindStringSubmatch(verdict.Log); match != nil {
		p.fail(json.Unmarshal([]byte(match[1]), &logged))
	}
	points := map[string][]string{}
	for _, point := range p.extensionPoints() {
		var members []string
		for _, plugin := range logged[strings.ToUpper(point[:1])+point[1:]].Enabled {
			members = append(members, plugin.Name)
		}
		if members == nil {
			members = p.pluginsAt(point, names)
		}
		for _, name := range members {
			points[name] = append(points[name], point)
		}
	}
	stock := string(p.ask(question{component: programs.Scheduler, fields: object{}}).Written)
	var facts []fact
	for _, name := range names {
		facts = append(facts, fact{programs.Scheduler, catalog.SchedulerPluginKind, name,
			details(pair("points", strings.Join(points[name], ",")), mark("on", strings.Contains(stock, "- name: "+name+"\n")))})
	}
	return facts
}

func (p *prober) extensionPoints() []string {
	var points []string
	for _, path := range slices.Sorted(maps.Keys(p.configs[programs.Scheduler].fields)) {
		if point, found := strings.CutPrefix(path, "profiles[].plugins."); found && !strings.Contains(point, ".") && point != "multiPoint" {
			points = append(points, point)
		}
	}
	return points
}

// pluginsAt asks about the plugins whose package has a method of the point's name.
func (p *prober) pluginsAt(point string, names []string) []string {
	method := map[string]string{"queueSort": "Less", "placementGenerate": "GeneratePlacements", "placementScore": "ScorePlacement"}[point]
	if method == "" {
		method = strings.ToUpper(point[:1]) + point[1:]
	}
	var members []string
	for _, name := range names {
		if strings.Contains(p.pluginSource(name), ") "+method+"(") && p.ask(enabling(point, allGatesOn)([]string{name})).Accepted {
			members = append(members, name)
		}
	}
	return members
}

// pluginSource is the text of the package that holds a plugin.
func (p *prober) pluginSource(name string) string {
	const folder = "kubernetes/pkg/scheduler/framework/plugins/"
	var constant string
	for key, value := range p.constants([]string{folder + "names"}) {
		if value == name {
			constant = key
		}
	}
	var text string
	for _, pkg := range p.folders(folder) {
		if own := p.text(folder + pkg); regexp.MustCompile(`= names\.` + constant + `\b`).MatchString(own) {
			text += own
		}
	}
	return text
}

// addPluginArguments adds the fields of each plugin's arguments to the scheduler's file, once the scheduler has read them strictly.
func (p *prober) addPluginArguments() {
	var configs []object
	for _, name := range p.pluginNames() {
		spec, sc := p.declaration("kube-scheduler/config/v1", name+"Args")
		if spec == nil {
			continue
		}
		at, fields, args := "profiles[].pluginConfig["+name+"].args", map[string]*field{}, object{}
		fields[at] = &field{}
		p.describeType(fields, at, fields[at], sc, ast.NewIdent(spec.Name.Name))
		for _, path := range slices.Backward(slices.Sorted(maps.Keys(fields))) {
			if member, found := strings.CutPrefix(path, at+"."); found {
				setPath(args, member, nil)
			}
		}
		maps.Copy(p.configs[programs.Scheduler].fields, fields)
		configs = append(configs, object{"name": name, "args": args})
	}
	verdict := p.ask(question{component: programs.Scheduler, gates: allGatesOn, fields: object{"profiles[].pluginConfig": configs}})
	if strings.Contains(verdict.Log, "decoding") {
		p.fail(fmt.Errorf("the scheduler does not know the arguments in its source: %s", verdict.Reason))
	}
}
