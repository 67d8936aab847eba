package main

import (
	"context"
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// observe asks a release's programs for their flags, controllers and plugins, and has them confirm the gates.
func observe(ctx context.Context, src *source, gates map[string]*gate, configs map[string]*config) ([]fact, error) {
	if err := src.Install(ctx); err != nil {
		return nil, err
	}
	box, err := programs.NewSandbox()
	if err != nil {
		return nil, err
	}
	defer box.Close()
	var facts []fact
	allFlags := map[string]map[string]*flag{}
	for _, component := range programs.Components() {
		help, err := box.Run(ctx, src.Path(component), "--help")
		if err != nil {
			return nil, err
		}
		flags := parseHelp(help)
		allFlags[component] = flags
		if err := addDefaults(ctx, box, src.Path(component), flags); err != nil {
			return nil, err
		}
		if err := confirmGates(ctx, src.Release, component, help, gates); err != nil {
			return nil, fmt.Errorf("%s: %w", component, err)
		}
		for name, f := range flags {
			field := configs[component].fieldOf(component, name, f.typeName)
			yields := strings.Contains(f.usage, "should be set via the config file")
			if yields && field == "" && fieldNames[component][name] != flagOnly {
				fmt.Printf("%s --%s (%s) has a config field that the generator's mapping lacks\n", component, name, f.typeName)
			}
			f.deprecated = f.deprecated && !yields && (field == "" || component != programs.Scheduler)
			// The programs read an underscore as a hyphen.
			facts = append(facts, f.fact(component, strings.ReplaceAll(name, "_", "-"), field))
		}
		switch component {
		case programs.APIServer:
			facts = append(facts, plugins(flags["enable-admission-plugins"].usage)...)
		case programs.ControllerManager:
			facts = append(facts, controllers(flags["controllers"].usage, src.controllerAliases())...)
		}
	}
	if src.Minor >= catalog.OldestInDepth {
		facts = append(facts, probe(ctx, src, gates, configs, allFlags)...)
	}
	return facts, schedulerDefaults(ctx, src.Release, configs[programs.Scheduler])
}

type flag struct {
	typeName, defaultValue, section string
	deprecated, hidden              bool
	// usage is upstream's text, which is read but never stored.
	usage string
}

func (f *flag) fact(component, name, field string) fact {
	return fact{component, catalog.FlagKind, name, details(
		pair("type", f.typeName), pair("default", f.defaultValue), pair("section", f.section), pair("field", field),
		mark("deprecated", f.deprecated), mark("hidden", f.hidden))}
}

var (
	sectionLine = regexp.MustCompile(`^([A-Z][\w -]*) flags:$`)
	flagLine    = regexp.MustCompile(`^  (?:-\w, |    )--([\w.-]+)(?: (\S+(?: \S+)*))?(?:  +(.*))?$`)
)

func parseHelp(help string) map[string]*flag {
	flags := map[string]*flag{}
	section, current := "", &flag{}
	for line := range strings.SplitSeq(help, "\n") {
		if match := sectionLine.FindStringSubmatch(line); match != nil {
			section = strings.ToLower(match[1])
		} else if match := flagLine.FindStringSubmatch(line); match != nil {
			current = &flag{typeName: match[2], section: section, usage: match[3]}
			flags[match[1]] = current
		} else {
			current.usage += "\n" + strings.TrimSpace(line)
		}
		current.deprecated = strings.Contains(current.usage, "DEPRECATED") || section == "deprecated"
	}
	return flags
}

var (
	loggedFlag     = regexp.MustCompile(`FLAG: --([\w.-]+)="(.*)"`)
	deprecatedFlag = regexp.MustCompile(`Flag --([\w.-]+) has been deprecated`)
)

// addDefaults reads the flags that a program logs before it gives up for want of a cluster. The hidden ones are there too.
func addDefaults(ctx context.Context, box *programs.Sandbox, program string, flags map[string]*flag) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	log, err := box.Run(ctx, program, "--v=1")
	logged := loggedFlag.FindAllStringSubmatch(log, -1)
	if len(logged) == 0 {
		return fmt.Errorf("no flags were logged: %w", err)
	}
	var hidden []string
	for _, match := range logged {
		name, value := match[1], match[2]
		if flags[name] == nil {
			flags[name] = &flag{hidden: true}
		}
		f := flags[name]
		f.typeName = typeOf(name, f.typeName, value)
		if !slices.Contains([]string{"<nil>", ":0", ":"}, value) {
			f.defaultValue = strings.TrimSuffix(strings.TrimPrefix(value, "["), "]")
		}
		if f.hidden && (f.defaultValue != "" || f.typeName == "string" || f.typeName == "strings") {
			hidden = append(hidden, "--"+name+"="+f.defaultValue)
		}
	}
	flags["v"].defaultValue = "0"
	// A hidden flag shows its deprecation only when it is used. A value that it refuses ends the run, so each is used alone.
	for _, arg := range hidden {
		log, _ := box.Run(ctx, program, arg, "--version")
		if match := deprecatedFlag.FindStringSubmatch(log); match != nil {
			flags[match[1]].deprecated = true
		}
	}
	return nil
}

