package talos

import (
	"encoding/json"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

const allNodes = "all"

func patchFile(pool string) string { return "patches/" + pool + ".yaml" }

// versionComment starts a line of the header. No key of a patch says which release it is for, and check and import need that.
const versionComment = "# talos-version: "

type writer struct{ *export.Files }

func (w writer) newPatch() *patch {
	return &patch{inDocuments: w.Profile.Talos.Layout == model.TalosDocuments, body: tree{}}
}

func (w writer) add(name, pool, reason string, p *patch) {
	file := w.InOutput(pool, patchFile(name), export.Patch, reason)
	if name == allNodes {
		file.Header += versionComment + w.Profile.Talos.Version + "\n"
	}
	w.AddYAML(file, p.documents()...)
}

func write(files *export.Files) {
	w := writer{files}
	kubelets := export.Kubelets(w.Plan)
	nodes := make([]map[place]any, len(kubelets))
	for i, kubelet := range kubelets {
		nodes[i] = w.nodeSettings(kubelet)
	}
	all := w.clusterPatch()
	all.putAll(takeCommon(nodes))
	w.add(allNodes, "", "talosctl gen config applies it to every node", all)

	for i, kubelet := range kubelets {
		p, role := w.newPatch(), "worker"
		if kubelet.Pool == model.ControlPlanePool {
			role = "controlplane"
			w.putControlPlane(p)
		}
		p.put(machineType, role)
		p.putAll(nodes[i])
		w.add(kubelet.Pool, kubelet.Pool, "talosctl applies it to the pool's nodes", p)
	}
}

func (w writer) clusterPatch() *patch {
	p, ranges := w.newPatch(), w.Profile.CIDRs
	p.put(clusterName, w.Plan.Name)
	if w.Profile.ControlPlane.Address() != "" {
		p.put(endpoint, endpointURL(w.Plan))
	}
	if domain := w.Profile.Networking.ClusterDomain; domain != "cluster.local" {
		p.put(dnsDomain, domain)
	}
	// With an IPv6 address as the endpoint, talosctl starts from other ranges.
	if !slices.Equal(ranges.Pods, []string{"10.244.0.0/16"}) || !slices.Equal(ranges.Services, []string{"10.96.0.0/12"}) || isIPv6URL(endpointURL(w.Plan)) {
		p.put(podRanges, textsOf(w.Plan.Addresses.Pods))
		p.put(serviceRange, textsOf(w.Plan.Addresses.Services))
	}
	if p.inDocuments {
		w.putMasks(p)
	}
	if provider := w.Plan.SharedKubelet.Setting("cloud-provider"); provider != nil && provider.Implied {
		p.put(externalCloud, true)
	}
	w.putMirrors(p)
	return p
}

func isIPv6URL(url string) bool { return strings.Contains(url, "[") }

func textsOf(ranges []netip.Prefix) (texts []string) {
	for _, prefix := range ranges {
		texts = append(texts, prefix.String())
	}
	return texts
}

func endpointURL(plan *model.Plan) string {
	return plan.Effective.ControlPlane.URL(export.PortNumber(plan.Component(model.APIServer, "").Effective("secure-port")))
}

func (w writer) putMasks(p *patch) {
	if mask := w.Plan.Addresses.NodeMaskIPv4; mask != 0 && mask != 24 {
		p.put(maskIPv4, mask)
	}
	if mask := w.Plan.Addresses.NodeMaskIPv6; mask != 0 && mask != 64 {
		p.put(maskIPv6, mask)
	}
}

// putMirrors uses the documents that took the place of machine.registries in 1.12, whatever the layout.
func (w writer) putMirrors(p *patch) {
	mirrors := w.Profile.Kit.Mirrors
	for _, registry := range slices.Sorted(maps.Keys(mirrors)) {
		name := registry
		if registry == "_default" { // containerd's word for every registry.
			name = "*"
		}
		if w.Profile.Talos.Minor() < firstNetworkDocuments {
			nested.Set(p.body, mirrors[registry], "machine", "registries", "mirrors", name, "endpoints")
			continue
		}
		var endpoints []any
		for _, url := range mirrors[registry] {
			endpoints = append(endpoints, tree{"url": url})
		}
		p.named = append(p.named, export.Document{APIVersion: apiVersion, Kind: "RegistryMirrorConfig", Body: tree{"name": name, "endpoints": endpoints}})
	}
}

// nodeSettings says all that Talos would not give a pool's kubelet and Node unasked.
func (w writer) nodeSettings(kubelet *model.Component) map[place]any {
	values := map[place]any{{key: kubeletSection.key("image")}: kubeletImage + ":v" + strings.ReplaceAll(kubelet.Version.String(), "+", "_")}
	rest := stated(kubelet, func(s *model.Setting) bool {
		items := catalog.Items(s.Value)
		switch {
		case s.Flag == "node-labels":
			for _, label := range items {
				name, value, _ := strings.Cut(label, "=")
				values[place{nodeLabels, name}] = value
			}
		case s.Flag == "register-with-taints" && w.Profile.Talos.Layout == model.TalosDocuments && len(taintMap(items)) == len(items):
			for name, value := range taintMap(items) {
				values[place{nodeTaints, name}] = value
			}
		case s.Flag == "cluster-dns" && s.Via == model.ViaFile:
			values[place{key: clusterDNS}] = items
		default:
			return false
		}
		return true
	})
	if kubelet.Pool == model.ControlPlanePool && w.Profile.ControlPlane.TakesPods() && w.Profile.Talos.Layout == model.TalosDocuments {
		values[place{nodeTaints, controlPlaneTaint}] = deletion
	}
	kubeletSection.collect(values, rest)
	return values
}

// taintMap spells taints as Talos does: value:Effect or Effect, by key.
func taintMap(taints []string) map[string]string {
	byKey := map[string]string{}
	for _, taint := range taints {
		end := strings.IndexAny(taint, "=:")
		byKey[taint[:end]] = strings.TrimPrefix(taint[end+1:], ":")
	}
	return byKey
}

// stated gives a component with only what a patch must say. A setting for which Talos has a key of its own is left to ownKey.
func stated(c *model.Component, ownKey func(*model.Setting) bool) *model.Component {
	rest := &model.Component{Name: c.Name}
	for _, s := range c.Settings {
		if s.Added != nil {
			s.Value = strings.Join(s.Added, ",")
		}
		if !s.Implied && !ownKey(&s) {
			rest.Settings = append(rest.Settings, s)
		}
	}
	return rest
}

// collect adds a component's flags and config fields.
func (s section) collect(values map[place]any, c *model.Component) {
	for _, setting := range c.Settings {
		switch at := (place{s.key("extraArgs"), setting.Flag}); {
		case setting.Via != model.ViaFlag:
		case len(setting.Repeats) > 1:
			values[at] = setting.Repeats
		default:
			values[at] = setting.Value
		}
	}
	for field, value := range export.ConfigDocument(c, func(*model.Setting) bool { return true }).Body {
		values[place{s.config, field}] = value
	}
}

func (w writer) putControlPlane(p *patch) {
	for _, s := range controlPlaneSections {
		if c := w.Plan.Component(s.component, ""); c != nil {
			putComponent(p, s, c)
		}
	}
	if names := w.Profile.ControlPlane.Names; len(names) > 0 {
		p.put(apiNames, names)
	}
	ownPlugin, noProxy := w.Profile.Networking.Plugin != model.Flannel, !*w.Profile.Networking.KubeProxy
	for _, choice := range []struct {
		made  bool
		key   key
		value any
	}{
		{ownPlugin && !p.inDocuments, cniName, "none"},
		{ownPlugin && p.inDocuments, key{document: flannelKind}, deletion},
		{noProxy && !p.inDocuments, proxyDisabled, true},
		{noProxy && p.inDocuments, proxyEnabled, false},
		{w.Profile.ControlPlane.TakesPods() && !p.inDocuments, schedulable, true},
	} {
		if choice.made {
			p.put(choice.key, choice.value)
		}
	}
	w.putFeatures(p)
}

func putComponent(p *patch, s section, c *model.Component) {
	values := map[place]any{}
	if c.Image != "" {
		values[place{key: s.key("image")}] = c.Image
	}
	s.collect(values, stated(c, func(setting *model.Setting) bool {
		switch {
		case c.Name == model.APIServer && setting.Flag == "secure-port":
			p.put(apiPort, json.Number(export.PortNumber(setting.Value)))
		case setting.Flag == "proxy-mode" && setting.Value != "":
			p.put(proxyMode, setting.Value)
		default:
			return false
		}
		return true
	}))
	p.putAll(values)

	var volumes []any
	for _, mount := range c.Mounts {
		volumes = append(volumes, tree{"hostPath": model.TalosHostPath(mount.Path), "mountPath": mount.Path, "readonly": !mount.Writable})
	}
	if volumes != nil {
		p.put(s.key("extraVolumes"), volumes)
	}
}
