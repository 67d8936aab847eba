package defaults

import (
	"fmt"
	"maps"
	"slices"
)

// Check reports the settings that kubeadm cannot deliver.
func (kubeadmTarget) Check(f *facts, c *component) {
	for i := range c.Settings {
		s := &c.Settings[i]
		switch {
		case s.Implied:
		case len(s.Repeats) > 1 && f.version.Minor < firstRepeatedArgs:
			c.fail(codeCannotExpress, s.Input, "before 1.31 kubeadm cannot pass "+s.Flag+" more than once", f.orOtherTarget("give one value", askOwnCommandLine))
		case c.Name == Proxy && s.Via == ViaFlag && c.spec.Flag(s.Flag) != nil:
			c.fail(codeCannotExpress, s.Input, "kubeadm passes kube-proxy no flags, and "+s.Flag+" has no config field", f.orOtherTarget("", askOwnCommandLine))
		case c.Name == Kubelet && s.Flag == flagConfig:
			c.fail(codeCannotExpress, s.Input, "kubeadm always writes the kubelet's file to "+s.Replaced, f.orOtherTarget("", askOwnCommandLine))
		}
	}
	if lacksPatches(f, c) {
		checkUnpatchedKubelet(f, c)
	}
}

// checkUnpatchedKubelet holds a pool's config file to the shared one, where only flags can differ.
func checkUnpatchedKubelet(f *facts, c *component) {
	fix := f.orOtherTarget("set it for every kubelet, move to 1.25", askOwnCommandLine)
	for i := range c.Settings {
		s := &c.Settings[i]
		if shared := f.sharedKubelet.Setting(s.Name()); s.Via == ViaFile && (shared == nil || shared.Value != s.Value) {
			c.fail(codeCannotExpress, s.Input, fmt.Sprintf("%s has no flag, and kubeadm 1.24 cannot give one pool its own config file", s.Field), fix)
		}
	}
	for _, shared := range f.sharedKubelet.Settings {
		if shared.Via == ViaFile && shared.Flag == "" && c.Setting(shared.Field) == nil {
			c.fail(codeCannotExpress, c.pool.field+".kubelet.unset", "kubeadm 1.24 cannot take "+shared.Field+" out of one pool's config file", fix)
		}
	}
}

// checkKubeadmPassthrough makes sure that each part of it has a document to go into.
func checkKubeadmPassthrough(f *facts) {
	for _, key := range slices.Sorted(maps.Keys(f.Passthrough.Kubeadm)) {
		field := "passthrough.kubeadm[" + key + "]"
		fields, isMap := f.Passthrough.Kubeadm[key].(Tree)
		if !slices.Contains([]string{"InitConfiguration", "ClusterConfiguration", "JoinConfiguration", "pools"}, key) {
			f.fail(codeConfigShape, field, fmt.Sprintf("%q is none of kubeadm's documents", key),
				"put it under InitConfiguration, ClusterConfiguration, JoinConfiguration or pools")
		} else if !isMap && f.Passthrough.Kubeadm[key] != nil {
			f.fail(codeConfigShape, field, key+" takes a map", "write its fields below it")
		}
		if key != "pools" {
			continue
		}
		joining := make(map[string]bool, len(f.nodePools))
		for _, pool := range f.nodePools {
			joining[pool.Name] = true
		}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if _, isMap := fields[name].(Tree); !isMap || !joining[name] {
				f.fail(codeConfigShape, "passthrough.kubeadm[pools."+name+"]", fmt.Sprintf("%q is not a pool's name with a map of fields", name),
					"name a pool, and write the fields of its JoinConfiguration below it")
			}
		}
	}
}
