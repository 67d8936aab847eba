package main

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// object is a part of a config file.
type object = map[string]any

// prober puts questions to a release's programs. A failure goes to the source's err, and reads as a refusal.
type prober struct {
	*source
	gates   map[string]*gate
	configs map[string]*config
	// flags are by component and name.
	flags map[string]map[string]*flag

	try      func(programs.Trial) (programs.Verdict, error)
	verdicts map[string]programs.Verdict
}

// question is one run of a component.
type question struct {
	component string
	gates     map[string]bool
	args      []string
	// fields are by their dotted paths.
	fields object
}

// probe finds what lies below the names: APIs, scheduler plugins, what needs which gate, and emulated versions.
func probe(ctx context.Context, src *source, gates map[string]*gate, configs map[string]*config, flags map[string]map[string]*flag) []fact {
	p := &prober{source: src, gates: gates, configs: configs, flags: flags, verdicts: map[string]programs.Verdict{}}
	p.try = func(trial programs.Trial) (programs.Verdict, error) { return src.Try(ctx, trial) }
	facts := slices.Concat(p.groupVersions(), p.schedulerPlugins(), p.emulations())
	p.addPluginArguments()
	for _, component := range programs.Components() {
		facts = append(facts, p.needs(component)...)
	}
	return facts
}

func (p *prober) ask(q question) programs.Verdict {
	trial := programs.Trial{Component: q.component, Args: slices.Clone(q.args)}
	var gates []string
	for _, name := range slices.Sorted(maps.Keys(q.gates)) {
		gates = append(gates, fmt.Sprintf("%s=%t", name, q.gates[name]))
	}
	if len(gates) > 0 {
		trial.Args = append(trial.Args, "--feature-gates="+strings.Join(gates, ","))
	}
	if q.fields != nil {
		c := p.configs[q.component]
		file := object{"apiVersion": c.apiVersions[0], "kind": c.kind}
		for path, value := range q.fields {
			setPath(file, path, value)
		}
		// The kubelet and kube-proxy fill in their file's defaults by the file's own gates.
		if c.fields["featureGates"] != nil {
			file["featureGates"] = q.gates
		}
		var err error
		trial.Config, err = json.Marshal(file)
		p.fail(err)
	}
	key := fmt.Sprint(trial.Component, trial.Args, string(trial.Config))
	if _, asked := p.verdicts[key]; !asked && p.err == nil {
		p.verdicts[key], p.err = p.try(trial)
	}
	return p.verdicts[key]
}

// setPath makes the objects on the way. A key that ends in [] becomes a list of one.
func setPath(file object, path string, value any) {
	key, rest, nested := strings.Cut(path, ".")
	if !nested {
		if _, made := file[key]; !made {
			file[key] = value
		}
		return
	}
	key, listed := strings.CutSuffix(key, "[]")
	if file[key] == nil {
		if file[key] = (object{}); listed {
			file[key] = []object{{}}
		}
	}
	if listed {
		setPath(file[key].([]object)[0], rest, value)
	} else {
		setPath(file[key].(object), rest, value)
	}
}

// sift returns the names that a program takes together, and its answer to them. Each refusal must name those that it is about.
func (p *prober) sift(names []string, ask func(names []string) question, named func(reason, name string) bool) ([]string, programs.Verdict) {
	for names = slices.Clone(names); ; {
		verdict, count := p.ask(ask(names)), len(names)
		if verdict.Accepted {
			return names, verdict
		}
		if names = slices.DeleteFunc(names, func(name string) bool { return named(verdict.Reason, name) }); len(names) == count {
			p.fail(fmt.Errorf("a refusal names none of %v: %s", names, verdict.Reason))
			return nil, verdict
		}
	}
}
