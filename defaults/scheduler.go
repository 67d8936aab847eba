package defaults

import "github.com/kubewiz/kubewiz/defaults/catalog"

var schedulerRules = []rule{schedulerConfigFile}

func schedulerConfigFile(f *facts, c *component) {
	if f.version.Minor >= catalog.Oldest {
		c.setPath(flagConfig, "/var/lib/kube-scheduler/config.yaml", reasonConfigFile)
	}
}

// repeatSchedulerKubeconfig copies an installer's --kubeconfig into the file, beside which the flag is ignored.
func repeatSchedulerKubeconfig(c *component) {
	flag := c.Setting("kubeconfig")
	if c.ConfigAPIVersion == "" || flag == nil || flag.Via != ViaFlag {
		return
	}
	field := *flag
	field.Flag, field.Field, field.Via, field.Implied = "", "clientConnection.kubeconfig", ViaFile, false
	field.Reason = "repeats --kubeconfig, which the scheduler ignores beside --config"
	if field.Source == FromInstaller {
		field.Source = FromRule
	}
	c.Settings = append(c.Settings, field)
}
