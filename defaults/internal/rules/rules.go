// Package rules holds kubewiz's own defaults for each component, and the features.
package rules

import (
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Apply sets kubewiz's own defaults for the component.
func Apply(f *engine.Facts, c *engine.Component) { engine.ApplyAll(f, c, rulesOf(c.Name)...) }

func rulesOf(name model.ComponentName) []engine.Rule {
	switch name {
	case model.APIServer:
		return apiServerRules
	case model.ControllerManager:
		return controllerManagerRules
	case model.Scheduler:
		return schedulerRules
	case model.Kubelet:
		return kubeletRules
	case model.CloudControllerManager:
		return cloudControllerRules
	}
	return nil
}
