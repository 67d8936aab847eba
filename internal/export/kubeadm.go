package export

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

const (
	kubeadmFile   = "kubeadm.yaml"
	discoveryFile = "/etc/kubernetes/discovery.conf"
)

func joinFile(pool string) string { return "join-" + pool + ".yaml" }

// kubeadm renders for one version of kubeadm's configuration.
type kubeadm struct {
	*renderer
	apiVersion string
	// listArgs is true where extra arguments are a list, and not a map.
	listArgs bool
}

func renderKubeadm(r *renderer) {
	k := kubeadm{renderer: r, apiVersion: "kubeadm.k8s.io/v1beta3"}
	if r.plan.Version.Minor >= 31 {
		k.apiVersion, k.listArgs = "kubeadm.k8s.io/v1beta4", true
	}
	patches := kubeletPatches(r.plan)
	for _, kubelet := range kubelets(r.plan) {
		patch := patches[kubelet.Pool]
		controlPlane := kubelet.Pool == defaults.ControlPlanePool
		if controlPlane {
			k.addControlPlane(k.node(kubelet, patch))
		}
		if !controlPlane || *r.profile.ControlPlane.Count > 1 {
			k.addYAML(joinFile(kubelet.Pool), k.joinConfiguration(kubelet.Pool, k.node(kubelet, patch)))
		}
		if len(patch) > 0 {
			k.addYAML(onNode(kubelet.Pool, patchFile), document{body: patch})
		}
	}
}

func (k kubeadm) addControlPlane(node tree) {
	shared := &k.plan.SharedKubelet
	documents := []document{
		k.initConfiguration(node),
		k.clusterConfiguration(),
		// The container runtime has to agree with the cgroup driver, so it is stated even where implied.
		configDocument(shared, func(s *defaults.Setting) bool { return !s.Implied || s.Flag == "cgroup-driver" }),
	}
	if proxy := k.plan.Component(defaults.Proxy, ""); proxy != nil {
		documents = append(documents, configDocument(proxy, func(s *defaults.Setting) bool { return !s.Implied || s.Flag == "cluster-cidr" }))
	}
	k.addYAML(kubeadmFile, documents...)
	k.addConfig(defaults.ControlPlanePool, k.plan.Component(defaults.Scheduler, ""))
	k.addCompanions()
}

// document lays the passthrough for its kind over a body.
func (k kubeadm) document(kind string, body tree) document {
	mergeInto(body, nested.Map(k.profile.Passthrough.Kubeadm, kind))
	delete(body, "apiVersion")
	delete(body, "kind")
	return document{k.apiVersion, kind, body}
}

func (k kubeadm) initConfiguration(body tree) document {
	k.putLocalEndpoint(body, "localAPIEndpoint", k.profile.ControlPlane.AdvertiseAddress)
	if !*k.profile.Networking.KubeProxy {
		body["skipPhases"] = []any{"addon/kube-proxy"}
	}
	return k.document("InitConfiguration", body)
}

// putLocalEndpoint says where one node's API server listens. "::" has kubeadm look for an IPv6 address.
func (k kubeadm) putLocalEndpoint(body tree, at, address string) {
	if services := k.plan.Addresses.Services; address == "" && services[0].Addr().Is6() {
		address = "::"
	}
	putAny(body, at+".advertiseAddress", address)
	if port := k.plan.Component(defaults.APIServer, "").Setting("secure-port"); !port.Implied {
		put(body, at+".bindPort", json.Number(portNumber(port.Value)))
	}
}

func (k kubeadm) joinConfiguration(pool string, body tree) document {
	put(body, "discovery.file.kubeConfigPath", discoveryFile)
	if pool == defaults.ControlPlanePool {
		body["controlPlane"] = tree{}
		k.putLocalEndpoint(body, "controlPlane.localAPIEndpoint", "")
	}
	join := k.document("JoinConfiguration", body)
	mergeInto(body, nested.Map(k.profile.Passthrough.Kubeadm, "pools", pool))
	if discovery := nested.Map(body, "discovery"); discovery["bootstrapToken"] != nil {
		delete(discovery, "file")
	}
	return join
}

