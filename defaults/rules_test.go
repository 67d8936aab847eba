package defaults_test

import (
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
)

func TestControllerManagerRules(t *testing.T) {
	const period = "kcm attach-detach-reconcile-sync-period"
	const periodField = "components.kube-controller-manager.flags[attach-detach-reconcile-sync-period]"
	withPeriod := func(value string) string {
		return "components: {kube-controller-manager: {flags: {attach-detach-reconcile-sync-period: " + value + "}}}"
	}
	runScenarios(t, []scenario{
		{name: "metal", values: values{
			period: "1m0s", "kcm cluster-name": "test", "kcm cloud-provider": absent, "kcm v": "2", "kcm leader-elect": "true",
			"kcm use-service-account-credentials": "true", "kcm allocate-node-cidrs": "true", "kcm cluster-cidr": "10.244.0.0/16",
			"kcm node-cidr-mask-size-ipv4": "24", "kcm configure-cloud-routes": "false", "kubelet@workers cloud-provider": absent,
		}},
		{name: "a period of zero is the default", yaml: withPeriod("0s"), values: values{period: "1m0s"}},
		{name: "a short period is kept", yaml: withPeriod("1s"), values: values{period: "1s"}, findings: []string{"warning sync-period " + periodField}},
		{name: "a period under a second", yaml: withPeriod("999ms"), findings: []string{"error sync-period " + periodField}},
		{name: "log level zero", yaml: "components: {kube-controller-manager: {flags: {v: 0}}}", values: values{"kcm v": "0"}},
		{
			name: "external controller", yaml: "cloud: {provider: Hetzner}",
			values:   values{"kcm cloud-provider": "external", "kubelet@workers cloud-provider": "external", "kubelet@control-plane cloud-provider": "external", "api cloud-provider": absent},
			findings: []string{"warning cloud-controller-needed cloud.controller"},
		},
		{name: "no controller", yaml: "cloud: {provider: aws, controller: none}", values: values{"kcm cloud-provider": absent}},
		{
			name: "aliases under the built-in cloud code", yaml: "kubernetesVersion: 1.25.3\ncloud: {provider: gce, controller: in-tree}\nnetworking: {plugin: gce-alias}",
			values: values{"kcm cloud-provider": "gce", "api cloud-provider": "gce", "kcm allocate-node-cidrs": "true", "kcm cidr-allocator-type": "CloudAllocator"},
		},
		{name: "kindnet on GCE uses aliases", yaml: "cloud: {provider: gce}\nnetworking: {plugin: kindnet}", values: values{"kcm allocate-node-cidrs": "false", "kcm cidr-allocator-type": absent}},
		{name: "kindnet elsewhere", yaml: "cloud: {provider: aws}\nnetworking: {plugin: kindnet}", values: values{"kcm allocate-node-cidrs": "true"}},
		{name: "azure-cni", yaml: "cloud: {provider: azure}\nnetworking: {plugin: azure-cni}", values: values{"kcm allocate-node-cidrs": "false"}},
		{
			name: "kubenet", yaml: "cloud: {provider: aws}\nnetworking: {plugin: kubenet}",
			values: values{"kcm configure-cloud-routes": "true"}, findings: []string{"warning kubenet-removed networking.plugin"},
		},
		{name: "no plugin", yaml: "networking: {}", findings: []string{"error required networking.plugin"}},
		{
			name: "IPv6", yaml: "networking: {plugin: cilium, ipFamily: ipv6}",
			values: values{
				"kcm node-cidr-mask-size-ipv6": "72", "kcm node-cidr-mask-size-ipv4": absent, "kubelet@workers node-ip": "::",
				"kubelet@workers cluster-dns": "fd00:10:96::a", "api etcd-servers": "https://[::1]:2379", "proxy bind-address": "::",
			},
		},
		{
			name: "dual stack", yaml: "networking: {plugin: cilium, ipFamily: dual}",
			values:   values{"kcm cluster-cidr": "10.244.0.0/16,fd00:10:244::/56", "kcm node-cidr-mask-size-ipv4": "24", "kcm node-cidr-mask-size-ipv6": "72", "kubelet@workers node-ip": absent},
			findings: []string{"warning node-ip networking.ipFamily"},
		},
		{name: "the mask has no family before 1.21", yaml: "target: plain\nkubernetesVersion: 1.20.3", values: values{"kcm node-cidr-mask-size": "24", "kcm node-cidr-mask-size-ipv4": absent}},
		{name: "AWS gates on 1.20", yaml: "target: plain\nkubernetesVersion: 1.20.3\ncloud: {provider: aws}", values: values{"kcm feature-gates": "CSIMigrationAWS=true"}},
		{name: "AWS gates on 1.30", yaml: "kubernetesVersion: 1.30.3\ncloud: {provider: aws}", values: values{"kcm feature-gates": "InTreePluginAWSUnregister=true"}},
		{name: "AWS gates on 1.31", yaml: "kubernetesVersion: 1.31.4\ncloud: {provider: aws}", values: values{"kcm feature-gates": absent}},
		{
			name:   "the user's gate wins",
			yaml:   "kubernetesVersion: 1.25.3\ncloud: {provider: aws}\ncomponents: {kube-controller-manager: {featureGates: {InTreePluginAWSUnregister: false}}}",
			values: values{"kcm feature-gates": "CSIMigrationAWS=true,InTreePluginAWSUnregister=false"},
		},
	})
}

