package main

import (
	"fmt"
	"slices"
	"strings"
)

const minimalProfile = "apiVersion: kubewiz/v1\nname: shop.example.com\nkubernetesVersion: 1.34.3\nnetworking: {plugin: calico}\n"

// commandScenarios covers help, explain, the output folder, wrong arguments and line mode.
func commandScenarios() []scenario {
	files := map[string]string{"p.yaml": minimalProfile, ".home/.config/kubewiz/profiles/saved.yaml": minimalProfile, "taken/kubeadm.yaml": "mine: true\n"}
	var all []scenario
	add := func(name string, list ...command) { all = append(all, scenario{name, files, list}) }
	for _, name := range strings.Fields("check completion diff explain help import profiles replay schema show upgrade chek") {
		add("usage/"+name, commands(name+" --help", name, name+" missing.yaml", name+" --no-such-flag", "__complete "+name+" s")...)
	}
	add("usage/root", commands("--help", "", "p.yaml", "--theme none", "-o -", "completion bash", "show saved", "diff saved p.yaml")...)
	for _, component := range components {
		add("explain/"+component, commands("explain "+component, "explain "+component+" --kubernetes-version 1.21", "explain "+component+" --profile p.yaml")...)
		for _, name := range strings.Fields("cloud-provider max-pods clusterDNS feature-gates PodSecurityPolicy SidecarContainers bootstrapsigner bind-addrs") {
			add("explain/"+component+"/"+name, commands("explain "+component+" "+name+" --profile p.yaml")...)
		}
	}
	for i, set := range strings.Fields(`pools[gpu].max=4 pools[workers].labels[a.b/c]=d cidrs.pods=[10.0.0.0/8] cidrs.pod=x name=null pools[=1 pools[0].min=1 nonsense
		components.kubelet.flags[max-pods]=50 components.kubelet.config.a.b=1 components.kubelet.flags.v=3 features.audit=maybe target=KOPS cloud={provider:aws} .=1 pools[a]b=1`) {
		add(fmt.Sprint("set/", i), commands("diff p.yaml --set "+set, "check p.yaml --set "+set)...)
	}
	for _, target := range targets {
		replay := "replay p.yaml --set controlPlane.endpoint=192.0.2.10 --set target=" + target
		add("folder/"+target, commands(replay+" --check", replay, replay, replay+" --check --set features.audit=true", replay+" --set pools[a].max=3",
			replay+" -o taken", replay+" -o taken --force", "replay p.yaml")...)
		tour := strings.Split("set target="+target+";"+lineModeTour, ";")
		add("line/defaults/"+target, command{[]string{"--set", "target=" + target, "--set", "name=shop.example.com"}, slices.Repeat([]string{""}, 60)})
		add("line/tour/"+target, command{[]string{"p.yaml"}, tour}, command{[]string{"--accessible"}, []string{"2", "step 7", "show pods"}})
		for _, cloud := range clouds {
			var typed []string
			for step := 1; step <= 7; step++ {
				typed = slices.Concat(typed, []string{fmt.Sprint("step ", step), "more"}, slices.Repeat([]string{""}, 12))
			}
			add("line/questions/"+target+"/"+cloud, command{[]string{"p.yaml", "--set", "target=" + target, "--set", "cloud.provider=" + cloud}, typed})
		}
	}
	add("line/overwrite", command{[]string{"p.yaml", "-o", "taken"}, []string{"step review", "yes", "no", "yes", "yes"}})
	add("line/import", append(commands("replay p.yaml"), command{[]string{"out", "-o", "again"}, []string{"step review", "yaml", "yes"}})...)
	return all
}

const lineModeTour = "help;why;why max-pods;why kubelet@workers v;why nothing;show cidr;map;report;yaml;compare 1.30;compare aws;compare saved;compare kops;" +
	"set cidrs.pods=10.96.0.0/16;changes;step review;fix;undo;redo;redo;unset kube-controller-manager v;reset kube-controller-manager v;set;step 99;" +
	"step 1;Bad Name;back;default;step 2;9;2;;step 3;2;;step 4;;step 5;add;;back;copy 1;remove 2;edit 1;folder elsewhere;step review;no"
