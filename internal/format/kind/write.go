package kind

import (
	"bytes"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/format/kubeadm"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

type writer struct {
	*export.Files
	kubeadm kubeadm.EmbeddedWriter
	// gates are those that every component has alike, and so go into kind's own key.
	gates tree
}

func write(files *export.Files) {
	w := writer{Files: files, kubeadm: kubeadm.NewEmbeddedWriter(files), gates: commonGates(files.Plan)}
	parts := []export.Part{w.Encoded(export.Document{APIVersion: apiVersion, Kind: cluster.Name, Body: tree{"name": w.Plan.Name}}), w.settings, text("nodes:\n")}
	for _, kubelet := range export.Kubelets(w.Plan) {
		parts = append(parts, w.pool(kubelet)...)
	}
	w.AddParts(w.InOutput("", fileName, export.InstallerConfig, "kind create cluster reads it"), parts...)
	w.AddConfig(model.ControlPlanePool, w.Plan.Component(model.Scheduler, ""))
	w.AddCompanions()
	w.addMirrors()
}

func text(lines string) export.Part { return func() ([]byte, error) { return []byte(lines), nil } }

// settings are the keys for the cluster as a whole, in the order of kind's own manual.
func (w writer) settings() ([]byte, error) {
	config := w.Plan.Component(model.APIServer, "").Effective(flagRuntimeConfig)
	patches, err := w.patchTexts(w.clusterPatches()...)
	if err != nil {
		return nil, err
	}
	body := tree{"networking": w.networking(), "featureGates": w.gates, "runtimeConfig": runtimeConfig(config), keyPatches: patches}
	if len(w.Profile.Kit.Mirrors) > 0 {
		body[keyContainerdPatches] = []any{mirrorsPatch}
	}
	kubeadm.MergeInto(body, w.Profile.Passthrough.Kind)
	return w.inOrder(body, "networking", "featureGates", "runtimeConfig", keyPatches, keyJSONPatches, keyContainerdPatches, keyContainerdPatches+"JSON6902")
}

// inOrder encodes those of the keys that hold something.
func (w writer) inOrder(body tree, keys ...string) ([]byte, error) {
	var lines []byte
	for _, key := range keys {
		if isEmpty(body[key]) {
			continue
		}
		more, err := w.Encoded(export.Document{Body: tree{key: body[key]}})()
		if err != nil {
			return nil, err
		}
		lines = append(lines, more...)
	}
	return lines, nil
}

func isEmpty(value any) bool {
	switch value := value.(type) {
	case tree:
		return len(value) == 0
	case []any:
		return len(value) == 0
	}
	return value == nil
}

func (w writer) networking() tree {
	network, body := w.Profile.Networking, tree{}
	if network.IPFamily != model.IPv4 {
		body["ipFamily"] = string(network.IPFamily)
	}
	if pods := strings.Join(w.Profile.CIDRs.Pods, ","); pods != usualPods[network.IPFamily] {
		body["podSubnet"] = pods
	}
	if services := strings.Join(w.Profile.CIDRs.Services, ","); services != usualServices[network.IPFamily] {
		body["serviceSubnet"] = services
	}
	if network.Plugin != model.Kindnet {
		body["disableDefaultCNI"] = true
	}
	if mode := w.proxyMode(); mode != usualProxyMode {
		body["kubeProxyMode"] = mode
	}
	return body
}

// proxyMode is the value of kind's own key. A mode that it does not take is left to a patch.
func (w writer) proxyMode() string {
	proxy := w.Plan.Component(model.Proxy, "")
	if proxy == nil {
		return noProxy
	}
	if mode := proxy.Effective(flagProxyMode); mode != noProxy && slices.Contains(proxyModes, mode) {
		return mode
	}
	return usualProxyMode
}

// pool lists the nodes of a kubelet's pool. A comment names the pool, as kind has no key for that.
func (w writer) pool(kubelet *model.Component) []export.Part {
	role, size, comment := roleControlPlane, *w.Profile.ControlPlane.Count, ""
	if i := slices.IndexFunc(w.Profile.Pools, func(pool model.Pool) bool { return pool.Name == kubelet.Pool }); i >= 0 {
		role, size, comment = roleWorker, *w.Profile.Pools[i].Min, " "+poolComment+kubelet.Pool
	}
	if size == 0 {
		return nil
	}
	mounts := w.mounts(kubelet.Pool, w.kubeadm.AddPatch(kubelet.Pool))
	parts := make([]export.Part, size)
	for i := range parts {
		parts[i] = func() ([]byte, error) {
			lines, err := w.node(kubelet, mounts, i == 0)
			return append([]byte("- role: "+role+comment+"\n"), indent(lines)...), err
		}
	}
	return parts
}

func (w writer) node(kubelet *model.Component, mounts []any, first bool) ([]byte, error) {
	patch, labels := w.nodePatch(kubelet, first)
	patches, err := w.patchTexts(patch)
	if err != nil {
		return nil, err
	}
	body := tree{"image": nodeImage(kubelet.Version), "labels": labels, "extraMounts": mounts, keyPatches: patches}
	kubeadm.MergeInto(body, ownNodeKeys(w.Profile, kubelet.Pool))
	if !first {
		delete(body, "extraPortMappings") // A port of the machine can lead to one node only.
	}
	return w.inOrder(body, "image", "labels", "extraMounts", "extraPortMappings", keyPatches, keyJSONPatches)
}

func ownNodeKeys(p *model.Profile, pool string) tree {
	return nested.Map(p.Passthrough.Kind, "pools", pool)
}

func nodeImage(version model.Version) string {
	return imageName + ":v" + strings.ReplaceAll(version.String(), "+", "_")
}

func indent(lines []byte) []byte {
	var indented []byte
	for line := range bytes.Lines(lines) {
		indented = append(append(indented, "  "...), line...)
	}
	return indented
}