func TestSchedulerRules(t *testing.T) {
	runScenarios(t, []scenario{
		{
			name:     "kubeadm's kubeconfig is repeated in the file",
			values:   values{"scheduler config": "/var/lib/kube-scheduler/config.yaml", "scheduler clientConnection.kubeconfig": "/etc/kubernetes/scheduler.conf"},
			carriers: carriers{"scheduler kubeconfig": defaults.ViaFlag, "scheduler clientConnection.kubeconfig": defaults.ViaFile, "scheduler leader-elect": defaults.ViaFlag},
		},
		{
			name: "rates go into the file", yaml: "target: plain\ncomponents: {kube-scheduler: {flags: {kube-api-qps: 500m, kube-api-burst: 40}}}",
			values:   values{"scheduler clientConnection.qps": "0.5", "scheduler clientConnection.burst": "40", "scheduler clientConnection.kubeconfig": "/var/lib/kube-scheduler/kubeconfig"},
			carriers: carriers{"scheduler kube-api-qps": defaults.ViaFile, "scheduler kubeconfig": defaults.ViaFile},
		},
		{
			name: "a flag wins over the document", yaml: "components: {kube-scheduler: {flags: {kube-api-burst: 40}, config: {clientConnection: {burst: 7}}}}",
			values:   values{"scheduler clientConnection.burst": "40"},
			findings: []string{"warning set-twice components.kube-scheduler.config[clientConnection.burst]"},
		},
		{
			name: "profiles are carried", yaml: "components: {kube-scheduler: {config: {profiles: [{schedulerName: batch}]}}}",
			values: values{"scheduler profiles": `[{"schedulerName":"batch"}]`},
		},
		{
			name: "a path through a single value", yaml: "components: {kube-scheduler: {config: {clientConnection: fast}}}",
			findings: []string{"error config-shape components.kube-scheduler.config[clientConnection]"},
		},
		{
			name: "an API version that is gone", yaml: "components: {kube-scheduler: {config: {apiVersion: kubescheduler.config.k8s.io/v1beta3}}}",
			findings: []string{"error config-api-version components.kube-scheduler.config[apiVersion]"},
		},
		{name: "flags only below 1.17", yaml: "target: plain\nkubernetesVersion: 1.16.0", values: values{"scheduler config": absent}, carriers: carriers{"scheduler kubeconfig": defaults.ViaFlag}},
		{name: "no file if unset", yaml: "components: {kube-scheduler: {unset: [config], flags: {profiling: false}}}", carriers: carriers{"scheduler profiling": defaults.ViaFlag}},
	})
}

func TestSchedulerAPIVersion(t *testing.T) {
	for yaml, want := range map[string]string{
		"kubernetesVersion: 1.25.3": "v1",
		"kubernetesVersion: 1.24.3": "v1beta2",
		"kubernetesVersion: 1.25.3\ncomponents: {kube-scheduler: {config: {apiVersion: kubescheduler.config.k8s.io/v1beta3}}}": "v1beta3",
	} {
		plan := defaults.Resolve(profileOf(t, yaml))
		if got := plan.Component(defaults.Scheduler, "").ConfigAPIVersion; got != "kubescheduler.config.k8s.io/"+want {
			t.Errorf("%s: got %s, want %s", yaml, got, want)
		}
	}
}

