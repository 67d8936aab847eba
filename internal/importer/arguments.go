package importer

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

const (
	// codeStrayArgument: A command line holds a word that is no flag, or a flag that lacks its value.
	codeStrayArgument defaults.Code = "stray-argument"
	// codeRepeatedFlag: An existing file gives a flag twice, and only the last counts.
	codeRepeatedFlag defaults.Code = "repeated-flag"
	// codeNodesDiffer: Files for like nodes differ in a flag or in their minor, and the first is what is judged.
	codeNodesDiffer defaults.Code = "nodes-differ"
	// codeIgnoredFlag: A program does not read this flag when it is given a config file.
	codeIgnoredFlag defaults.Code = "ignored-flag"
)

// argument is one flag on a command line, or in a list of extra ones.
type argument struct {
	name, value string
	// node holds the value, and entry is all that spells the flag. Where they are part of a shell script, entry is nil.
	node  *document.Node
	entry []*document.Node
}

func (r *Reading) catalog(component defaults.ComponentName) *catalog.Component {
	return catalog.For(string(component), max(r.minor(), catalog.Oldest))
}

// commandLine reads words as the components' flag library does.
func (r *Reading) commandLine(component defaults.ComponentName, words []argument) []argument {
	var arguments []argument
	for i := 0; i < len(words); i++ {
		a := words[i]
		if !strings.HasPrefix(a.value, "-") {
			if placeholder().MatchString(a.value) {
				r.unchecked(a.node, a.value)
			} else if a.value != "" {
				r.report(defaults.Error, codeStrayArgument, a.node, fmt.Sprintf("%s takes only flags, and %q is none", component, Redact(a.value)),
					"write each flag as --name=value")
			}
			continue
		}
		name, value, joined := strings.Cut(a.value, "=")
		a.name, a.value = catalog.FlagName(name), value
		flag := r.catalog(component).Flag(a.name)
		isSwitch := flag != nil && flag.Type == "bool"
		switch {
		case joined:
		case !isSwitch && i+1 < len(words) && !strings.HasPrefix(words[i+1].value, "--"):
			i++
			a.value, a.node, a.entry = words[i].value, words[i].node, append(slices.Clip(a.entry), words[i].entry...)
		case isSwitch || flag == nil:
			a.value = "true"
		default:
			r.report(defaults.Error, codeStrayArgument, a.node, fmt.Sprintf("--%s has no value", a.name), "write it as --"+a.name+"=value")
			continue
		}
		arguments = append(arguments, a)
	}
	return arguments
}

// wordsOf makes each item of a list a word of a command line.
func wordsOf(list *document.Node) []argument {
	var words []argument
	for _, item := range list.Items() {
		words = append(words, argument{value: item.Text(), node: item, entry: []*document.Node{item}})
	}
	return words
}

// flagMap reads a mapping from flags to their values.
func flagMap(mapping *document.Node) []argument {
	var arguments []argument
	for _, entry := range mapping.Entries() {
		arguments = append(arguments, argument{name: entry.Key(), value: entry.Text(), node: entry, entry: []*document.Node{entry}})
	}
	return arguments
}

// perNode lists the flags that rightly differ between like nodes.
var perNode = []string{"advertise-address", "bind-address", "etcd-servers", "hostname-override", "node-ip", "provider-id"}

var accumulating = pattern(`(?i)strings$|array|slice|map|stringTo|namedCertKey`)

// setArguments gives a component one command line's flags. Those of an earlier command line stand.
func (r *Reading) setArguments(s scope, arguments []argument) {
	known, values := r.catalog(s.component), map[string]defaults.FlagValue{}
	earlier := map[string]defaults.FlagValue{}
	for _, a := range arguments {
		if value, ok := r.overrides(s).Flags[a.name]; ok {
			earlier[a.name] = value
		}
	}
	hasConfig := s.component == defaults.Proxy && r.configs[s] != nil || slices.ContainsFunc(arguments, func(a argument) bool { return a.name == configFlag })
	for i, a := range arguments {
		flag := known.Flag(a.name)
		if a.entry != nil {
			r.state(s, catalog.FlagKind, a.name, a.node, a.entry...)
		}
		switch {
		case flag != nil && hasConfig && ignoredBesideConfig(s.component, flag):
			if a.name != "kubeconfig" {
				r.report(defaults.Warning, codeIgnoredFlag, a.node, fmt.Sprintf("%s ignores --%s, because it is given --config", s.component, a.name),
					"set "+flag.Field+" in the config file instead")
			}
			continue
		case flag != nil && !accumulating().MatchString(flag.Type) && slices.ContainsFunc(arguments[i+1:], func(b argument) bool { return b.name == a.name }):
			r.report(defaults.Warning, codeRepeatedFlag, a.node, fmt.Sprintf("--%s is given again further on, and only the last counts", a.name), "remove one of them")
			continue
		case earlier[a.name] != nil && !slices.Contains(earlier[a.name], a.value):
			if !slices.Contains(perNode, a.name) {
				first := r.places[s.path()+".flags["+a.name+"]"][0]
				r.report(defaults.Warning, codeNodesDiffer, a.node, fmt.Sprintf("--%s is %q here and %q at %s, which is the value that is judged and imported",
					a.name, Redact(a.value), Redact(strings.Join(earlier[a.name], ",")), where(first)), "make them agree, or check this file by itself")
			}
			continue
		case flag != nil && flag.Field != "" && a.name != gatesFlag:
			nested.Remove(r.overrides(s).Config, strings.Split(flag.Field, ".")...)
		}
		if placeholder().MatchString(a.value) && a.name != "hostname-override" {
			r.unchecked(a.place(), a.value)
		}
		values[a.name] = append(values[a.name], a.value)
		if earlier[a.name] != nil {
			values[a.name] = earlier[a.name]
		}
		r.putFlag(s, a.name, values[a.name], a.place())
	}
}

func (a argument) place() *document.Node {
	if a.entry != nil {
		return a.entry[0]
	}
	return a.node
}

// ignoredBesideConfig reports whether a config file takes the flag's place. The kubelet's flags always win.
func ignoredBesideConfig(component defaults.ComponentName, flag *catalog.Flag) bool {
	switch component {
	case defaults.Scheduler:
		return flag.Field != "" && !strings.HasPrefix(flag.Name, "leader-elect")
	case defaults.Proxy:
		return flag.Field != "" && flag.Name != "hostname-override" && !strings.HasPrefix(flag.Field, "logging.")
	default:
		return false
	}
}

func find(arguments []argument, name string) *argument {
	if i := slices.IndexFunc(arguments, func(a argument) bool { return a.name == name }); i >= 0 {
		return &arguments[i]
	}
	return nil
}
