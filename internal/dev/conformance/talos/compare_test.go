//go:build conformance

package talos

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

var sections = map[model.ComponentName][]string{
	model.APIServer: {"cluster", "apiServer"}, model.ControllerManager: {"cluster", "controllerManager"}, model.Scheduler: {"cluster", "scheduler"},
	model.Proxy: {"cluster", "proxy"}, model.EtcdComponent: {"cluster", "etcd"}, model.Kubelet: {"machine", "kubelet"},
}

// ownKeys are the settings that Talos takes from a key of its own, by the setting's flag.
var ownKeys = map[string]string{
	"cluster-cidr": "cluster.network.podSubnets", "service-cluster-ip-range": "cluster.network.serviceSubnets", "cluster-domain": "cluster.network.dnsDomain",
	"cluster-dns": "machine.kubelet.clusterDNS", "seccomp-default": "machine.kubelet.defaultRuntimeSeccompProfileEnabled", "node-labels": "machine.nodeLabels",
	"secure-port": "cluster.controlPlane.localAPIServerPort", "service-account-issuer": "cluster.controlPlane.endpoint", "proxy-mode": "cluster.proxy.mode",
}

func at(config model.Tree, path string) any { return nested.Get(config, strings.Split(path, ".")...) }

// flagText spells a key's value as the flag would.
func flagText(value any) string {
	var items []string
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			items = append(items, fmt.Sprint(item))
		}
	case model.Tree:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, fmt.Sprint(key, "=", value[key]))
		}
	default:
		return fmt.Sprint(value)
	}
	return strings.Join(items, ",")
}

func jsonText(value any) string {
	text, _ := json.Marshal(value) // All of it came from YAML.
	return string(text)
}

// compare holds a component's preview against a machine configuration, both ways.
func compare(plan *model.Plan, planned *model.Component, config model.Tree) (faults []error) {
	expect := func(name string, got, want any) {
		if got != want {
			faults = append(faults, fmt.Errorf("%s %s: %s is %v, and the preview has %v", planned.Name, planned.Pool, name, got, want))
		}
	}
	section := nested.Map(config, sections[planned.Name]...)
	arguments, fields := nested.Map(section, "extraArgs"), nested.Map(section, "config")
	if planned.Name == model.Kubelet {
		fields = nested.Map(section, "extraConfig")
		expect("the image", section["image"], "ghcr.io/siderolabs/kubelet:v"+planned.Version.String())
		expect("the external cloud", at(config, "cluster.externalCloudProvider.enabled") == true, planned.Effective("cloud-provider") == "external")
	} else if planned.Image != "" {
		expect("the image", section["image"], planned.Image)
	}
	for _, s := range planned.Settings {
		if s.Added != nil {
			s.Value = strings.Join(s.Added, ",")
		}
		own := at(config, ownKeys[s.Flag])
		switch {
		case s.Flag == "secure-port" && planned.Name != model.APIServer:
		case own != nil:
			expect(s.Flag, flagText(own), strings.ReplaceAll(s.Value, model.FirstNode, "192.0.2.10"))
		case s.Implied:
		case s.Via == model.ViaFlag:
			expect(s.Flag, arguments[s.Flag], s.Value)
			delete(arguments, s.Flag)
		default:
			expect(s.Field, jsonText(at(fields, s.Field)), jsonText(s.Data()))
			nested.Remove(fields, strings.Split(s.Field, ".")...)
		}
	}
	expect("what else it is given", flagText(arguments)+flagText(fields), "")
	if planned.Name == model.APIServer {
		compareCluster(plan, planned, config, expect)
	}
	return faults
}

func compareCluster(plan *model.Plan, apiServer *model.Component, config model.Tree, expect func(name string, got, want any)) {
	p := &plan.Effective
	expect("Flannel", at(config, "cluster.network.cni.name") != "none", p.Networking.Plugin == model.Flannel)
	expect("kube-proxy", at(config, "cluster.proxy.disabled") != true, *p.Networking.KubeProxy)
	expect("scheduling", at(config, "cluster.allowSchedulingOnControlPlanes") == true, p.ControlPlane.TakesPods())
	expect("encryption", at(config, "cluster.secretboxEncryptionSecret") != nil, apiServer.Effective("encryption-provider-config") != "")
	expect("the audit policy", at(config, "cluster.apiServer.auditPolicy.omitStages") != nil, p.Features.Audit || p.Features.Hardening == model.CIS)
	for _, name := range p.ControlPlane.Names {
		expect("the name "+name, slices.Contains(catalog.Items(flagText(at(config, "cluster.apiServer.certSANs"))), name), true)
	}
	for _, mount := range apiServer.Mounts {
		expect("the mount "+mount.Path, strings.Contains(jsonText(at(config, "cluster.apiServer.extraVolumes")), `"mountPath":"`+mount.Path+`"`), true)
	}
}
