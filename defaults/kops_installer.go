package defaults

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cloud"
)

const (
	kopsCA            = "/srv/kubernetes/ca.crt"
	kopsVolumePlugins = "/usr/libexec/kubernetes/kubelet-plugins/volume/exec/"
	kopsKeysPath      = "/openid/v1/jwks"
)

// kopsAPIServerFiles are in kopsAPIServerFolder, by their flags.
var kopsAPIServerFiles = map[string]string{
	"etcd-cafile": "etcd-ca.crt", "etcd-certfile": "etcd-client.crt", "etcd-keyfile": "etcd-client.key",
	"kubelet-client-certificate": "kubelet-api.crt", "kubelet-client-key": "kubelet-api.key",
	"proxy-client-cert-file": "apiserver-aggregator.crt", "proxy-client-key-file": "apiserver-aggregator.key",
	"requestheader-client-ca-file": "apiserver-aggregator-ca.crt",
	"tls-cert-file":                "server.crt", "tls-private-key-file": "server.key",
	flagAccountKeys: "service-account.pub", "service-account-signing-key-file": "service-account.key",
}

// Install sets what kOps gives a component unasked. Where a rule says the same as kOps, it runs here too.
func (kopsTarget) Install(f *facts, c *component) {
	switch c.Name {
	case APIServer:
		kopsAPIServer(f, c)
	case ControllerManager:
		kopsControllerManager(f, c)
	case Scheduler:
		kopsScheduler(f, c)
	case Kubelet:
		kopsKubelet(f, c)
	case Proxy:
		kopsProxy(f, c)
	case CloudControllerManager:
		kopsCloudController(f, c)
		return
	}
	c.set("v", "2", "kOps has every component log what it changes", "")
	if registry := depict(f.kopsSpec("assets", "containerRegistry")); registry != "" {
		c.Image = strings.Replace(c.Image, f.Registry, registry, 1)
	}
	if c.Name != Kubelet {
		c.Image = cmp.Or(depict(f.kopsSpec(kopsSection(string(c.Name)), "image")), c.Image)
	}
}

func kopsAPIServer(f *facts, c *component) {
	installAPIServer(f, c)
	for flag, file := range kopsAPIServerFiles {
		c.revalue(flag, kopsAPIServerFolder+file)
	}
	c.revalue("kubelet-preferred-address-types", "InternalIP,Hostname,ExternalIP")
	c.revalue("requestheader-allowed-names", "aggregator")
	c.revalue("secure-port", "443")
	c.revalue("etcd-servers", "https://127.0.0.1:4001")
	c.remove("etcd-servers-overrides")
	if stores := kopsEtcdOverrides(f); len(stores) > 0 {
		c.set("etcd-servers-overrides", strings.Join(stores, ","), "what changes often is kept in an etcd cluster of its own", fieldEtcdManager)
	}

	plugins := kopsPlugins
	if f.version.Minor < 26 {
		plugins = without(plugins, []string{"ValidatingAdmissionPolicy"})
	}
	c.remove(flagEnabledPlugins)
	c.set(flagEnabledPlugins, strings.Join(plugins, ","), "kOps names its admission plugins; NodeRestriction keeps a kubelet to its own Node and pods", "")
	c.set("anonymous-auth", "false", reasonNoAnonymous+"; kOps probes health through a sidecar", "")
	c.set("api-audiences", "kubernetes.svc.default", "the audience that pods' tokens are issued for", "")
	c.set("apiserver-count", strconv.Itoa(*f.ControlPlane.Count), "one for each etcd member", fieldCount)
	c.set("storage-backend", "etcd3", "the protocol that kOps's etcd speaks", "")
	address := "0.0.0.0"
	if f.provides(svcPodRanges) {
		address = "::"
	}
	c.set("bind-address", address, "the API is served on all of the node's addresses", fieldIPFamily)
	issuer := kopsIssuer(f)
	c.revalue(flagIssuer, issuer)
	c.set(flagKeysURL, issuer+kopsKeysPath, "where others fetch the keys that verify pods' tokens", fieldName)
	if f.version.Minor < 33 {
		c.set("cloud-provider", "external", "kOps keeps cloud code out of the API server", fieldVersion)
	}

	if f.kopsSpec("authorization", "alwaysAllow") != nil {
		c.remove("authorization-mode")
		c.set("authorization-mode", "AlwaysAllow", "the manifest turns authorization off", SectionKopsPassthrough)
	}
	if f.kopsSpec("metricsServer", "enabled") == true {
		c.set("enable-aggregator-routing", "true", "the metrics server is reached at its pods' addresses", SectionKopsPassthrough)
	}
	if f.kopsSpec("authentication", "aws") != nil || f.kopsSpec("authentication", "kopeio") != nil {
		c.setPath("authentication-token-webhook-config-file", "/etc/kubernetes/authn.config", "tokens are checked with the authenticator that kOps runs")
	}
	if f.kopsSpec("encryptionConfig") == true {
		c.setPath(flagEncryption, kopsEncryptionFile, "holds the key that encrypts Secrets in etcd")
	}
}

