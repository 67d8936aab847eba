package main

import (
	"context"
	"fmt"
	"go/ast"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

type gate struct {
	stage      string
	on, locked bool
	needs      []string
	// listed is true once a program's help has shown it.
	listed bool
	// lacking are the components that do not know it.
	lacking []string
}

func (g *gate) fact(name string) fact {
	return fact{"gates", catalog.GateKind, name, details(
		pair("stage", g.stage), mark("on", g.on), mark("locked", g.locked),
		pair("needs", strings.Join(g.needs, ",")), pair("lacking", strings.Join(g.lacking, ",")))}
}

// gatePackages declare gates. The last has the last word.
var gatePackages = []string{
	"client-go/features", "component-base/logs", "component-base/logs/api/v1", "component-base/metrics/features", "component-base/zpages/features",
	"controller-manager/pkg/features", "apiextensions-apiserver/pkg/features", "apiserver/pkg/features", "kubernetes/pkg/features",
}

// gates reads the source, since --help leaves out the GA and deprecated gates and says nothing of locks.
func (s *source) gates() map[string]*gate { return s.gatesAs(s.Minor) }

// gatesAs gives the gates as they are while the release behaves as that minor.
func (s *source) gatesAs(minor int) map[string]*gate {
	names := s.constants(gatePackages)
	gates := map[string]*gate{"AllAlpha": {stage: "alpha"}, "AllBeta": {stage: "beta"}}
	needs := map[string][]string{}
	each(s, gatePackages, func(entry *ast.KeyValueExpr) {
		name := names[identifier(entry.Key)]
		if name == "" {
			return
		}
		// The value is one specification, a list of them by version, or a list of the gates that it needs.
		for _, element := range append([]ast.Expr{entry.Value}, elements(entry.Value)...) {
			spec := members(element)
			if needed := names[identifier(element)]; needed != "" && !slices.Contains(needs[name], needed) {
				needs[name] = append(needs[name], needed)
			}
			if spec["PreRelease"] != nil && minorOf(spec["Version"]) <= minor && minorOf(spec["MinCompatibilityVersion"]) < minor {
				gates[name] = &gate{
					stage:  strings.ToLower(identifier(spec["PreRelease"])),
					on:     identifier(spec["Default"]) == "true",
					locked: identifier(spec["LockToDefault"]) == "true",
				}
			}
		}
	})
	for name, g := range gates {
		g.needs = slices.Sorted(slices.Values(needs[name]))
	}
	return gates
}

// minorOf reads version.MustParse("1.31"), and gives 0 for anything else.
func minorOf(expr ast.Expr) int {
	minor, _ := strconv.Atoi(strings.TrimPrefix(literal(expr), "1."))
	return minor
}

var (
	listedGate  = regexp.MustCompile(`(\w+)=true\|false \((ALPHA|BETA) - default=(\w+)\)`)
	unknownGate = regexp.MustCompile(`unrecognized feature gate: (\w+)`)
)

// confirmGates holds what was read against a real component: its help must agree, and it must take every default.
func confirmGates(ctx context.Context, release programs.Release, component, help string, gates map[string]*gate) error {
	for _, match := range listedGate.FindAllStringSubmatch(help, -1) {
		g := gates[match[1]]
		if g == nil || g.stage != strings.ToLower(match[2]) {
			return fmt.Errorf("the help has %s, the source %+v", match[0], g)
		}
		// The source may compute a default, so the first program that lists the gate has the last word.
		if !g.listed {
			g.on, g.listed = match[3] == "true", true
		}
	}
	for {
		var settings []string
		for _, name := range slices.Sorted(maps.Keys(gates)) {
			if !slices.Contains(gates[name].lacking, component) {
				settings = append(settings, fmt.Sprintf("%s=%t", name, gates[name].on))
			}
		}
		verdict, err := release.Try(ctx, programs.Trial{Component: component, Args: []string{"--feature-gates=" + strings.Join(settings, ",")}})
		if err != nil || verdict.Accepted {
			return err
		}
		unknown := unknownGate.FindAllStringSubmatch(verdict.Log, -1)
		if unknown == nil {
			return fmt.Errorf("the gates' defaults are refused: %s", verdict.Reason)
		}
		for _, match := range unknown {
			if g := gates[match[1]]; !slices.Contains(g.lacking, component) {
				g.lacking = append(g.lacking, component)
			}
		}
		maps.DeleteFunc(gates, func(_ string, g *gate) bool { return len(g.lacking) == len(programs.Components()) })
	}
}
