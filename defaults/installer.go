package defaults

import (
	"net/netip"
	"strings"
)

// installAPIServer sets the flags that make an API server serve, and reach etcd and the kubelets.
func installAPIServer(f *facts, c *component) {
	if address, err := netip.ParseAddr(f.ControlPlane.AdvertiseAddress); err == nil && !address.IsUnspecified() {
		c.set("advertise-address", address.String(), "the first control-plane node's own address", fieldAdvertiseAddress)
	}
	c.set("allow-privileged", "true", reasonPrivileged, "")
	if !f.Components.APIServer.sets("authorization-config") {
		c.set("authorization-mode", "Node,RBAC", "kubelets may touch only what their node needs, and everyone else needs a role", "")
	}
	c.set(flagEnabledPlugins, "NodeRestriction", "a kubelet may change only its own Node and pods", "")
	c.set("kubelet-preferred-address-types", "InternalIP,ExternalIP,Hostname", "logs and exec reach a node by address, so its name need not resolve", "")
	c.set("secure-port", "6443", "the port that kubeconfigs and probes expect", "")
	c.set("service-cluster-ip-range", joinPrefixes(f.addresses.Services), "Services get their addresses from these ranges", fieldServices)
	if f.bootstrapTokens {
		c.set("enable-bootstrap-token-auth", "true", "a new node signs in with a short-lived token to ask for its certificate", fieldBootstrapTokens)
	}
	if f.version.Minor < 22 {
		c.set("insecure-port", "0", reasonInsecurePort, fieldVersion)
	}
	if f.version.NeedsTokenIssuer() {
		c.set("service-account-issuer", "https://kubernetes.default.svc."+f.Networking.ClusterDomain, "the name under which pods' tokens are issued", fieldDomain)
		c.setPath("service-account-signing-key-file", f.cert("sa.key"), "signs pods' tokens")
	}
	c.setPath("service-account-key-file", f.cert("sa.pub"), "verifies pods' tokens")
	c.setPath("client-ca-file", f.cert("ca.crt"), "a client with a certificate from this authority is signed in")
	c.setPath("tls-cert-file", f.cert("apiserver.crt"), "the certificate that the API server shows its clients")
	c.setPath("tls-private-key-file", f.cert("apiserver.key"), "the key of that certificate")
	c.setPath("kubelet-client-certificate", f.cert("apiserver-kubelet-client.crt"), "the API server's identity towards kubelets")
	c.setPath("kubelet-client-key", f.cert("apiserver-kubelet-client.key"), "the key of its identity towards kubelets")

	c.setPath("proxy-client-cert-file", f.cert("front-proxy-client.crt"), "the API server's identity towards extension APIs, such as metrics")
	c.setPath("proxy-client-key-file", f.cert("front-proxy-client.key"), "the key of its identity towards extension APIs")
	c.setPath("requestheader-client-ca-file", f.cert("front-proxy-ca.crt"), reasonFrontProxyCA)
	c.set("requestheader-allowed-names", "front-proxy-client", "the one proxy that may speak for a user", "")
	c.set("requestheader-username-headers", "X-Remote-User", "the header in which that proxy names the user", "")
	c.set("requestheader-group-headers", "X-Remote-Group", "the header in which that proxy names the user's groups", "")
	c.set("requestheader-extra-headers-prefix", "X-Remote-Extra-", "the headers in which that proxy adds more about the user", "")
	installEtcdClient(f, c)
}

func installEtcdClient(f *facts, c *component) {
	local := f.etcdScheme() + "://127.0.0.1"
	if f.ipv6First() {
		local = f.etcdScheme() + "://[::1]"
	}
	switch {
	case len(f.Etcd.Servers) > 0:
		c.set("etcd-servers", strings.Join(f.Etcd.Servers, ","), "you run etcd yourself", fieldEtcdServers)
	case *f.Etcd.Manager:
		c.set("etcd-servers", local+":4001", "etcd-manager serves the main store on this port", fieldEtcdManager)
		c.set("etcd-servers-overrides", "/events#"+local+":4002", "etcd-manager keeps events in a store of their own", fieldEtcdManager)
	default:
		c.set("etcd-servers", local+":2379", "each control-plane node runs an etcd member", fieldEtcdServers)
	}
	if *f.Etcd.TLS {
		c.setPath("etcd-cafile", f.cert("etcd/ca.crt"), "verifies etcd's certificate")
		c.setPath("etcd-certfile", f.cert("apiserver-etcd-client.crt"), "the API server's identity towards etcd")
		c.setPath("etcd-keyfile", f.cert("apiserver-etcd-client.key"), "the key of its identity towards etcd")
	}
}