func kopsEtcdOverrides(f *facts) []string {
	var stores []string
	if f.kopsSpec("etcdClusters", "events", "$patch") == nil {
		stores = append(stores, "/events#https://127.0.0.1:4002")
	}
	if f.kopsSpec("etcdClusters", "leases") != nil {
		stores = append(stores, "coordination.k8s.io/leases#https://127.0.0.1:4004")
	}
	return stores
}

// kopsIssuer is the API's internal name, or the public place where the manifest has kOps publish its keys.
// A bucket is taken to be in the cluster's region.
func kopsIssuer(f *facts) string {
	store, _ := f.kopsSpec("serviceAccountIssuerDiscovery", "discoveryStore").(string)
	scheme, place, _ := strings.Cut(strings.TrimSuffix(store, "/"), "://")
	switch scheme {
	case "":
		return cmp.Or(depict(f.kopsSpec("serviceAccountIssuerDiscovery", "discoveryService", "url")), "https://api.internal."+f.Name)
	case "gs":
		return "https://storage.googleapis.com/" + place
	case "s3":
		bucket, key, _ := strings.Cut(place, "/")
		return "https://" + bucket + ".s3." + when(f.provides(svcPodRanges), "dualstack.") + f.Cloud.Region + ".amazonaws.com" + when(key != "", "/"+key)
	}
	return "https://" + place
}

func kopsControllerManager(f *facts, c *component) {
	installControllerManager(f, c)
	for _, flag := range []string{"bind-address", "service-cluster-ip-range", "client-ca-file", "requestheader-client-ca-file"} {
		c.remove(flag)
	}
	const folder = "/srv/kubernetes/kube-controller-manager/"
	c.revalue("cluster-signing-cert-file", folder+"ca.crt")
	c.revalue("cluster-signing-key-file", folder+"ca.key")
	c.revalue("service-account-private-key-file", folder+"service-account.key")
	kopsServingFiles(c, folder+"server")
	c.setPath("flex-volume-plugin-dir", kopsVolumePlugins, reasonVolumePlugins)
	c.set("cloud-provider", "external", "kOps keeps cloud code out of the controller manager, even on metal", "")
	applyAll(f, c, controllerBasics, nodeRangeAllocation, cloudRoutes, awsStorageGates)
}

const reasonVolumePlugins = "where FlexVolume drivers are looked for"

func kopsServingFiles(c *component, stem string) {
	c.setPath("tls-cert-file", stem+".crt", "the certificate that it shows its callers")
	c.setPath("tls-private-key-file", stem+".key", "the key of that certificate")
}

func kopsScheduler(f *facts, c *component) {
	installClient(f, c)
	c.remove("bind-address")
	schedulerConfigFile(f, c)
	if f.version.Minor < 25 {
		c.ConfigAPIVersion = "kubescheduler.config.k8s.io/v1beta2"
	}
	kopsServingFiles(c, "/srv/kubernetes/kube-scheduler/server")
	c.set("authentication-skip-lookup", "false", "it reads from the cluster which authorities to trust", "")
	c.set("authentication-tolerate-lookup-failure", "false", "it stops, and does not take every caller for anonymous, if that fails", "")
}

func kopsProxy(f *facts, c *component) {
	c.setPath("kubeconfig", f.Traits.Paths.Kubeconfig(Proxy), reasonKubeconfig)
	c.set("master", "https://127.0.0.1", "the API server on its own node; on other nodes kOps gives https://api.internal."+f.Name, "")
	c.set("conntrack-max-per-core", "131072", "kOps makes room for four times the usual number of connections", "")
	c.set("oom-score-adj", "-998", "kube-proxy is among the last to be killed when memory runs out", "")
	installProxy(f, c, f.hasPodRanges() && f.Networking.Plugin != AWSVPC)
	c.remove("bind-address")
}

