package defaults

var schedulerRules = []rule{schedulerConfigFile}

func schedulerConfigFile(f *facts, c *component) {
	if !f.version.FlagsOnly() {
		c.setPath(flagConfig, "/var/lib/kube-scheduler/config.yaml", reasonConfigFile)
	}
}
