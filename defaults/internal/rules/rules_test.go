package rules_test

import (
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func TestControllerManagerRules(t *testing.T) {
	const period = "kcm attach-detach-reconcile-sync-period"
	const periodField = "components.kube-controller-manager.flags[attach-detach-reconcile-sync-period]"
	withPeriod := func(value string) string {
		return "components: {kube-controller-manager: {flags: {attach-detach-reconcile-sync-period: " + value + "}}}"
	}
	scenario.Run(t, []scenario.Case{
		{Name: "metal", Values: scenario.Values{
			period: "1m0s", "kcm cluster-name": "case.example.com", "kcm cloud-provider": scenario.Absent, "kcm v": "2", "kcm leader-elect": "true",
			"kcm use-service-account-credentials": "true", "kcm allocate-node-cidrs": "true", "kcm cluster-cidr": "10.244.0.0/16",
			"kcm node-cidr-mask-size-ipv4": "24", "kcm configure-cloud-routes": "false", "kubelet@workers cloud-provider": scenario.Absent,
		}},
		{Name: "a period of zero is the default", Profile: withPeriod("0s"), Values: scenario.Values{period: "1m0s"}},
		{Name: "a short period is kept", Profile: withPeriod("1s"), Values: scenario.Values{period: "1s"}, Findings: []string{"warning sync-period " + periodField}},
		{Name: "a period under a second", Profile: withPeriod("999ms"), Findings: []string{"error sync-period " + periodField}},
		{Name: "log level zero", Profile: "components: {kube-controller-manager: {flags: {v: 0}}}", Values: scenario.Values{"kcm v": "0"}},
		{
			Name: "external controller", Profile: "cloud: {provider: Hetzner}",
			Values:   scenario.Values{"kcm cloud-provider": "external", "kubelet@workers cloud-provider": "external", "kubelet@control-plane cloud-provider": "external", "api cloud-provider": scenario.Absent},
			Findings: []string{"warning cloud-controller-needed cloud.controller"},
		},
		{Name: "no controller", Profile: "cloud: {provider: aws, controller: none}", Values: scenario.Values{"kcm cloud-provider": scenario.Absent}},
		{
			Name: "aliases under the built-in cloud code", Profile: "kubernetesVersion: 1.25.3\ncloud: {provider: gce, controller: in-tree}\nnetworking: {plugin: gce-alias}",
			Values: scenario.Values{"kcm cloud-provider": "gce", "api cloud-provider": "gce", "kcm allocate-node-cidrs": "true", "kcm cidr-allocator-type": "CloudAllocator"},
		},
		{Name: "kindnet on GCE uses aliases", Profile: "cloud: {provider: gce}\nnetworking: {plugin: kindnet}", Values: scenario.Values{"kcm allocate-node-cidrs": "false", "kcm cidr-allocator-type": scenario.Absent}},
		{Name: "kindnet elsewhere", Profile: "cloud: {provider: aws}\nnetworking: {plugin: kindnet}", Values: scenario.Values{"kcm allocate-node-cidrs": "true"}},
		{Name: "azure-cni", Profile: "cloud: {provider: azure}\nnetworking: {plugin: azure-cni}", Values: scenario.Values{"kcm allocate-node-cidrs": "false"}},
		{
			Name: "kubenet", Profile: "cloud: {provider: aws}\nnetworking: {plugin: kubenet}",
			Values: scenario.Values{"kcm configure-cloud-routes": "true"}, Findings: []string{"warning kubenet-removed networking.plugin"},
		},
		{
			Name: "IPv6", Profile: "networking: {plugin: cilium, ipFamily: ipv6}",
			Values: scenario.Values{
				"kcm node-cidr-mask-size-ipv6": "72", "kcm node-cidr-mask-size-ipv4": scenario.Absent, "kubelet@workers node-ip": "::",
				"kubelet@workers cluster-dns": "fd00:10:96::a", "api etcd-servers": "https://[::1]:2379", "proxy bind-address": "::",
			},
		},
		{
			Name: "dual stack", Profile: "networking: {plugin: cilium, ipFamily: dual}",
			Values:   scenario.Values{"kcm cluster-cidr": "10.244.0.0/16,fd00:10:244::/56", "kcm node-cidr-mask-size-ipv4": "24", "kcm node-cidr-mask-size-ipv6": "72", "kubelet@workers node-ip": scenario.Absent},
			Findings: []string{"warning node-ip networking.ipFamily"},
		},
		{Name: "the mask has no family before 1.21", Profile: "target: plain\nkubernetesVersion: 1.20.3", Values: scenario.Values{"kcm node-cidr-mask-size": "24", "kcm node-cidr-mask-size-ipv4": scenario.Absent}},
		{Name: "AWS gates on 1.20", Profile: "target: plain\nkubernetesVersion: 1.20.3\ncloud: {provider: aws}", Values: scenario.Values{"kcm feature-gates": "CSIMigrationAWS=true"}},
		{Name: "AWS gates on 1.30", Profile: "kubernetesVersion: 1.30.3\ncloud: {provider: aws}", Values: scenario.Values{"kcm feature-gates": "InTreePluginAWSUnregister=true"}},
		{Name: "AWS gates on 1.31", Profile: "kubernetesVersion: 1.31.4\ncloud: {provider: aws}", Values: scenario.Values{"kcm feature-gates": scenario.Absent}},
		{
			Name:    "the user's gate wins",
			Profile: "kubernetesVersion: 1.25.3\ncloud: {provider: aws}\ncomponents: {kube-controller-manager: {featureGates: {InTreePluginAWSUnregister: false}}}",
			Values:  scenario.Values{"kcm feature-gates": "CSIMigrationAWS=true,InTreePluginAWSUnregister=false"},
		},
	})
}

func TestSchedulerRules(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{
			Name:     "kubeadm's kubeconfig is repeated in the file",
			Values:   scenario.Values{"scheduler config": "/var/lib/kube-scheduler/config.yaml", "scheduler clientConnection.kubeconfig": "/etc/kubernetes/scheduler.conf"},
			Carriers: scenario.Carriers{"scheduler kubeconfig": defaults.ViaFlag, "scheduler clientConnection.kubeconfig": defaults.ViaFile, "scheduler leader-elect": defaults.ViaFlag},
		},
		{
			Name: "rates go into the file", Profile: "target: plain\ncomponents: {kube-scheduler: {flags: {kube-api-qps: 500m, kube-api-burst: 40}}}",
			Values:   scenario.Values{"scheduler clientConnection.qps": "0.5", "scheduler clientConnection.burst": "40", "scheduler clientConnection.kubeconfig": "/var/lib/kube-scheduler/kubeconfig"},
			Carriers: scenario.Carriers{"scheduler kube-api-qps": defaults.ViaFile, "scheduler kubeconfig": defaults.ViaFile},
		},
		{
			Name: "a flag wins over the document", Profile: "components: {kube-scheduler: {flags: {kube-api-burst: 40}, config: {clientConnection: {burst: 7}}}}",
			Values:   scenario.Values{"scheduler clientConnection.burst": "40"},
			Findings: []string{"warning set-twice components.kube-scheduler.config[clientConnection.burst]"},
		},
		{
			Name: "profiles are carried", Profile: "components: {kube-scheduler: {config: {profiles: [{schedulerName: batch}]}}}",
			Values: scenario.Values{"scheduler profiles": `[{"schedulerName":"batch"}]`},
		},
		{
			Name: "a path through a single value", Profile: "components: {kube-scheduler: {config: {clientConnection: fast}}}",
			Findings: []string{"error config-shape components.kube-scheduler.config[clientConnection]"},
		},
		{
			Name: "an API version that is gone", Profile: "components: {kube-scheduler: {config: {apiVersion: kubescheduler.config.k8s.io/v1beta3}}}",
			Findings: []string{"error config-api-version components.kube-scheduler.config[apiVersion]"},
		},
		{Name: "flags only below 1.17", Profile: "target: plain\nkubernetesVersion: 1.16.0", Values: scenario.Values{"scheduler config": scenario.Absent}, Carriers: scenario.Carriers{"scheduler kubeconfig": defaults.ViaFlag}},
		{Name: "no file if unset", Profile: "components: {kube-scheduler: {unset: [config], flags: {profiling: false}}}", Carriers: scenario.Carriers{"scheduler profiling": defaults.ViaFlag}},
	})
}