func kopsKubelet(f *facts, c *component) {
	installKubelet(f, c)
	installKubeletConfig(c)
	for _, flag := range []string{"healthz-bind-address", "healthz-port", "rotate-certificates"} {
		c.remove(flag)
	}
	c.revalue(flagConfig, "/var/lib/kubelet/kubelet.conf")
	cloudProvider(f, c)
	cloudMaxPods(f, c)
	kopsServingFiles(c, "/srv/kubernetes/kubelet-server")
	c.setPath("container-runtime-endpoint", "unix://"+cmp.Or(depict(f.kopsSpec("containerd", "address")), "/run/containerd/containerd.sock"), "the socket of the containerd that kOps installs")
	c.setPath("volume-plugin-dir", kopsVolumePlugins, reasonVolumePlugins)
	c.setPath("resolv-conf", "/run/systemd/resolve/resolv.conf", "on Ubuntu, kOps's usual image, /etc/resolv.conf names a server that pods cannot reach")
	c.set("cgroup-root", "/", "pods' cgroups start at the top of the node's", "")
	c.set("enable-debugging-handlers", "true", "kubectl logs and exec go through these", "")
	c.set("protect-kernel-defaults", "true", "kOps tunes the kernel itself, and the kubelet only checks it", "")
	c.set("runtime-request-timeout", "15m0s", "leaves time to pull a large image", "")
	c.set(flagEvictionHard, "memory.available<100Mi,nodefs.available<10%,nodefs.inodesFree<5%,imagefs.available<10%,imagefs.inodesFree<5%",
		"pods are evicted before memory or disk runs out", "")
	grace, critical, reason := "30s", "10s", "pods get time to stop when the node shuts down"
	if f.Networking.Plugin == AWSVPC {
		grace, critical, reason = "0s", "0s", "kOps turns graceful shutdown off beside aws-vpc"
	}
	c.put(Setting{Field: "shutdownGracePeriod", Value: grace, Reason: reason, Input: fieldPlugin})
	c.put(Setting{Field: "shutdownGracePeriodCriticalPods", Value: critical, Reason: reason, Input: fieldPlugin})
	if f.version.Minor < 34 {
		c.set("register-schedulable", "true", "a new node takes pods as soon as it is ready", fieldVersion)
	}
	if f.provides(svcPodRanges) {
		c.set("node-ip", "::", "the node registers its IPv6 address", fieldIPFamily)
	}
	if provider := f.Cloud.Provider; provider == AWS || provider == GCE {
		c.setPath("image-credential-provider-config", "/var/lib/kubelet/credential-provider.conf", "images are pulled from the cloud's registry with the machine's identity")
		c.setPath("image-credential-provider-bin-dir", "/usr/local/bin", "holds the program that fetches those credentials")
	}
	if f.Cloud.Provider == GCE {
		c.set("hairpin-mode", "promiscuous-bridge", "a pod can reach itself through its Service", fieldProvider)
	}
	kopsRole(f, c)
}

// kopsRole adds what follows from an instance group's role and machines.
func kopsRole(f *facts, c *component) {
	taint := func(taint, reason string) { c.merge(flagTaints, []string{taint}, reason, "") }
	switch pool := c.pool; {
	case c.Pool == "":
		return
	case c.Pool == ControlPlanePool:
		taint(taintControlPlane, "ordinary pods stay off the control plane")
		if gates := kopsGates(c.Version.Minor); gates != nil {
			c.merge(flagGates, gates, "kOps mounts etcd's programs from images", fieldVersion)
		}
		if f.version.Minor >= 35 {
			c.put(Setting{Field: kopsCrashLoop, Value: "1m0s", Reason: "a control-plane pod that waits for another is tried again each minute", Input: fieldVersion})
		}
		if f.kopsSpec("isolateMasters") == true {
			c.set("enable-debugging-handlers", "false", "an isolated control plane offers no logs and exec", SectionKopsPassthrough)
			c.set("hairpin-mode", "none", "an isolated control plane is not on the pod network", SectionKopsPassthrough)
		}
	case pool.Role == APIServerRole:
		taint(taintAPIServer, "ordinary pods stay off the API server's nodes")
	case f.kopsGroupSpec(c.Pool, "manager") == "Karpenter":
		taint(taintKarpenter, "pods wait until Karpenter has registered the node")
	}
	nvidia := *f.Features.NvidiaDevicePlugin || f.kopsSpec("containerd", "nvidiaGPU", "enabled") == true || f.kopsGroupSpec(c.Pool, "containerd", "nvidiaGPU", "enabled") == true
	tainted := slices.ContainsFunc(c.pool.Taints, func(taint string) bool { return strings.HasPrefix(taint, "nvidia.com/gpu") })
	if nvidia && !tainted && f.Cloud.Provider == AWS && cloud.HasGPU(string(AWS), c.pool.MachineType) {
		taint("nvidia.com/gpu:NoSchedule", "kOps keeps GPU nodes for the pods that ask for a GPU")
	}
}

const kopsCrashLoop = "crashLoopBackOff.maxContainerRestartPeriod"