func TestClusterModel(t *testing.T) {
	runScenarios(t, []scenario{
		{name: "several nodes, no endpoint", yaml: "controlPlane: {count: 3}", findings: []string{"error needs-endpoint controlPlane.endpoint"}},
		{name: "an even count", yaml: "controlPlane: {count: 2, endpoint: \"[fd00::1]:6443\"}", findings: []string{"warning even-control-plane controlPlane.count"}},
		{name: "a URL as endpoint", yaml: "controlPlane: {endpoint: \"https://api:6443\"}", findings: []string{"error invalid-name controlPlane.endpoint"}},
		{name: "advertised address", yaml: "controlPlane: {advertiseAddress: 192.0.2.1}", values: values{"api advertise-address": "192.0.2.1"}},
		{name: "advertised loopback", yaml: "controlPlane: {advertiseAddress: 127.0.0.1}", findings: []string{"error advertise-address controlPlane.advertiseAddress"}},
		{name: "advertised in the wrong family", yaml: "controlPlane: {advertiseAddress: \"2001:db8::1\"}", findings: []string{"error advertise-address controlPlane.advertiseAddress"}},
		{
			name: "etcd without TLS", yaml: "etcd: {servers: \"http://192.0.2.5:2379\"}",
			values: values{"api etcd-servers": "http://192.0.2.5:2379", "api etcd-cafile": absent}, findings: []string{"warning etcd etcd.tls"},
		},
		{name: "etcd's URL against tls", yaml: "etcd: {servers: \"http://192.0.2.5:2379\", tls: true}", findings: []string{"error etcd etcd.servers"}},
		{name: "etcd-manager on plain", yaml: "target: plain\netcd: {manager: true}", values: values{"api etcd-servers": "https://127.0.0.1:4001", "api etcd-servers-overrides": "/events#https://127.0.0.1:4002"}},
		{name: "etcd-manager on kubeadm", yaml: "etcd: {manager: true}", findings: []string{"error cannot-express etcd.manager"}},
		{name: "kubeadm needs tokens", yaml: "features: {bootstrapTokens: false}", findings: []string{"error cannot-express features.bootstrapTokens"}},
		{
			name: "plain without tokens", yaml: "target: plain\nfeatures: {bootstrapTokens: false}",
			values: values{"api enable-bootstrap-token-auth": absent, "kcm controllers": absent, "kubelet@workers bootstrap-kubeconfig": absent},
		},
		{name: "no version", yaml: "kubernetesVersion:", findings: []string{"error required kubernetesVersion"}},
		{name: "unreadable version", yaml: "kubernetesVersion: latest", findings: []string{"error invalid-version kubernetesVersion"}},
		{name: "bare minor", yaml: "kubernetesVersion: 1.30", findings: []string{"warning unpinned-version kubernetesVersion"}},
		{name: "a pre-release counts as its minor", yaml: "kubernetesVersion: v1.31.0-rc.1\ncloud: {provider: aws}", values: values{"kcm feature-gates": absent}},
		{name: "too old for kubeadm", yaml: "kubernetesVersion: 1.23.6", findings: []string{"error target-version kubernetesVersion"}},
		{name: "access without kOps", yaml: "access: {sshFrom: 203.0.113.0/24}", findings: []string{"warning unused-setting access"}},
		{name: "unknown cloud", yaml: "cloud: {provider: amazon}", findings: []string{"error invalid-choice cloud.provider"}},
		{name: "pool names", yaml: "pools: [{name: a}, {name: a}, {name: ../up}, {name: control-plane}, {name: kubeadm.yaml}]", findings: []string{
			"error duplicate-pool pools[a].name", "error invalid-name pools[../up].name",
			"error duplicate-pool pools[control-plane].name", "error invalid-name pools[kubeadm.yaml].name",
		}},
		{name: "pool sizes", yaml: "pools: [{name: a, min: 3, max: 1}, {name: b, min: -1}, {name: c, min: 5}, {name: d, max: 1}]", findings: []string{
			"error invalid-size pools[a].max", "error invalid-size pools[b].min",
		}},
		{name: "settings of an absent component", yaml: "networking: {plugin: cilium, kubeProxy: false}\ncomponents: {kube-proxy: {flags: {proxy-mode: nftables}}}", findings: []string{
			"warning unused-setting components.kube-proxy",
		}},
	})
}

func TestNodePortRange(t *testing.T) {
	for value, want := range map[string]string{"20000-22767": "20000-22767", "30000+99": "30000-30099", "9-1": "", "high": "", "1-70000": ""} {
		plan := defaults.Resolve(profileOf(t, "components: {kube-apiserver: {flags: {service-node-port-range: "+value+"}}}"))
		if plan.HasErrors() != (want == "") || want != "" && plan.Facts.NodePortRange != want {
			t.Errorf("%s gives %s and %v, want %q", value, plan.Facts.NodePortRange, plan.Diagnostics, want)
		}
	}
}

func TestImagesFollowRegistryAndVersion(t *testing.T) {
	plan := defaults.Resolve(profileOf(t, "registry: mirror.example.com/k8s/\nkubernetesVersion: v1.34.3+fips"))
	if got, want := plan.Component(defaults.ControllerManager, "").Image, "mirror.example.com/k8s/kube-controller-manager:v1.34.3_fips"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
