package export

import (
	"reflect"

	"github.com/kubewiz/kubewiz/defaults"
)

// patchFile is a JSON merge patch, in which a null removes a field.
const patchFile = "/etc/kubernetes/patches/kubeletconfiguration+merge.yaml"

// kubeletPatches take the config file that every node downloads to the one that a pool needs. A pool has
// none if they are the same, nor on 1.24, where the engine has made flags of the differences.
func kubeletPatches(plan *defaults.Plan) map[string]tree {
	if plan.Version.Minor < 25 {
		return nil
	}
	downloaded := configDocument(&plan.SharedKubelet, func(s *defaults.Setting) bool {
		// Of a hosted control plane's file, only kubeadm's own part is known.
		return s.Flag != flagSocket && (s.Implied || !plan.Effective.ControlPlane.Hosted)
	})
	patches := map[string]tree{}
	for _, kubelet := range kubelets(plan) {
		needed := configDocument(kubelet, func(s *defaults.Setting) bool { return s.Flag != flagSocket })
		if patch := mergePatch(downloaded.body, needed.body); len(patch) > 0 {
			patches[kubelet.Pool] = patch
		}
	}
	return patches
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
