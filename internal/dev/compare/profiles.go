package main

import (
	_ "embed"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// The choices of the release. A later one would only show that the release lacks it.
var (
	targets    = strings.Fields("kubeadm kops plain")
	clouds     = strings.Fields("metal aws gce azure openstack hetzner digitalocean")
	plugins    = strings.Fields("calico cilium cilium-eni flannel kindnet kube-router kubenet kopeio aws-vpc gce-alias azure-cni cni external")
	families   = strings.Fields("ipv4 ipv6 dual")
	components = strings.Fields("kube-apiserver kube-controller-manager kube-scheduler kubelet kube-proxy cloud-controller-manager")
	minors     = []int{8, 12, 16, 19, 22, 24, 26, 28, 29, 30, 31, 31, 32, 32, 33, 33, 34, 34, 34, 35, 35, 36, 36, 36, 37}
)

const (
	showJSON       = "show p.yaml --json"
	replayToFolder = "replay p.yaml -o out"
	randomProfiles = 500
)

// fragment is a part of a profile.
type fragment = map[string]any

//go:embed answers.yaml
var answersFile []byte

// answers are the fragments that profiles are made of.
type answers struct {
	// Clouds holds what each cloud needs on every target.
	Clouds map[string]fragment
	// Sound answers suit most clusters, and odd ones are wrong for many.
	Sound, Odd []fragment
	// Rare answers each reach a diagnostic that chance seldom does.
	Rare []fragment
}

func minimal() fragment {
	return fragment{"apiVersion": "kubewiz/v1", "name": "shop.example.com", "kubernetesVersion": "1.34.3", "networking": fragment{"plugin": "calico"}}
}

// merged lays one fragment over another, and changes neither.
func merged(base, over fragment) fragment {
	result := maps.Clone(base)
	for key, value := range over {
		below, wasMap := base[key].(fragment)
		if above, isMap := value.(fragment); wasMap && isMap {
			value = merged(below, above)
		}
		result[key] = value
	}
	return result
}

func profileScenario(name string, profile fragment, lines ...string) scenario {
	text, _ := yaml.Marshal(profile) // It holds only what YAML can.
	return scenario{name, map[string]string{"p.yaml": string(text)}, commands(lines...)}
}

func (a *answers) cluster(target, cloud string) fragment {
	return merged(merged(minimal(), a.Clouds[cloud]), fragment{"target": target})
}

func profileScenarios() ([]scenario, error) {
	var a answers
	if err := yaml.Unmarshal(answersFile, &a); err != nil {
		return nil, err
	}
	return slices.Concat(a.matrix(), a.oneByOne(), a.random()), nil
}

// matrix has every target, cloud, plugin and family, at versions that vary.
func (a *answers) matrix() []scenario {
	var all []scenario
	r := rand.New(rand.NewPCG(1, 1))
	for _, target := range targets {
		for _, cloud := range clouds {
			for _, plugin := range plugins {
				for _, family := range families {
					p := merged(a.cluster(target, cloud), fragment{
						"kubernetesVersion": fmt.Sprintf("1.%d.2", 31+r.IntN(6)),
						"networking":        fragment{"plugin": plugin, "ipFamily": family},
					})
					all = append(all, profileScenario(path.Join("matrix", target, cloud, plugin, family), p, showJSON, replayToFolder))
				}
			}
		}
	}
	return all
}

// oneByOne tries each answer alone on each target, and reads back what the sound ones write.
func (a *answers) oneByOne() []scenario {
	var all []scenario
	for _, target := range targets {
		base := a.cluster(target, "aws")
		for i, answer := range a.Sound {
			all = append(all, profileScenario(fmt.Sprintf("sound/%s/%d", target, i), merged(base, answer),
				showJSON, "show p.yaml", "replay p.yaml -o -", replayToFolder, "import out", "check out --json", "upgrade p.yaml --to 1.37 --write"))
		}
		for i, answer := range a.Odd {
			all = append(all, profileScenario(fmt.Sprintf("odd/%s/%d", target, i), merged(base, answer), showJSON))
		}
		for i, answer := range a.Rare {
			all = append(all, profileScenario(fmt.Sprintf("rare/%s/%d", target, i), merged(base, answer), showJSON, replayToFolder))
		}
	}
	return all
}

func pick[T any](r *rand.Rand, list []T) T { return list[r.IntN(len(list))] }

// random mixes answers. Every other profile has odd ones too, and settings out of the catalog.
func (a *answers) random() []scenario {
	var all []scenario
	for i := range randomProfiles {
		r := rand.New(rand.NewPCG(2, uint64(i)))
		minor := pick(r, minors)
		p := merged(a.cluster(pick(r, targets), pick(r, clouds)), fragment{"kubernetesVersion": fmt.Sprintf("1.%d.3", minor)})
		for range 1 + r.IntN(5) {
			p = merged(p, pick(r, a.Sound))
		}
		lines := []string{showJSON, replayToFolder, "import out"}
		if i%2 == 1 {
			lines = lines[:1]
			p = merged(p, fragment{"networking": fragment{"plugin": pick(r, plugins), "ipFamily": pick(r, families)}})
			for range r.IntN(5) {
				p = merged(p, pick(r, a.Odd))
			}
			for range r.IntN(40) {
				p = merged(p, randomSetting(r, minor))
			}
		}
		all = append(all, profileScenario(fmt.Sprint("random/", i), p, lines...))
	}
	return all
}

var settingValues = []any{true, false, 0, 1, -1, 50, 100000, 0.5, "", "0s", "30s", "1Gi", "word", "a,b", "a=b", "/etc/own/file", "10.0.0.0/8", "127.0.0.1", "https://example.com", []string{"a", "b"}}

// randomSetting mostly takes a name of the profile's own version, and sometimes one of another.
func randomSetting(r *rand.Rand, minor int) fragment {
	if minor < catalog.Oldest || r.IntN(5) == 0 {
		minor = catalog.Oldest + r.IntN(20)
	}
	name := pick(r, components)
	known := catalog.For(name, minor)
	if known == nil || len(known.Flags) == 0 {
		known = catalog.For("kube-controller-manager", minor)
	}
	value := pick(r, settingValues)
	overrides := fragment{"flags": fragment{pick(r, known.Flags).Name: value}}
	switch kind := r.IntN(8); {
	case kind == 0:
		overrides = fragment{"unset": []string{pick(r, known.Flags).Name}}
	case kind == 1 && len(known.Gates) > 0:
		overrides = fragment{"featureGates": fragment{pick(r, known.Gates).Name: r.IntN(2) == 0}}
	case kind < 5 && len(known.Fields) > 0:
		for _, key := range slices.Backward(strings.Split(pick(r, known.Fields).Path, ".")) {
			value = fragment{key: value}
		}
		overrides = fragment{"config": value}
	}
	return fragment{"components": fragment{name: overrides}}
}
