package defaults

import (
	"slices"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
)

func TestEveryTargetHasAnInstaller(t *testing.T) {
	targets := Kubeadm.Choices()
	if len(installers) != len(targets) || slices.ContainsFunc(targets, func(target string) bool { return installers.For(Target(target)) == nil }) {
		t.Errorf("the targets are %v, and the installers %v", targets, installers)
	}
}

func TestCheckChoicesFindsEveryRefusalOfACloudOrPlugin(t *testing.T) {
	refusals := func(all []Diagnostic) []Diagnostic {
		return slices.DeleteFunc(all, func(d Diagnostic) bool {
			return d.Severity != Error || d.Field != model.FieldProvider && d.Field != model.FieldPlugin
		})
	}
	var found int
	for _, target := range Kubeadm.Choices() {
		for _, provider := range Metal.Choices() {
			for _, plugin := range Calico.Choices() {
				p := Complete(Profile{
					Target: Target(target), Cloud: Cloud{Provider: Provider(provider)}, Networking: Networking{Plugin: Plugin(plugin)},
					Pools: []Pool{{Name: "linux"}, {Name: "windows", OS: Windows}},
				})
				quick, full := refusals(CheckChoices(p)), refusals(Resolve(p).Diagnostics)
				if found += len(full); !slices.Equal(quick, full) {
					t.Errorf("%s on %s with %s: CheckChoices finds %v, and Resolve %v", target, provider, plugin, quick, full)
				}
			}
		}
	}
	if found == 0 {
		t.Error("nothing was refused")
	}
}
