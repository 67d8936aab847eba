package kind

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// ownFields are the fields of kubeadm's documents by which kind's nodes find each other.
var ownFields = []string{
	"nodeRegistration.name", "localAPIEndpoint", "controlPlane", "discovery", "bootstrapTokens", "controlPlaneEndpoint", "certificatesDir", "etcd.external",
}

// v1beta4Fields have no place in the v1beta3 that kind writes below firstV1beta4.
var v1beta4Fields = []string{
	"timeouts", "encryptionAlgorithm", "certificateValidityPeriod", "caCertificateValidityPeriod", "proxy", "dns.disabled", "nodeRegistration.imagePullSerial",
	"apiServer.extraEnvs", "controllerManager.extraEnvs", "scheduler.extraEnvs", "etcd.local.extraEnvs",
}

const firstV1beta4 = 36

// narrowPassthrough takes out of kubeadm's documents what would break kind's, or be ignored there.
func narrowPassthrough(f *engine.Facts) {
	documents := map[string]any{}
	for key, document := range f.Passthrough.Kubeadm {
		pools, isMap := document.(model.Tree)
		if key != "pools" || !isMap {
			documents[key] = document
			continue
		}
		for name, join := range pools {
			documents["pools."+name] = join
			if isLeftOut(f, name) {
				delete(pools, name)
			}
		}
	}
	version, err := model.ParseVersion(f.KubernetesVersion)
	for _, key := range slices.Sorted(maps.Keys(documents)) {
		drop := func(paths []string, why string) {
			for _, path := range paths {
				if removeField(documents[key], path) {
					warnLeftOut(f, engine.SectionKubeadmPassthrough+"["+key+"."+path+"]", "kubeadm's "+path, why)
				}
			}
		}
		drop(ownFields, "kind fills it in for each container")
		if err == nil && version.Minor < firstV1beta4 {
			drop(v1beta4Fields, "below 1.36 kind writes kubeadm's v1beta3, which lacks it")
		}
	}
}

// isLeftOut reports whether the profile has a pool of that name, and kind does not.
func isLeftOut(f *engine.Facts, name string) bool {
	named := func(pool model.Pool) bool { return pool.Name == name }
	return slices.ContainsFunc(f.Given.Pools, named) && !slices.ContainsFunc(f.Pools, named)
}

// removeField reports whether the field was there. It takes along a map that this leaves empty.
func removeField(document any, path string) bool {
	tree, _ := document.(model.Tree)
	key, rest, nested := strings.Cut(path, ".")
	found := tree[key] != nil && (!nested || removeField(tree[key], rest))
	if inner, _ := tree[key].(model.Tree); found && (!nested || len(inner) == 0) {
		delete(tree, key)
	}
	return found
}

// The keys of kind's file that a profile has no field for.
var (
	clusterKeys    = []string{"containerdConfigPatches", "containerdConfigPatchesJSON6902", "kubeadmConfigPatches", "kubeadmConfigPatchesJSON6902", "networking", "pools"}
	networkingKeys = []string{"apiServerAddress", "apiServerPort", "dnsSearch"}
	nodeKeys       = []string{"extraMounts", "extraPortMappings", "image", "kubeadmConfigPatches", "kubeadmConfigPatchesJSON6902"}
)

// checkPassthrough holds kind's own keys to those that it takes, as it refuses a file with any other.
func checkPassthrough(f *engine.Facts) {
	own := f.Passthrough.Kind
	checkKeys(f, "", own, clusterKeys)
	checkKeys(f, "networking.", own["networking"], networkingKeys)
	var names []string
	for _, pool := range f.NodePools {
		names = append(names, pool.Name)
	}
	checkKeys(f, "pools.", own["pools"], names)
	pools, _ := own["pools"].(model.Tree)
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		checkKeys(f, "pools."+name+".", pools[name], nodeKeys)
	}
}

func checkKeys(f *engine.Facts, prefix string, value any, known []string) {
	tree, isMap := value.(model.Tree)
	if !isMap && value != nil {
		name := strings.TrimSuffix(prefix, ".")
		f.Fail(model.CodeConfigShape, engine.SectionKindPassthrough+"["+name+"]", name+" takes a map", "write its keys below it")
	}
	for _, key := range slices.Sorted(maps.Keys(tree)) {
		if !slices.Contains(known, key) {
			f.Fail(model.CodeConfigShape, engine.SectionKindPassthrough+"["+prefix+key+"]", fmt.Sprintf("%q cannot be passed through to kind's file", prefix+key),
				"use one of "+strings.Join(known, ", "))
		}
	}
}
