package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// lastDefaultRelease is the minor that aks-engine, in its final state, builds for a model that names none.
const lastDefaultRelease = 23

// modelFlagMaps are the keys of a kubernetesConfig that hold a component's flags.
var modelFlagMaps = []struct {
	key       string
	component defaults.ComponentName
}{
	{"apiServerConfig", defaults.APIServer},
	{"controllerManagerConfig", defaults.ControllerManager},
	{"cloudControllerManagerConfig", defaults.CloudControllerManager},
	{"schedulerConfig", defaults.Scheduler},
	{"kubeletConfig", defaults.Kubelet},
}

// readAPIModel reads an acs-engine or aks-engine model. Those tools ignore the case of keys.
func readAPIModel(r *Reading, root *document.Node) {
	p, properties := &r.Profile, fold(root, "properties")
	orchestrator := fold(properties, "orchestratorProfile")
	config := fold(orchestrator, "kubernetesConfig")
	fold(root, "apiVersion").Skip()
	if at := fold(orchestrator, "orchestratorType"); at != nil && !strings.EqualFold(at.Text(), "Kubernetes") {
		r.report(defaults.Error, codeUnknownFormat, at, "this model builds a "+at.Text()+" cluster, not a Kubernetes one", "give a model whose orchestratorType is Kubernetes")
	}
	r.setVersion(fold(orchestrator, "orchestratorRelease"))
	r.setVersion(fold(orchestrator, "orchestratorVersion"))
	if r.assumeVersion(lastDefaultRelease); r.VersionAssumed {
		// Such a model may be of a release older than any that the catalog knows the names of.
		r.tolerate("unknown-flag", "unknown-gate", "unknown-plugin")
	}

	p.Target, p.Cloud.Provider = defaults.Plain, defaults.Azure
	p.Cloud.Region = r.text("cloud.region", fold(root, "location"))
	if external := fold(config, "useCloudControllerManager"); !external.IsTrue() {
		p.Cloud.Controller = defaults.InTreeController
		r.mark("cloud.controller", cmp.Or(external, orchestrator))
	}
	p.Features.SecureKubelet = fold(config, "enableSecureKubelet").Bool()
	r.mark("features.secureKubelet", fold(config, "enableSecureKubelet"))
	r.modelNetwork(properties, config)
	for _, flags := range modelFlagMaps {
		r.modelFlags(scope{component: flags.component}, fold(config, flags.key))
	}
	if mode := fold(config, "kubeProxyMode"); mode.Peek() != "" {
		r.putFlag(scope{component: defaults.Proxy}, "proxy-mode", defaults.FlagValue{mode.Text()}, mode)
	}
	for _, addon := range fold(config, "addons").Items() {
		if fold(addon, "name").Peek() == "nvidia-device-plugin" && fold(addon, "enabled") != nil {
			p.Features.NvidiaDevicePlugin = fold(addon, "enabled").Bool()
			addon.Skip()
		}
	}
	r.modelMaster(properties)
	for _, pool := range fold(properties, "agentPoolProfiles").Items() {
		r.modelPool(pool)
	}

	r.secret(fold(properties, "certificateProfile"))
	r.secret(fold(config, "etcdEncryptionKey"))
	r.dropSecrets(root)
	for _, unread := range root.Unread() {
		if unread.Rest() != nil {
			r.leaveOut(unread, "kubewiz configures the components, and builds no machines")
		}
	}
	r.makeUp("target", "kubewiz writes no API models: the profile gives plain files, with kubewiz's defaults for Azure", "compare them with a node's before you use them there")
}

func (r *Reading) modelNetwork(properties, config *document.Node) {
	p := &r.Profile
	plugin, policy := r.text("networking.plugin", fold(config, "networkPlugin")), r.text("networking.policy", fold(config, "networkPolicy"))
	if plugin == "" {
		// Early models chose the plugin through the policy.
		plugin = map[string]string{"none": "kubenet", "calico": "kubenet", "cilium": "cilium", "antrea": "antrea"}[policy]
	}
	switch plugin {
	case "", "azure":
		p.Networking.Plugin = defaults.AzureCNI
	case "antrea":
		p.Networking.Plugin = defaults.OwnCNI
	default:
		p.Networking.Plugin = defaults.Plugin(plugin)
	}
	if policy == "antrea" && plugin != policy {
		r.leaveOut(fold(config, "networkPolicy"), "kubewiz does not know Antrea")
	} else if policy != plugin && policy != "none" || policy == "azure" {
		p.Networking.Policy = defaults.Policy(policy)
	}
	if fold(properties, "featureFlags", "enableIPv6DualStack").IsTrue() {
		p.Networking.IPFamily = defaults.DualStack
	} else if fold(properties, "featureFlags", "enableIPv6Only").IsTrue() {
		p.Networking.IPFamily = defaults.IPv6
	}
	r.ranges("cidrs.pods", &p.CIDRs.Pods, fold(config, "clusterSubnet"))
	r.ranges("cidrs.services", &p.CIDRs.Services, fold(config, "serviceCidr"))
	r.ranges("cidrs.network", &p.CIDRs.Network, fold(properties, "masterProfile", "vnetCidr"))
	p.CIDRs.ClusterDNS = r.text("cidrs.clusterDNS", fold(config, "dnsServiceIP"))
}