// node is what init and join files say alike: the kubelet's flags and the folder of its patch.
func (k kubeadm) node(kubelet *defaults.Component, patch tree) tree {
	body := tree{}
	k.putArguments(body, "nodeRegistration.kubeletExtraArgs", arguments(kubelet, func(s *defaults.Setting) bool {
		return !s.Implied && s.Flag != flagSocket && (s.Flag != flagTaints || kubelet.Pool == defaults.ControlPlanePool)
	}))
	// A named pipe is stated even where implied, as nothing else in the file says that the node runs Windows.
	if socket := kubelet.Setting(flagSocket); socket != nil && (!socket.Implied || strings.HasPrefix(socket.Value, "npipe:")) {
		put(body, "nodeRegistration.criSocket", socket.Value)
	}
	// On the control plane this field would take the place of kubeadm's own taint.
	if taints := kubelet.Setting(flagTaints); taints != nil && kubelet.Pool != defaults.ControlPlanePool {
		put(body, "nodeRegistration.taints", taints.Data())
	}
	if len(patch) > 0 {
		put(body, "patches.directory", path.Dir(patchFile))
	}
	return body
}

const (
	flagSocket = "container-runtime-endpoint"
	flagTaints = "register-with-taints"
)

func (k kubeadm) clusterConfiguration() document {
	body := tree{"clusterName": k.plan.Name, "kubernetesVersion": "v" + k.plan.KubernetesVersion, "imageRepository": k.profile.Registry}
	putAny(body, "controlPlaneEndpoint", k.profile.ControlPlane.Endpoint)
	put(body, "networking.dnsDomain", k.profile.Networking.ClusterDomain)
	put(body, "networking.serviceSubnet", strings.Join(k.profile.CIDRs.Services, ","))
	if k.plan.Component(defaults.ControllerManager, "").Setting("cluster-cidr") != nil {
		putAny(body, "networking.podSubnet", strings.Join(k.profile.CIDRs.Pods, ","))
	}
	if !*k.profile.Networking.KubeProxy && k.listArgs {
		put(body, "proxy.disabled", true)
	}
	k.putExternalEtcd(body)

	for key, name := range map[string]defaults.ComponentName{
		"apiServer": defaults.APIServer, "controllerManager": defaults.ControllerManager, "scheduler": defaults.Scheduler,
	} {
		c := k.plan.Component(name, "")
		k.putArguments(body, key+".extraArgs", arguments(c, func(s *defaults.Setting) bool {
			return !s.Implied && (name != defaults.APIServer || s.Flag != "secure-port")
		}))
		own, _ := nested.Map(k.profile.Passthrough.Kubeadm, "ClusterConfiguration", key)["extraVolumes"].([]any)
		putAny(body, key+".extraVolumes", extraVolumes(c.Mounts, own))
	}
	return k.document("ClusterConfiguration", body)
}

func (k kubeadm) putExternalEtcd(body tree) {
	if len(k.profile.Etcd.Servers) == 0 {
		return
	}
	put(body, "etcd.external.endpoints", k.profile.Etcd.Servers)
	apiServer := k.plan.Component(defaults.APIServer, "")
	for field, flag := range map[string]string{"caFile": "etcd-cafile", "certFile": "etcd-certfile", "keyFile": "etcd-keyfile"} {
		if s := apiServer.Setting(flag); s != nil {
			putAny(body, "etcd.external."+field, s.Value)
		}
	}
}

func (k kubeadm) putArguments(body tree, at string, args []argument) {
	var list []any
	byName := tree{}
	for _, arg := range args {
		list = append(list, tree{"name": arg.name, "value": arg.value})
		byName[arg.name] = arg.value
	}
	switch {
	case len(args) == 0:
	case k.listArgs:
		put(body, at, list)
	default:
		put(body, at, byName)
	}
}

// extraVolumes leaves out a mount that the user's own volumes reach into, or that would hide one of them.
func extraVolumes(mounts []defaults.Mount, own []any) []any {
	var volumes []any
	for _, mount := range mounts {
		if slices.ContainsFunc(own, func(volume any) bool {
			fields, _ := volume.(tree)
			at, _ := fields["mountPath"].(string)
			at = path.Clean(at) + "/"
			return strings.HasPrefix(mount.Path+"/", at) || strings.HasPrefix(at, mount.Path+"/")
		}) {
			continue
		}
		volume := tree{"name": mount.Name, "hostPath": mount.Path, "mountPath": mount.Path, "pathType": hostPathType(mount)}
		if !mount.Writable {
			volume["readOnly"] = true
		}
		volumes = append(volumes, volume)
	}
	return volumes
}
