package engine_test

import (
	"slices"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func TestServicesNeedAProxy(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Profile: "networking: {plugin: flannel, kubeProxy: false}", Findings: []string{"warning no-service-proxy networking.kubeProxy"}, Says: "flannel"},
		{Profile: "networking: {plugin: cilium, kubeProxy: false}", Only: "networking"},
	})
}

func TestAnEmptyProfileLacksWhatHasNoDefault(t *testing.T) {
	plan := defaults.Resolve(model.Profile{})
	for _, field := range []string{model.FieldName, model.FieldVersion, model.FieldPlugin} {
		if !slices.ContainsFunc(plan.Diagnostics, func(d model.Diagnostic) bool {
			return d.Severity == model.Error && d.Code == model.CodeRequired && d.Field == field
		}) {
			t.Errorf("%s is not required: %v", field, plan.Diagnostics)
		}
	}
}

func TestAZeroThatTheFileLoses(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{
			Profile:  "components: {kubelet: {config: {nodeLeaseDurationSeconds: 0}}}",
			Findings: []string{"warning zero-is-unset components.kubelet.config[nodeLeaseDurationSeconds]"}, Says: "uses 40",
		},
		{Profile: "components: {kubelet: {config: {nodeLeaseDurationSeconds: 30}}}", Only: "components"},
	})
}

func TestAnUnreadableNodePortRange(t *testing.T) {
	scenario.Case{
		Profile:  "components: {kube-apiserver: {flags: {service-node-port-range: 32767-30000}}}",
		Findings: []string{"error node-port-range components.kube-apiserver.flags[service-node-port-range]"},
	}.Check(t)
}
