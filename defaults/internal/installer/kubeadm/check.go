package kubeadm

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// Check reports the settings that kubeadm cannot deliver.
func (Installer) Check(f *engine.Facts, c *engine.Component) {
	for i := range c.Settings {
		s := &c.Settings[i]
		switch {
		case s.Implied:
		case len(s.Repeats) > 1 && f.Version.Minor < firstRepeatedArgs:
			c.Fail(model.CodeCannotExpress, s.Input, "before 1.31 kubeadm cannot pass "+s.Flag+" more than once", f.OrOtherTarget("give one value", engine.AskOwnCommandLine))
		case c.Name == model.Proxy && s.Via == model.ViaFlag && c.Spec.Flag(s.Flag) != nil:
			c.Fail(model.CodeCannotExpress, s.Input, "kubeadm passes kube-proxy no flags, and "+s.Flag+" has no config field", f.OrOtherTarget("", engine.AskOwnCommandLine))
		case c.Name == model.Kubelet && s.Via == model.ViaFlag && !s.Merges() && splitsInUnit(s.Value):
			c.Fail(model.CodeCannotExpress, s.Input, fmt.Sprintf("kubeadm does not quote the kubelet's flags, so the space in %s would split it", s.Flag), "put the value in single quotes, or give one without spaces")
		case c.Name == model.Kubelet && s.Flag == flags.Config:
			c.Fail(model.CodeCannotExpress, s.Input, "kubeadm always writes the kubelet's file to "+s.Replaced, f.OrOtherTarget("", engine.AskOwnCommandLine))
		}
	}
	if c.Name == model.EtcdComponent {
		checkEtcd(f, c)
	}
	if lacksPatches(f, c) {
		checkUnpatchedKubelet(f, c)
	}
}

// splitsInUnit reports whether systemd makes several words of a value.
func splitsInUnit(value string) bool {
	return len(strings.Fields("="+value)) > 1 && !strings.Contains(value, "'")
}

// checkUnpatchedKubelet holds a pool's config file to the shared one, where only flags can differ.
func checkUnpatchedKubelet(f *engine.Facts, c *engine.Component) {
	fix := f.OrOtherTarget("set it for every kubelet, move to 1.25", engine.AskOwnCommandLine)
	for i := range c.Settings {
		s := &c.Settings[i]
		if shared := f.SharedKubelet.Setting(s.Name()); s.Via == model.ViaFile && (shared == nil || shared.Value != s.Value) {
			c.Fail(model.CodeCannotExpress, s.Input, fmt.Sprintf("%s has no flag, and kubeadm 1.24 cannot give one pool its own config file", s.Field), fix)
		}
	}
	for _, shared := range f.SharedKubelet.Settings {
		if shared.Via == model.ViaFile && shared.Flag == "" && c.Setting(shared.Field) == nil {
			c.Fail(model.CodeCannotExpress, c.NodePool.Path+".kubelet.unset", "kubeadm 1.24 cannot take "+shared.Field+" out of one pool's config file", fix)
		}
	}
}

// CheckPassthrough makes sure that each part of it has a document to go into.
func CheckPassthrough(f *engine.Facts) {
	for _, key := range slices.Sorted(maps.Keys(f.Passthrough.Kubeadm)) {
		field := "passthrough.kubeadm[" + key + "]"
		fields, isMap := f.Passthrough.Kubeadm[key].(model.Tree)
		if !slices.Contains([]string{"InitConfiguration", "ClusterConfiguration", "JoinConfiguration", "pools"}, key) {
			f.Fail(model.CodeConfigShape, field, fmt.Sprintf("%q is none of kubeadm's documents", key),
				"put it under InitConfiguration, ClusterConfiguration, JoinConfiguration or pools")
		} else if !isMap && f.Passthrough.Kubeadm[key] != nil {
			f.Fail(model.CodeConfigShape, field, key+" takes a map", "write its fields below it")
		}
		if key != "pools" {
			continue
		}
		joining := make(map[string]bool, len(f.NodePools))
		for _, pool := range f.NodePools {
			joining[pool.Name] = true
		}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if _, isMap := fields[name].(model.Tree); !isMap || !joining[name] {
				f.Fail(model.CodeConfigShape, "passthrough.kubeadm[pools."+name+"]", fmt.Sprintf("%q is not a pool's name with a map of fields", name),
					"name a pool, and write the fields of its JoinConfiguration below it")
			}
		}
	}
}
