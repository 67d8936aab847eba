// Package baseline sets the flags that every installer gives a component in some form. They are those of kubeadm.
package baseline

import (
	"net/netip"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/internal/rules"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// APIServer sets the flags that make an API server serve, and reach etcd and the kubelets.
func APIServer(f *engine.Facts, c *engine.Component) {
	if address, err := netip.ParseAddr(f.ControlPlane.AdvertiseAddress); err == nil && !address.IsUnspecified() {
		c.Set("advertise-address", address.String(), "the first control-plane node's own address", model.FieldAdvertiseAddress)
	}
	c.Set("allow-privileged", "true", rules.ReasonPrivileged, "")
	if !f.Components.APIServer.Sets("authorization-config") {
		c.Set("authorization-mode", "Node,RBAC", "kubelets may touch only what their node needs, and everyone else needs a role", "")
	}
	c.Set(flags.EnabledPlugins, "NodeRestriction", "a kubelet may change only its own Node and pods", "")
	c.Set("kubelet-preferred-address-types", "InternalIP,ExternalIP,Hostname", "logs and exec reach a node by address, so its name need not resolve", "")
	c.Set("secure-port", "6443", "the port that kubeconfigs and probes expect", "")
	c.Set("service-cluster-ip-range", engine.JoinPrefixes(f.Addresses.Services), "Services get their addresses from these ranges", model.FieldServices)
	if f.BootstrapTokens {
		c.Set("enable-bootstrap-token-auth", "true", "a new node signs in with a short-lived token to ask for its certificate", model.FieldBootstrapTokens)
	}
	if f.Version.Minor < 22 {
		c.Set("insecure-port", "0", rules.ReasonInsecurePort, model.FieldVersion)
	}
	if f.Version.NeedsTokenIssuer() {
		c.Set("service-account-issuer", "https://kubernetes.default.svc."+f.Networking.ClusterDomain, "the name under which pods' tokens are issued", model.FieldDomain)
		c.SetPath("service-account-signing-key-file", f.Cert("sa.key"), "signs pods' tokens")
	}
	c.SetPath("service-account-key-file", f.Cert("sa.pub"), "verifies pods' tokens")
	c.SetPath("client-ca-file", f.Cert("ca.crt"), "a client with a certificate from this authority is signed in")
	c.SetPath("tls-cert-file", f.Cert("apiserver.crt"), "the certificate that the API server shows its clients")
	c.SetPath("tls-private-key-file", f.Cert("apiserver.key"), "the key of that certificate")
	c.SetPath("kubelet-client-certificate", f.Cert("apiserver-kubelet-client.crt"), "the API server's identity towards kubelets")
	c.SetPath("kubelet-client-key", f.Cert("apiserver-kubelet-client.key"), "the key of its identity towards kubelets")

	c.SetPath("proxy-client-cert-file", f.Cert("front-proxy-client.crt"), "the API server's identity towards extension APIs, such as metrics")
	c.SetPath("proxy-client-key-file", f.Cert("front-proxy-client.key"), "the key of its identity towards extension APIs")
	c.SetPath("requestheader-client-ca-file", f.Cert("front-proxy-ca.crt"), rules.ReasonFrontProxyCA)
	c.Set("requestheader-allowed-names", "front-proxy-client", "the one proxy that may speak for a user", "")
	c.Set("requestheader-username-headers", "X-Remote-User", "the header in which that proxy names the user", "")
	c.Set("requestheader-group-headers", "X-Remote-Group", "the header in which that proxy names the user's groups", "")
	c.Set("requestheader-extra-headers-prefix", "X-Remote-Extra-", "the headers in which that proxy adds more about the user", "")
	installEtcdClient(f, c)
}

func installEtcdClient(f *engine.Facts, c *engine.Component) {
	local := f.EtcdScheme() + "://127.0.0.1"
	if f.IPv6First() {
		local = f.EtcdScheme() + "://[::1]"
	}
	switch {
	case len(f.Etcd.Servers) > 0:
		c.Set("etcd-servers", strings.Join(f.Etcd.Servers, ","), "you run etcd yourself", model.FieldEtcdServers)
	case *f.Etcd.Manager:
		c.Set("etcd-servers", local+":4001", "etcd-manager serves the main store on this port", model.FieldEtcdManager)
		c.Set("etcd-servers-overrides", "/events#"+local+":4002", "etcd-manager keeps events in a store of their own", model.FieldEtcdManager)
	default:
		c.Set("etcd-servers", local+":2379", "each control-plane node runs an etcd member", model.FieldEtcdServers)
	}
	if *f.Etcd.TLS {
		c.SetPath("etcd-cafile", f.Cert("etcd/ca.crt"), "verifies etcd's certificate")
		c.SetPath("etcd-certfile", f.Cert("apiserver-etcd-client.crt"), "the API server's identity towards etcd")
		c.SetPath("etcd-keyfile", f.Cert("apiserver-etcd-client.key"), "the key of its identity towards etcd")
	}
}

// ControllerManager sets the controller manager's credentials, keys and ranges.
func ControllerManager(f *engine.Facts, c *engine.Component) {
	Client(f, c)
	c.Set("use-service-account-credentials", "true", rules.ReasonOwnCredentials, "")
	c.Set("cluster-name", f.Name, rules.ReasonClusterName, model.FieldName)
	if f.BootstrapTokens {
		c.Set(flags.Controllers, "*,bootstrapsigner,tokencleaner", "the usual controllers, and the two that look after bootstrap tokens", model.FieldBootstrapTokens)
	}
	if f.HasPodRanges() {
		c.Set("allocate-node-cidrs", "true", rules.ReasonAllocate, model.FieldPods)
		c.Set("cluster-cidr", engine.JoinPrefixes(f.Addresses.Pods), rules.ReasonPodRanges, model.FieldPods)
		c.Set("service-cluster-ip-range", engine.JoinPrefixes(f.Addresses.Services), "no node's pod range is cut from the Service ranges", model.FieldServices)
	}
	c.SetPath("root-ca-file", f.Cert("ca.crt"), "handed to pods, so that they can verify the API server")
	c.SetPath("service-account-private-key-file", f.Cert("sa.key"), "signs the tokens that are kept in Secrets")
	c.SetPath("cluster-signing-cert-file", f.Cert("ca.crt"), "the authority that signs approved certificate requests")
	c.SetPath("cluster-signing-key-file", f.Cert("ca.key"), "the key of that authority")
	if f.Version.Minor >= firstSecureServing {
		c.SetPath("client-ca-file", f.Cert("ca.crt"), "a client with a certificate from this authority may ask for metrics")
		c.SetPath("requestheader-client-ca-file", f.Cert("front-proxy-ca.crt"), rules.ReasonFrontProxyCA)
	}
}

// firstSecureServing is the first minor in which the controller manager and the scheduler both check their callers.
const firstSecureServing = 13

// Client sets what the controller manager and the scheduler have in common.
func Client(f *engine.Facts, c *engine.Component) {
	kubeconfig := f.Traits.Paths.Kubeconfig(c.Name)
	c.Set("leader-elect", "true", rules.ReasonLeaderElect, "")
	c.SetPath("kubeconfig", kubeconfig, rules.ReasonKubeconfig)
	if f.Version.Minor >= firstSecureServing {
		c.Set("bind-address", "127.0.0.1", "health and metrics are served to this node alone", "")
		c.SetPath("authentication-kubeconfig", kubeconfig, "lets it ask the API server who a caller is")
		c.SetPath("authorization-kubeconfig", kubeconfig, "lets it ask the API server what a caller may do")
	}
	if 18 <= f.Version.Minor && f.Version.Minor < 23 {
		c.Set("port", "0", rules.ReasonInsecurePort, model.FieldVersion)
	}
}

// Kubelet sets what every kubelet gets, from 1.6 on.
func Kubelet(f *engine.Facts, c *engine.Component) {
	c.Set("anonymous-auth", "false", rules.ReasonNoAnonymous, "")
	c.Set("authorization-mode", "Webhook", rules.ReasonWebhook, "")
	c.Set("cluster-domain", f.Networking.ClusterDomain, "the DNS suffix that pods search for Services", model.FieldDomain)
	if dns := f.Addresses.ClusterDNS; dns.IsValid() {
		c.Set("cluster-dns", dns.String(), rules.ReasonClusterDNS, model.FieldClusterDNS)
	}
	c.SetPath("kubeconfig", f.Traits.Paths.Kubeconfig(model.Kubelet), rules.ReasonKubeconfig)
	c.SetPath("client-ca-file", f.Cert("ca.crt"), rules.ReasonKubeletCA)
	c.SetPath("pod-manifest-path", rules.ManifestsFolder, rules.ReasonManifests)
}

// KubeletConfig adds what a kubelet with a config file gets.
func KubeletConfig(c *engine.Component) {
	c.SetPath(flags.Config, "/var/lib/kubelet/config.yaml", rules.ReasonConfigFile)
	c.Set("authentication-token-webhook", "true", "a pod's token, such as a metrics scraper's, is checked with the API server", "")
	c.Set("cgroup-driver", "systemd", "systemd owns the node's cgroups; the container runtime must agree", "")
	c.Set("healthz-bind-address", "127.0.0.1", "health is served to this node alone", "")
	c.Set("healthz-port", "10248", "the port on which installers wait for the kubelet", "")
	c.Set("rotate-certificates", "true", "the kubelet renews its client certificate before it expires", "")
}

// Proxy sets what every kube-proxy gets.
func Proxy(f *engine.Facts, c *engine.Component, withPodRanges bool) {
	if withPodRanges {
		c.Set("cluster-cidr", engine.JoinPrefixes(f.Addresses.Pods), "traffic to a Service from outside these ranges is masqueraded", model.FieldPods)
	}
	if f.IPv6First() {
		c.Set("bind-address", "::", "tells kube-proxy that the node's first family is IPv6", model.FieldIPFamily)
	} else {
		c.Set("bind-address", "0.0.0.0", "tells kube-proxy that the node's first family is IPv4", model.FieldIPFamily)
	}
}

// EtcCompanion puts a feature's file under /etc/kubernetes.
func EtcCompanion(name string) string { return "/etc/kubernetes/" + name }

// VarLibKubeconfig gives each component a folder of its own under /var/lib.
func VarLibKubeconfig(name model.ComponentName) string {
	return "/var/lib/" + string(name) + "/kubeconfig"
}