// installControllerManager sets the controller manager's credentials, keys and ranges.
func installControllerManager(f *facts, c *component) {
	installClient(f, c)
	c.set("use-service-account-credentials", "true", reasonOwnCredentials, "")
	c.set("cluster-name", f.Name, reasonClusterName, fieldName)
	if f.bootstrapTokens {
		c.set(flagControllers, "*,bootstrapsigner,tokencleaner", "the usual controllers, and the two that look after bootstrap tokens", fieldBootstrapTokens)
	}
	if f.hasPodRanges() {
		c.set("allocate-node-cidrs", "true", reasonAllocate, fieldPods)
		c.set("cluster-cidr", joinPrefixes(f.addresses.Pods), reasonPodRanges, fieldPods)
		c.set("service-cluster-ip-range", joinPrefixes(f.addresses.Services), "no node's pod range is cut from the Service ranges", fieldServices)
	}
	c.setPath("root-ca-file", f.cert("ca.crt"), "handed to pods, so that they can verify the API server")
	c.setPath("service-account-private-key-file", f.cert("sa.key"), "signs the tokens that are kept in Secrets")
	c.setPath("cluster-signing-cert-file", f.cert("ca.crt"), "the authority that signs approved certificate requests")
	c.setPath("cluster-signing-key-file", f.cert("ca.key"), "the key of that authority")
	if f.version.Minor >= firstSecureServing {
		c.setPath("client-ca-file", f.cert("ca.crt"), "a client with a certificate from this authority may ask for metrics")
		c.setPath("requestheader-client-ca-file", f.cert("front-proxy-ca.crt"), reasonFrontProxyCA)
	}
}

// firstSecureServing is the first minor in which the controller manager and the scheduler both check their callers.
const firstSecureServing = 13

// installClient sets what the controller manager and the scheduler have in common.
func installClient(f *facts, c *component) {
	kubeconfig := f.Traits.Paths.Kubeconfig(c.Name)
	c.set("leader-elect", "true", reasonLeaderElect, "")
	c.setPath("kubeconfig", kubeconfig, reasonKubeconfig)
	if f.version.Minor >= firstSecureServing {
		c.set("bind-address", "127.0.0.1", "health and metrics are served to this node alone", "")
		c.setPath("authentication-kubeconfig", kubeconfig, "lets it ask the API server who a caller is")
		c.setPath("authorization-kubeconfig", kubeconfig, "lets it ask the API server what a caller may do")
	}
	if 18 <= f.version.Minor && f.version.Minor < 23 {
		c.set("port", "0", reasonInsecurePort, fieldVersion)
	}
}

// installKubelet sets what every kubelet gets, from 1.6 on.
func installKubelet(f *facts, c *component) {
	c.set("anonymous-auth", "false", reasonNoAnonymous, "")
	c.set("authorization-mode", "Webhook", reasonWebhook, "")
	c.set("cluster-domain", f.Networking.ClusterDomain, "the DNS suffix that pods search for Services", fieldDomain)
	if dns := f.addresses.ClusterDNS; dns.IsValid() {
		c.set("cluster-dns", dns.String(), reasonClusterDNS, fieldClusterDNS)
	}
	c.setPath("kubeconfig", f.Traits.Paths.Kubeconfig(Kubelet), reasonKubeconfig)
	c.setPath("client-ca-file", f.cert("ca.crt"), reasonKubeletCA)
	c.setPath("pod-manifest-path", manifestsFolder, reasonManifests)
}

// installKubeletConfig adds what a kubelet with a config file gets.
func installKubeletConfig(c *component) {
	c.setPath(flagConfig, "/var/lib/kubelet/config.yaml", reasonConfigFile)
	c.set("authentication-token-webhook", "true", "a pod's token, such as a metrics scraper's, is checked with the API server", "")
	c.set("cgroup-driver", "systemd", "systemd owns the node's cgroups; the container runtime must agree", "")
	c.set("healthz-bind-address", "127.0.0.1", "health is served to this node alone", "")
	c.set("healthz-port", "10248", "the port on which installers wait for the kubelet", "")
	c.set("rotate-certificates", "true", "the kubelet renews its client certificate before it expires", "")
}

// installProxy sets what every kube-proxy gets.
func installProxy(f *facts, c *component, withPodRanges bool) {
	if withPodRanges {
		c.set("cluster-cidr", joinPrefixes(f.addresses.Pods), "traffic to a Service from outside these ranges is masqueraded", fieldPods)
	}
	if f.ipv6First() {
		c.set("bind-address", "::", "tells kube-proxy that the node's first family is IPv6", fieldIPFamily)
	} else {
		c.set("bind-address", "0.0.0.0", "tells kube-proxy that the node's first family is IPv4", fieldIPFamily)
	}
}

// etcCompanion puts a feature's file under /etc/kubernetes.
func etcCompanion(name string) string { return "/etc/kubernetes/" + name }

// varLibKubeconfig gives each component a folder of its own under /var/lib.
func varLibKubeconfig(name ComponentName) string { return "/var/lib/" + string(name) + "/kubeconfig" }
