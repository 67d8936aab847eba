package kubeadm

import (
	"reflect"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
)

// patchFile is a JSON merge patch, in which a null removes a field.
const patchFile = "/etc/kubernetes/patches/kubeletconfiguration+merge.yaml"

// kubeletPatchesSince is the first minor whose kubeadm patches the kubelet's config.
const kubeletPatchesSince = 25

// kubeletPatches take the config file that every node downloads to the one that a pool needs. A pool has
// none if they are the same, nor on 1.24, where the engine has made flags of the differences.
func kubeletPatches(plan *defaults.Plan) map[string]tree {
	if plan.Version.Minor < kubeletPatchesSince {
		return nil
	}
	downloaded := export.ConfigDocument(&plan.SharedKubelet, func(s *defaults.Setting) bool {
		// Of a hosted control plane's file, only kubeadm's own part is known.
		return s.Flag != flagSocket && (s.Implied || !plan.Effective.ControlPlane.Hosted)
	})
	patches := map[string]tree{}
	for _, kubelet := range export.Kubelets(plan) {
		needed := export.ConfigDocument(kubelet, func(s *defaults.Setting) bool { return s.Flag != flagSocket })
		if patch := mergePatch(downloaded.Body, needed.Body); len(patch) > 0 {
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
