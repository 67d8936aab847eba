package rules

import (
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
)

var schedulerRules = []engine.Rule{SchedulerConfigFile}

// SchedulerConfigFile names the scheduler's config file, in the versions that have one.
func SchedulerConfigFile(f *engine.Facts, c *engine.Component) {
	if !f.Version.FlagsOnly() {
		c.SetPath(flags.Config, "/var/lib/kube-scheduler/config.yaml", ReasonConfigFile)
	}
}
