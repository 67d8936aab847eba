package main

import (
	"fmt"
	"go/ast"
	"log"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// validatingPackages are where each component refuses what it is given. They only choose the questions: the program answers them.
var validatingPackages = map[string][]string{
	programs.APIServer: {
		"kubernetes/cmd/kube-apiserver/app", "kubernetes/cmd/kube-apiserver/app/options", "kubernetes/pkg/controlplane/apiserver/options",
		"kubernetes/pkg/kubeapiserver/options", "apiserver/pkg/server/options",
	},
	programs.ControllerManager: {"kubernetes/cmd/kube-controller-manager/app/options", "controller-manager/options"},
	programs.Scheduler:         {"kubernetes/cmd/kube-scheduler/app", "kubernetes/cmd/kube-scheduler/app/options"},
	programs.Kubelet:           {"kubernetes/cmd/kubelet/app", "kubernetes/cmd/kubelet/app/options", "kubernetes/pkg/kubelet/apis/config/validation"},
	programs.Proxy:             {"kubernetes/cmd/kube-proxy/app", "kubernetes/pkg/proxy/apis/config/validation"},
}

// samples are values for the settings whose type does not suggest one. A setting's own value has the empty key, and the others are what it needs beside it.
var samples = map[string]object{
	"cpuCFSQuotaPeriod":                          {"": "50ms"},
	"crashLoopBackOff.maxContainerRestartPeriod": {"": "30s"},
	"defaultPodSysctls":                          {"": object{"net.ipv4.tcp_syncookies": "1"}},
	"imagePullCredentialsVerificationPolicy":     {"": "AlwaysVerify"},
	"memorySwap.swapBehavior":                    {"": "LimitedSwap"},
	"memoryThrottlingFactor":                     {"": 0.5},
	"preloadedImagesVerificationAllowlist":       {"": []string{"example.com/a"}, "imagePullCredentialsVerificationPolicy": "NeverVerifyAllowlistedImages"},
	"shutdownGracePeriodByPodPriority":           {"": []object{{"priority": 0, "shutdownGracePeriodSeconds": 30}}},
	"shutdownGracePeriodCriticalPods":            {"": "10s", "shutdownGracePeriod": "30s"},
	"topologyManagerPolicyOptions":               {"": object{"prefer-closest-numa-nodes": "true"}},
	"tracing":                                    {"": object{"samplingRatePerMillion": 1}},
	"userNamespaces.idsPerPod":                   {"": 131072},
	"peer-advertise-ip":                          {"": "192.0.2.1"},
	"peer-advertise-port":                        {"": "6443"},
	"peer-ca-file":                               {"": "/ca.crt", "proxy-client-cert-file": "/proxy.crt", "proxy-client-key-file": "/proxy.key"},
	"requestheader-uid-headers":                  {"": "X-Remote-Uid"},
}

// needs finds the gates that a component's other gates, flags and fields cannot do without.
func (p *prober) needs(component string) []fact {
	gatePairs, settingPairs := p.suspects(component)
	needed := map[string][]string{}
	for name, g := range p.gates {
		needed[name] = g.needs
	}
	var facts []fact
	// An answer may rest on another one, so the questions go round until nothing is new.
	for count := -1; count < len(facts); {
		count = len(facts)
		for _, two := range gatePairs {
			if own, other := two[0], two[1]; p.gateNeeds(component, needed, own, other) {
				needed[own] = append(slices.Clone(needed[own]), other)
				facts = append(facts, fact{component, "need", own, pair("gate", other)})
			}
		}
	}
	for _, two := range settingPairs {
		if setting, gate := two[0], two[1]; p.settingNeeds(component, needed, setting, gate) {
			facts = append(facts, fact{component, "need", setting, pair("gate", gate)})
		}
	}
	return facts
}

// switching sets a gate, with the gates that must follow it. It is nil if one of them is locked the other way.
func (p *prober) switching(needed map[string][]string, name string, on bool) map[string]bool {
	if g := p.gates[name]; g.locked && g.on != on {
		return nil
	}
	gates := map[string]bool{name: on}
	for other := range p.gates {
		if on && slices.Contains(needed[name], other) || !on && slices.Contains(needed[other], name) {
			more := p.switching(needed, other, on)
			if more == nil {
				return nil
			}
			maps.Copy(gates, more)
		}
	}
	return gates
}

func merged(a, b map[string]bool) map[string]bool {
	both := maps.Clone(a)
	maps.Copy(both, b)
	return both
}

// gateNeeds reports whether the program refuses one gate without the other, though it takes both on and both off.
func (p *prober) gateNeeds(component string, needed map[string][]string, own, other string) bool {
	ownOn, otherOff := p.switching(needed, own, true), p.switching(needed, other, false)
	if ownOn == nil || otherOff == nil || ownOn[other] {
		return false
	}
	accepts := func(a, b map[string]bool) bool {
		return a == nil || b == nil || p.ask(question{component: component, gates: merged(a, b)}).Accepted
	}
	return !accepts(ownOn, otherOff) && accepts(ownOn, p.switching(needed, other, true)) && accepts(p.switching(needed, own, false), otherOff)
}

// settingNeeds reports whether the program takes a setting with the gate on, and refuses it with the gate off.
func (p *prober) settingNeeds(component string, needed map[string][]string, setting, gate string) bool {
	on, off := p.switching(needed, gate, true), p.switching(needed, gate, false)
	q, known := p.setting(component, setting)
	if on == nil || off == nil || !known {
		return false
	}
	q.gates = off
	without := p.ask(q)
	control := question{component: component, gates: off}
	if q.fields != nil {
		control.fields = object{}
	}
	if without.Accepted || !p.ask(control).Accepted {
		return false
	}
	q.gates = on
	with := p.ask(q)
	if !with.Accepted && strings.Contains(without.Reason, gate) {
		log.Printf("%s: %s may need %s, but its sample is refused: %s", component, setting, gate, with.Reason)
	}
	return with.Accepted
}

// setting gives a flag or field a value other than its default. It reports false if there is no sample for it.
func (p *prober) setting(component, name string) (question, bool) {
	var shape, current string
	f := p.flags[component][name]
	if f != nil {
		shape, current = f.typeName, f.defaultValue
	} else {
		own := p.configs[component].fields[name]
		shape, current = string(own.shape), own.defaultValue
	}
	fields := object{"": nil}
	switch number, _ := strconv.Atoi(current); {
	case samples[name] != nil:
		fields = maps.Clone(samples[name])
	case shape == "bool":
		fields[""] = current != "true"
	case shape == "duration":
		fields[""] = "7m"
	case strings.HasPrefix(shape, "int"):
		fields[""] = number + 1
	default:
		return question{}, false
	}
	fields[name] = fields[""]
	delete(fields, "")
	if f == nil {
		return question{component: component, fields: fields}, true
	}
	q := question{component: component}
	for _, flag := range slices.Sorted(maps.Keys(fields)) {
		q.args = append(q.args, fmt.Sprint("--", flag, "=", fields[flag]))
	}
	return q, true
}

// suspects pairs each gate with the gates and settings that stand beside it in an if statement that makes an error.
func (p *prober) suspects(component string) (gatePairs, settingPairs [][2]string) {
	constants, settings := p.constants(gatePackages), p.settingsByWord(component)
	each(p.source, validatingPackages[component], func(statement *ast.IfStmt) {
		var gates, named []string
		refuses := false
		for node := range ast.Preorder(statement) {
			expr, _ := node.(ast.Expr)
			word := identifier(expr)
			refuses = refuses || slices.Contains([]string{"Errorf", "New", "Invalid", "Forbidden"}, word)
			if g := p.gates[constants[word]]; g != nil && !slices.Contains(g.lacking, component) {
				gates = append(gates, constants[word])
			}
			for _, word := range append(strings.Fields(literal(expr)), word) {
				named = append(named, settings[plainWord(word)]...)
			}
		}
		for _, gate := range gates {
			for _, other := range gates {
				if refuses && other != gate {
					gatePairs = append(gatePairs, [2]string{gate, other})
				}
			}
			for _, setting := range named {
				if refuses {
					settingPairs = append(settingPairs, [2]string{setting, gate})
				}
			}
		}
	})
	return distinct(gatePairs), distinct(settingPairs)
}

func distinct(pairs [][2]string) [][2]string {
	slices.SortFunc(pairs, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
	return slices.Compact(pairs)
}

// settingsByWord lists a component's fields by their last name, and the flags that have no field.
func (p *prober) settingsByWord(component string) map[string][]string {
	settings := map[string][]string{}
	c := p.configs[component]
	for name, f := range p.flags[component] {
		if c.fieldOf(component, name, f.typeName) == "" && name != "help" && name != "version" {
			settings[plainWord(name)] = append(settings[plainWord(name)], name)
		}
	}
	if c == nil {
		return settings
	}
	for path, f := range c.fields {
		if word := plainWord(path[strings.LastIndex(path, ".")+1:]); !strings.Contains(path, "[]") && word != "enabled" && (f.shape != catalog.Struct || samples[path] != nil) {
			settings[word] = append(settings[word], path)
		}
	}
	return settings
}

// plainWord makes --max-pods, maxPods and MaxPods alike.
func plainWord(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Trim(word, "`()"), "-", ""))
}