func (r *Reading) modelFlags(s scope, flags *document.Node) {
	arguments := flagMap(flags)
	for i := range arguments {
		arguments[i].name = strings.TrimLeft(arguments[i].name, "-")
		if arguments[i].value == `""` || arguments[i].value == `""""` {
			arguments[i].value = ""
		}
	}
	flags.Skip()
	r.setArguments(s, arguments)
}

func (r *Reading) modelMaster(properties *document.Node) {
	p, plane := &r.Profile, &r.Profile.ControlPlane
	master := fold(properties, "masterProfile")
	if hosted := fold(properties, "hostedMasterProfile"); hosted != nil && master == nil {
		master, plane.Hosted = hosted, true
	}
	r.mark("controlPlane", master)
	prefix := r.text("name", fold(master, "dnsPrefix"))
	if p.Name = dnsName(prefix, "kubernetes"); prefix == "" {
		r.makeUp("name", "the model has no dnsPrefix, so the profile is named kubernetes", "correct name")
	}
	plane.Count = fold(master, "count").Int()
	r.mark("controlPlane.count", fold(master, "count"))
	plane.MachineType = r.text("controlPlane.machineType", fold(master, "vmSize"))
	plane.Endpoint = r.text("controlPlane.endpoint", fold(master, "fqdn"))
	switch {
	case plane.Endpoint != "":
	case prefix != "" && p.Cloud.Region != "":
		plane.Endpoint = p.Name + "." + dnsName(p.Cloud.Region, "") + ".cloudapp.azure.com:443"
	case plane.Count != nil && *plane.Count > 1:
		plane.Endpoint = "api." + p.Name + ".invalid:443"
		r.makeUp("controlPlane.endpoint", "the API's name needs the model's dnsPrefix and location, so the profile has a stand-in", "correct controlPlane.endpoint")
	}
	r.modelFlags(controlPlaneKubelet, fold(master, "kubernetesConfig", "kubeletConfig"))
}

func (r *Reading) modelPool(at *document.Node) {
	name := r.newPool(fold(at, "name").Text(), at)
	pool, field := r.pool(name), "pools["+name+"]"
	if stated := fold(at, "name").Peek(); stated != name {
		r.report(defaults.Warning, codeMadeUp, at, fmt.Sprintf("%q cannot name a pool, so this one is called %s", stated, name), "give each pool a lower-case name of its own")
	}
	pool.Min, pool.Max = fold(at, "count").Int(), fold(at, "count").Int()
	r.mark(field+".max", fold(at, "count"))
	pool.MachineType = r.text(field+".machineType", fold(at, "vmSize"))
	if os := strings.ToLower(r.text(field+".os", fold(at, "osType"))); os != string(defaults.Linux) {
		pool.OS = defaults.OS(os)
	}
	pool.KubernetesVersion = r.text(field+".kubernetesVersion", fold(at, "orchestratorVersion"))
	pool.Labels = fold(at, "customNodeLabels").TextMap()
	for _, label := range fold(at, "customNodeLabels").Entries() {
		r.mark(field+".labels["+label.Key()+"]", label)
	}
	pool.Tags = fold(at, "customVMTags").TextMap()
	r.modelFlags(scope{defaults.Kubelet, name}, fold(at, "kubernetesConfig", "kubeletConfig"))
}

// fold is Get for formats that ignore the case of keys.
func fold(node *document.Node, keys ...string) *document.Node {
	for _, key := range keys {
		entries := node.Entries()
		i := slices.IndexFunc(entries, func(entry *document.Node) bool { return strings.EqualFold(entry.Key(), key) })
		if i < 0 || entries[i].IsNull() {
			return nil
		}
		node = entries[i]
	}
	return node
}
