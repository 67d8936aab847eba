package kops

import (
	"cmp"
	"net"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// The names that kOps gives its API, and the labels that it reads.
const (
	apiVersion   = "kops.k8s.io/v1alpha2"
	clusterLabel = "kops.k8s.io/cluster"
	cloudLabel   = "alpha.kops.k8s.io/cloud"
)

type tree = defaults.Tree

// manifestObjects holds objects without their apiVersion and kind.
type manifestObjects struct {
	Cluster tree
	// Groups start with the control plane's.
	Groups []instanceGroup
}

// instanceGroup is an InstanceGroup.
type instanceGroup struct {
	Name   string
	Object tree
}

// buildManifest leaves passthrough out. It takes a plan with errors too.
func buildManifest(plan *defaults.Plan) manifestObjects {
	p := &plan.Effective
	kubelets := splitKubelets(plan)
	spec := tree{"authorization": tree{"rbac": tree{}}}
	put(spec, "kubernetesVersion", plan.KubernetesVersion)
	if store := p.Kops.StateStore; store != "" {
		put(spec, "configBase", store+"/"+p.Name)
	}
	if p.Registry != "registry.k8s.io" {
		put(spec, "assets.containerProxy", p.Registry)
	}
	addCloud(spec, p)
	addAccess(spec, p)
	addRanges(spec, plan)
	addNetworkPlugin(spec, p)
	addEtcd(spec, plan)
	addFeatures(spec, plan)
	for i := range plan.Components {
		if c := &plan.Components[i]; c.Name != defaults.Kubelet && c.Name != defaults.EtcdComponent {
			section, _ := c.Name.KopsSection()
			setAll(spec, section, c.KopsValues())
		}
	}
	// kOps leaves leader-elect out once the scheduler has any such field.
	if election := nested.Map(spec, "kubeScheduler", "leaderElection"); election != nil && election["leaderElect"] == nil {
		election["leaderElect"] = true
	}
	setAll(spec, "kubelet", kubelets.shared)
	setAll(spec, "masterKubelet", kubelets.controlPlane)

	metadata := tree{"name": p.Name}
	if p.Cloud.Provider == defaults.Metal {
		metadata["labels"] = tree{cloudLabel: string(defaults.Metal)}
	}
	return manifestObjects{Cluster: tree{"metadata": metadata, "spec": spec}, Groups: groups(p, kubelets.byPool)}
}

func addCloud(spec tree, p *defaults.Profile) {
	cloud := p.Cloud
	if cloud.Provider != defaults.Metal {
		put(spec, "cloudProvider", string(cloud.Provider))
	}
	put(spec, "cloudLabels", cloud.Tags)
	put(spec, "networkID", cloud.NetworkID)
	switch cloud.Provider {
	case defaults.GCE:
		put(spec, "project", cloud.Project)
	case defaults.Azure:
		putAll(spec, "cloudConfig.azure", tree{
			"subscriptionId": cloud.Azure.SubscriptionID, "tenantId": cloud.Azure.TenantID,
			"adminUser": cloud.Azure.AdminUser, "storageAccountID": cloud.Azure.StorageAccountID,
		})
	case defaults.OpenStack:
		put(spec, "cloudConfig.openstack.router.externalNetwork", cloud.ExternalNetwork)
		if p.Access.API == defaults.APIByLoadBalancer {
			putAll(spec, "cloudConfig.openstack.loadbalancer", tree{"floatingNetwork": cloud.ExternalNetwork, "method": "ROUND_ROBIN", "provider": "octavia", "useOctavia": true})
			putAll(spec, "cloudConfig.openstack.monitor", tree{"delay": "15s", "timeout": "10s", "maxRetries": 3})
		}
	}
}

func addAccess(spec tree, p *defaults.Profile) {
	access := p.Access
	if access.API == defaults.APIByDNS {
		put(spec, "api.dns", tree{})
	} else {
		put(spec, "api.loadBalancer.type", title(access.LoadBalancer))
		put(spec, "api.loadBalancer.useForInternalApi", access.LoadBalancerInCluster)
		if p.Cloud.Provider == defaults.AWS {
			put(spec, "api.loadBalancer.class", "Network")
		}
	}
	host, _, _ := net.SplitHostPort(p.ControlPlane.Endpoint)
	put(spec, "masterPublicName", cmp.Or(host, p.ControlPlane.Endpoint))
	put(spec, "additionalSans", p.ControlPlane.Names)
	put(spec, "topology.dns.type", title(access.DNS))
	put(spec, "topology.bastion.bastionPublicName", access.BastionName)
	if access.DNS != defaults.NoDNS {
		put(spec, "dnsZone", access.DNSZone)
	}
	put(spec, "kubernetesApiAccess", access.APIFrom)
	put(spec, "sshAccess", access.SSHFrom)
}

// title spells a choice as kOps does: dual-stack is DualStack.
func title[T ~string](choice T) string {
	var title string
	for word := range strings.FieldsFuncSeq(string(choice), func(r rune) bool { return r == '-' }) {
		title += strings.ToUpper(word[:1]) + word[1:]
	}
	return title
}

func addRanges(spec tree, plan *defaults.Plan) {
	p, addresses := &plan.Effective, plan.Addresses
	if networks := p.CIDRs.Network; len(networks) > 0 && (p.Cloud.Provider != defaults.DigitalOcean || p.Cloud.NetworkID == "") {
		put(spec, "networkCIDR", networks[0])
		put(spec, "additionalNetworkCIDRs", networks[1:])
	}
	put(spec, "nonMasqueradeCIDR", p.Kops.NonMasqueradeCIDR)
	if len(addresses.Pods) > 0 && p.Networking.IPFamily != defaults.IPv6 {
		put(spec, "podCIDR", addresses.Pods[0].String())
	}
	if len(addresses.Services) > 0 {
		services, dns := addresses.Services[0], addresses.ClusterDNS
		put(spec, "serviceClusterIPRange", services.String())
		// kOps holds the kubelets' DNS address against the Service's and the node-local cache's.
		if usual, _ := cidr.Nth(services, 10); dns != usual && dns.IsValid() {
			if services.Contains(dns) {
				putAll(spec, "", tree{"kubeDNS.serverIP": dns.String(), "kubelet.clusterDNS": dns.String()})
			} else {
				putAll(spec, "kubeDNS.nodeLocalDNS", tree{"enabled": true, "localIP": dns.String()})
			}
		}
	}
	if domain := p.Networking.ClusterDomain; domain != "cluster.local" {
		put(spec, "clusterDNSDomain", domain)
	}

	var subnets []any
	for _, subnet := range p.CIDRs.Subnets {
		fields := tree{}
		putAll(fields, "", tree{"name": subnet.Name, "type": title(subnet.Type), "cidr": subnet.CIDR, "ipv6CIDR": subnet.IPv6CIDR, "id": subnet.ID})
		switch p.Cloud.Provider {
		case defaults.GCE, defaults.Azure:
			put(fields, "region", p.Cloud.Region)
		case defaults.DigitalOcean:
			putAll(fields, "", tree{"region": subnet.Zone, "zone": subnet.Zone})
		default:
			put(fields, "zone", subnet.Zone)
		}
		subnets = append(subnets, fields)
	}
	put(spec, "subnets", subnets)
}

// pluginKeys are the keys under networking that choose each plugin.
var pluginKeys = map[defaults.Plugin]string{
	defaults.Calico: "calico", defaults.Cilium: "cilium", defaults.CiliumENI: "cilium", defaults.Flannel: "flannel",
	defaults.Kindnet: "kindnet", defaults.KubeRouter: "kuberouter", defaults.Kubenet: "kubenet", defaults.Kopeio: "kopeio",
	defaults.AWSVPC: "amazonvpc", defaults.GCEAlias: "gce", defaults.OwnCNI: "cni", defaults.ExternalNetwork: "external",
}

func addNetworkPlugin(spec tree, p *defaults.Profile) {
	plugin, replacesProxy, options := p.Networking.Plugin, !*p.Networking.KubeProxy, tree{}
	switch plugin {
	case defaults.CiliumENI:
		putAll(options, "", tree{"ipam": "eni", "enableNodePort": replacesProxy})
	case defaults.Cilium:
		put(options, "enableNodePort", replacesProxy)
	case defaults.Calico:
		put(options, "bpfEnabled", replacesProxy)
	case defaults.Flannel:
		put(options, "backend", "vxlan")
	}
	spec["networking"] = tree{pluginKeys[plugin]: options}
	if replacesProxy {
		spec["kubeProxy"] = tree{"enabled": false}
	}
}

func addEtcd(spec tree, plan *defaults.Plan) {
	p := &plan.Effective
	var clusters []any
	for _, name := range []string{mainStore, "events"} {
		var members []any
		for _, group := range p.ControlPlane.Groups {
			member := tree{"name": group.EtcdMember, "instanceGroup": group.Name}
			put(member, "encryptedVolume", *p.Kops.EncryptEtcdVolumes)
			members = append(members, member)
		}
		store := tree{"name": name, "etcdMembers": members}
		if name == mainStore {
			put(store, "manager.env", etcdEnvironment(plan))
		}
		clusters = append(clusters, store)
	}
	spec["etcdClusters"] = clusters
}

// keyTemplate returns the file from which the user makes the key that encrypts Secrets, or nil if there is none to make.
func keyTemplate(plan *defaults.Plan) *defaults.File {
	if i := slices.IndexFunc(plan.Files, func(file defaults.File) bool { return file.Makes != "" }); i >= 0 {
		return &defaults.File{Path: path.Base(plan.Files[i].Path), Content: plan.Files[i].Content}
	}
	return nil
}

func addFeatures(spec tree, plan *defaults.Plan) {
	for registry, urls := range plan.Effective.Kit.Mirrors {
		nested.Set(spec, urls, "containerd", "registryMirrors", strings.Replace(registry, "_default", "*", 1))
	}
	put(spec, "encryptionConfig", keyTemplate(plan) != nil)
	put(spec, "containerd.nvidiaGPU.enabled", *plan.Effective.Features.NvidiaDevicePlugin)
	var assets []any
	for _, file := range plan.Files {
		if file.Makes == "" {
			assets = append(assets, tree{
				"name": strings.TrimSuffix(path.Base(file.Path), path.Ext(file.Path)), "path": file.Path,
				"roles": []any{"ControlPlane", "APIServer"}, "content": string(file.Content),
			})
		}
	}
	put(spec, "fileAssets", assets)
}