var (
	integer  = regexp.MustCompile(`^-?\d+$`)
	duration = regexp.MustCompile(`^(\d+[hms]+)+$`)
	// typeName tells the flag library's names from the examples that a help text may put in their place.
	typeName = regexp.MustCompile(`^(u?int\d*|float\d*|strings?|string[A-Z]\w+|duration|ip\w*|map\w+|colon\w+|quantity|\[\][\w.]+|\w+Mode|Level|port\S+|cidrs|namedCertKey|reserved-memory)$`)
)

// typeOf judges by the default where the help names no type.
func typeOf(name, shown, defaultValue string) string {
	switch {
	case name == "v":
		return "Level"
	case typeName.MatchString(shown):
		return shown
	case name == "version":
		return "string"
	case defaultValue == "true" || defaultValue == "false":
		return "bool"
	case integer.MatchString(defaultValue):
		return "int"
	case duration.MatchString(defaultValue):
		return "duration"
	case strings.HasPrefix(defaultValue, "["):
		return "strings"
	}
	return "string"
}

// listAfter returns the comma-separated names that follow a lead-in.
func listAfter(usage, leadIn string) []string {
	match := regexp.MustCompile(regexp.QuoteMeta(leadIn) + `([\w-]+(?:, [\w-]+)*)`).FindStringSubmatch(usage)
	if match == nil {
		return nil
	}
	return strings.Split(match[1], ", ")
}

func plugins(usage string) []fact {
	var facts []fact
	on := listAfter(usage, "enabled ones (")
	for _, name := range listAfter(usage, "admission plugins: ") {
		facts = append(facts, fact{programs.APIServer, catalog.PluginKind, name, mark("on", slices.Contains(on, name))})
	}
	return facts
}

func controllers(usage string, aliases map[string][]string) []fact {
	var facts []fact
	off := listAfter(usage, "by-default controllers: ")
	for _, name := range listAfter(usage, "All controllers: ") {
		facts = append(facts, fact{programs.ControllerManager, catalog.ControllerKind, name,
			details(pair("aliases", strings.Join(aliases[name], ",")), mark("off", slices.Contains(off, name)))})
	}
	return facts
}

// controllerAliases gives the old short names, which the help does not list.
func (s *source) controllerAliases() map[string][]string {
	names := s.constants([]string{"kubernetes/cmd/kube-controller-manager/names", "cloud-provider/names"})
	aliases := map[string][]string{}
	each(s, []string{"kubernetes/cmd/kube-controller-manager/app"}, func(descriptor *ast.CompositeLit) {
		member := members(descriptor)
		for _, alias := range elements(member["aliases"]) {
			name := names[identifier(member["name"])]
			aliases[name] = append(aliases[name], literal(alias))
		}
	})
	return aliases
}

func schedulerDefaults(ctx context.Context, release programs.Release, c *config) error {
	empty := fmt.Appendf(nil, "apiVersion: %s\nkind: %s\n", c.apiVersions[0], c.kind)
	verdict, err := release.Try(ctx, programs.Trial{Component: programs.Scheduler, Config: empty})
	if err != nil {
		return err
	}
	if !verdict.Accepted {
		return fmt.Errorf("the scheduler refuses an empty file: %s", verdict.Reason)
	}
	return c.takeDefaults(verdict.Written)
}
