package defaults

// applyRules sets kubewiz's own defaults for the component.
func applyRules(f *facts, c *component) { applyAll(f, c, rulesOf(c.Name)...) }

func rulesOf(name ComponentName) []rule {
	switch name {
	case APIServer:
		return apiServerRules
	case ControllerManager:
		return controllerManagerRules
	case Scheduler:
		return schedulerRules
	case Kubelet:
		return kubeletRules
	case CloudControllerManager:
		return cloudControllerRules
	}
	return nil
}
