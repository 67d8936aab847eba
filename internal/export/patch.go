package export

import (
	"reflect"

	"github.com/kubewiz/kubewiz/defaults"
)

// patchFile is a JSON merge patch, in which a null removes a field.
const patchFile = "/etc/kubernetes/patches/kubeletconfiguration+merge.yaml"

// kubeletPatch takes the config file that every node downloads to the one that a pool needs.
// It is empty if they are the same, and on 1.24, where the engine has made flags of the differences.
func kubeletPatch(plan *defaults.Plan, kubelet *defaults.Component) tree {
	if plan.Version.Minor < 25 {
		return nil
	}
	downloaded := func(s *defaults.Setting) bool {
		// Of a hosted control plane's file, only kubeadm's own part is known.
		return s.Flag != flagSocket && (s.Implied || !plan.Effective.ControlPlane.Hosted)
	}
	needed := func(s *defaults.Setting) bool { return s.Flag != flagSocket }
	return mergePatch(configDocument(&plan.SharedKubelet, downloaded).body, configDocument(kubelet, needed).body)
}

func mergePatch(from, to tree) tree {
	patch := tree{}
	for key := range from {
		if _, kept := to[key]; !kept {
			patch[key] = nil
		}
	}
	for key, value := range to {
		fromMap, wasMap := from[key].(tree)
		toMap, isMap := value.(tree)
		switch {
		case reflect.DeepEqual(from[key], value):
		case wasMap && isMap:
			patch[key] = mergePatch(fromMap, toMap)
		default:
			patch[key] = value
		}
	}
	return patch
}