func TestSchedulerAPIVersion(t *testing.T) {
	for yaml, want := range map[string]string{
		"kubernetesVersion: 1.25.3": "v1",
		"kubernetesVersion: 1.24.3": "v1beta2",
		"kubernetesVersion: 1.25.3\ncomponents: {kube-scheduler: {config: {apiVersion: kubescheduler.config.k8s.io/v1beta3}}}": "v1beta3",
	} {
		plan := defaults.Resolve(scenario.Profile(t, yaml))
		if got := plan.Component(defaults.Scheduler, "").ConfigAPIVersion; got != "kubescheduler.config.k8s.io/"+want {
			t.Errorf("%s: got %s, want %s", yaml, got, want)
		}
	}
}

func TestClusterModel(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{Name: "several nodes, no endpoint", Profile: "controlPlane: {count: 3}", Findings: []string{"error needs-endpoint controlPlane.endpoint"}},
		{Name: "an even count", Profile: "controlPlane: {count: 2, endpoint: \"[fd00::1]:6443\"}", Findings: []string{"warning even-control-plane controlPlane.count"}},
		{Name: "a URL as endpoint", Profile: "controlPlane: {endpoint: \"https://api:6443\"}", Findings: []string{"error invalid-name controlPlane.endpoint"}},
		{Name: "advertised address", Profile: "controlPlane: {advertiseAddress: 192.0.2.1}", Values: scenario.Values{"api advertise-address": "192.0.2.1"}},
		{Name: "advertised loopback", Profile: "controlPlane: {advertiseAddress: 127.0.0.1}", Findings: []string{"error advertise-address controlPlane.advertiseAddress"}},
		{Name: "advertised in the wrong family", Profile: "controlPlane: {advertiseAddress: \"2001:db8::1\"}", Findings: []string{"error advertise-address controlPlane.advertiseAddress"}},
		{
			Name: "etcd without TLS", Profile: "etcd: {servers: \"http://192.0.2.5:2379\"}",
			Values: scenario.Values{"api etcd-servers": "http://192.0.2.5:2379", "api etcd-cafile": scenario.Absent}, Findings: []string{"warning etcd etcd.tls"},
		},
		{Name: "etcd's URL against tls", Profile: "etcd: {servers: \"http://192.0.2.5:2379\", tls: true}", Findings: []string{"error etcd etcd.servers"}},
		{Name: "etcd-manager on plain", Profile: "target: plain\netcd: {manager: true}", Values: scenario.Values{"api etcd-servers": "https://127.0.0.1:4001", "api etcd-servers-overrides": "/events#https://127.0.0.1:4002"}},
		{Name: "etcd-manager on kubeadm", Profile: "etcd: {manager: true}", Findings: []string{"error cannot-express etcd.manager"}},
		{Name: "kubeadm needs tokens", Profile: "features: {bootstrapTokens: false}", Findings: []string{"error cannot-express features.bootstrapTokens"}},
		{
			Name: "plain without tokens", Profile: "target: plain\nfeatures: {bootstrapTokens: false}",
			Values: scenario.Values{"api enable-bootstrap-token-auth": scenario.Absent, "kcm controllers": scenario.Absent, "kubelet@workers bootstrap-kubeconfig": scenario.Absent},
		},
		{Name: "unreadable version", Profile: "kubernetesVersion: latest", Findings: []string{"error invalid-version kubernetesVersion"}},
		{Name: "bare minor", Profile: "kubernetesVersion: 1.30", Findings: []string{"warning unpinned-version kubernetesVersion"}},
		{Name: "a pre-release counts as its minor", Profile: "kubernetesVersion: v1.31.0-rc.1\ncloud: {provider: aws}", Values: scenario.Values{"kcm feature-gates": scenario.Absent}},
		{Name: "too old for kubeadm", Profile: "kubernetesVersion: 1.23.6", Findings: []string{"error target-version kubernetesVersion"}},
		{Name: "access without kOps", Profile: "access: {sshFrom: 203.0.113.0/24}", Findings: []string{"warning unused-setting access"}},
		{Name: "unknown cloud", Profile: "cloud: {provider: amazon}", Findings: []string{"error invalid-choice cloud.provider"}},
		{Name: "pool names", Profile: "pools: [{name: a}, {name: a}, {name: ../up}, {name: control-plane}, {name: kubeadm.yaml}]", Findings: []string{
			"error duplicate-pool pools[a].name", "error invalid-name pools[../up].name",
			"error duplicate-pool pools[control-plane].name", "error invalid-name pools[kubeadm.yaml].name",
		}},
		{Name: "pool sizes", Profile: "pools: [{name: a, min: 3, max: 1}, {name: b, min: -1}, {name: c, min: 5}, {name: d, max: 1}]", Findings: []string{
			"error invalid-size pools[a].max", "error invalid-size pools[b].min",
		}},
		{Name: "settings of an absent component", Profile: "networking: {plugin: cilium, kubeProxy: false}\ncomponents: {kube-proxy: {flags: {proxy-mode: nftables}}}", Findings: []string{
			"warning unused-setting components.kube-proxy",
		}},
	})
}

func TestNodePortRange(t *testing.T) {
	for value, want := range map[string]string{"20000-22767": "20000-22767", "30000+99": "30000-30099", "9-1": "", "high": "", "1-70000": ""} {
		plan := defaults.Resolve(scenario.Profile(t, "components: {kube-apiserver: {flags: {service-node-port-range: "+value+"}}}"))
		if plan.HasErrors() != (want == "") || want != "" && plan.Facts.NodePortRange != want {
			t.Errorf("%s gives %s and %v, want %q", value, plan.Facts.NodePortRange, plan.Diagnostics, want)
		}
	}
}

func TestImagesFollowRegistryAndVersion(t *testing.T) {
	plan := defaults.Resolve(scenario.Profile(t, "registry: mirror.example.com/k8s/\nkubernetesVersion: v1.34.3+fips"))
	if got, want := plan.Component(defaults.ControllerManager, "").Image, "mirror.example.com/k8s/kube-controller-manager:v1.34.3_fips"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
