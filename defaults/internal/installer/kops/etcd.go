package kops

import (
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/installer/baseline"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// installEtcd sets what etcd-manager gives the main store, but for the names, addresses and files that it chooses on each node.
func installEtcd(f *engine.Facts, c *engine.Component) {
	c.PinEtcd(f, engine.ValueText(clusterSpec(f, "etcdClusters", "main", "version")), engine.SectionKopsPassthrough+"[Cluster.spec.etcdClusters]")
	baseline.EtcdClientAuth(c)
	c.Set("logger", "zap", "etcd-manager asks for the structured log", "")
	c.Set("log-outputs", "stdout", "etcd's log joins that of etcd-manager", "")
	c.Set("strict-reconfig-check", "true", "no change of members may lose the majority", "")
	if c.Spec.Release() == "3.5" {
		baseline.EtcdCorruptCheck(c)
	}
}

// checkEtcd warns of the flags that etcd-manager needs for itself. It passes the user's all the same.
func checkEtcd(c *engine.Component) {
	for _, s := range c.Settings {
		if s.Source == model.FromUser && (flags.IsEtcdMembership(s.Flag) || s.Flag == "data-dir") {
			c.Warn(model.CodeEtcd, s.Input, "etcd-manager chooses "+s.Flag+" for each member, and cannot manage an etcd that is given another", "remove it")
		}
	}
}
