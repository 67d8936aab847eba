package engine_test

import (
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
)

func TestOverrides(t *testing.T) {
	scenario.Run(t, []scenario.Case{
		{
			Name: "pools inherit, and change no other",
			Profile: "components: {kubelet: {flags: {--max-pods: 60, event_qps: 7}}}\ncontrolPlane: {kubelet: {config: {maxPods: 20}}}\n" +
				"pools: [{name: a, kubelet: {flags: {max-pods: 90}, unset: [eventRecordQPS]}}, {name: b}]",
			Values: scenario.Values{
				"kubelet@control-plane max-pods": "20", "kubelet@a maxPods": "90", "kubelet@b max-pods": "60",
				"kubelet@a event-qps": scenario.Absent, "kubelet@b event-qps": "7",
			},
		},
		{
			Name: "lists merge item by item",
			Profile: "components:\n  kube-apiserver: {flags: {enable-admission-plugins: [AlwaysPullImages]}}\n" +
				"  kube-controller-manager: {flags: {controllers: \"-token-cleaner-controller,-ttl\"}}\n" +
				"  kubelet: {featureGates: {MemoryQoS: true}, config: {evictionHard: {memory.available: 1Gi}}}\n" +
				"pools: [{name: a, kubelet: {flags: {feature-gates: GracefulNodeShutdown=false, eviction-hard: nodefs.available<20%}}}]",
			Values: scenario.Values{
				"api enable-admission-plugins": "NodeRestriction,AlwaysPullImages",
				"kcm controllers":              "*,bootstrapsigner,-token-cleaner-controller,-ttl",
				"kubelet@a feature-gates":      "GracefulNodeShutdown=false,MemoryQoS=true",
				"kubelet@a eviction-hard":      "imagefs.available<15%,imagefs.inodesFree<5%,memory.available<1Gi,nodefs.available<20%,nodefs.inodesFree<5%",
			},
		},
		{
			Name: "unset and set replaces a list whole",
			Profile: "components:\n  kube-apiserver: {unset: [enable-admission-plugins], flags: {enable-admission-plugins: AlwaysPullImages}}\n" +
				"  kubelet: {unset: [evictionHard], flags: {eviction-hard: memory.available<1Gi}}",
			Values: scenario.Values{"api enable-admission-plugins": "AlwaysPullImages", "kubelet@workers eviction-hard": "memory.available<1Gi"},
		},
		{
			Name: "disabling a default plugin", Profile: "components: {kube-apiserver: {flags: {disable-admission-plugins: NodeRestriction}}}",
			Values: scenario.Values{"api enable-admission-plugins": ""},
		},
		{Name: "unset removes a rule's default", Profile: "components: {kube-controller-manager: {unset: [--v]}}", Values: scenario.Values{"kcm v": scenario.Absent}},
		{
			Name: "kubeadm's own flag cannot be unset", Profile: "components: {kube-apiserver: {unset: [allow-privileged]}}",
			Findings: []string{"error cannot-express components.kube-apiserver.unset"},
		},
		{
			Name: "nor can a default that kubeadm shares", Profile: "components: {kube-controller-manager: {unset: [leader-elect]}}",
			Findings: []string{"error cannot-express components.kube-controller-manager.unset"},
		},
		{Name: "plain's can", Profile: "target: plain\ncomponents: {kube-apiserver: {unset: [allow-privileged]}}", Values: scenario.Values{"api allow-privileged": scenario.Absent}},
		{Name: "unset of a misspelt name", Profile: "components: {kubelet: {unset: [max-pod]}}", Findings: []string{"warning nothing-to-unset components.kubelet.unset"}},
		{
			Name: "kubeadm without a pod range", Profile: "components: {kube-controller-manager: {unset: [cluster-cidr]}}",
			Values: scenario.Values{"kcm cluster-cidr": scenario.Absent, "kcm allocate-node-cidrs": scenario.Absent, "kcm node-cidr-mask-size-ipv4": scenario.Absent, "proxy cluster-cidr": scenario.Absent},
		},
		{Name: "where the default one clashes with nothing", Profile: "cidrs: {services: 10.244.0.0/16}\ncomponents: {kube-controller-manager: {unset: [cluster-cidr]}}"},
		{
			Name:     "what the file would lose stays a flag",
			Profile:  "components: {kubelet: {flags: {minimum-image-ttl-duration: 0s, read-only-port: 0, rotate-certificates: false, enforce-node-allocatable: \"\"}}}",
			Carriers: scenario.Carriers{"kubelet@workers minimum-image-ttl-duration": defaults.ViaFlag, "kubelet@workers read-only-port": defaults.ViaFile, "kubelet@workers rotate-certificates": defaults.ViaFlag, "kubelet@workers enforce-node-allocatable": defaults.ViaFlag},
		},
		{
			Name: "on kubeadm 1.24 a pool differs by flags", Profile: "kubernetesVersion: 1.24.3\ncomponents: {kubelet: {flags: {event-qps: 7, max-pods: 50}}}\npools: [{name: a, kubelet: {flags: {max-pods: 9}, unset: [event-qps]}}]",
			Values:   scenario.Values{"kubelet@a event-qps": "5"},
			Carriers: scenario.Carriers{"kubelet@a max-pods": defaults.ViaFlag, "kubelet@a event-qps": defaults.ViaFlag, "kubelet@control-plane max-pods": defaults.ViaFile},
		},
		{
			Name: "and cannot differ by a field", Profile: "kubernetesVersion: 1.24.3\npools: [{name: a, kubelet: {config: {shutdownGracePeriod: 30s}}}]",
			Findings: []string{"error cannot-express pools[a].kubelet.config[shutdownGracePeriod]"},
		},
		{
			Name: "kubeadm repeats a flag from 1.31 only", Profile: "kubernetesVersion: 1.30.3\ncomponents: {kube-apiserver: {flags: {service-account-issuer: [\"https://a\", \"https://b\"]}}}",
			Findings: []string{"error cannot-express components.kube-apiserver.flags[service-account-issuer]"},
		},
		{Name: "the API server has no file", Profile: "components: {kube-apiserver: {config: {a: b}}}", Findings: []string{"error no-config-file components.kube-apiserver.config"}},
		{Name: "a value in the name", Profile: "components: {kubelet: {flags: {max-pods=5: x}}}", Findings: []string{"error invalid-flag-name components.kubelet.flags[max-pods=5]"}},
		{
			Name: "kubeadm leaves the modes out beside an authorization file", Profile: "components: {kube-apiserver: {flags: {authorization-config: /etc/kubernetes/authz/config.yaml}}}",
			Values: scenario.Values{"api authorization-mode": scenario.Absent},
		},
		{
			Name: "labels and taints", Profile: "pools: [{name: a, labels: {b: 2, a: 1}, taints: [\"x:NoSchedule\"], kubelet: {config: {registerWithTaints: [{key: y, value: z, effect: NoExecute}]}}}]",
			Values: scenario.Values{"kubelet@a node-labels": "a=1,b=2", "kubelet@a register-with-taints": "x:NoSchedule,y=z:NoExecute"},
		},
	})
}

func TestTooManySettingsAreRefused(t *testing.T) {
	given := scenario.Profile(t, "")
	given.Components.Kubelet.Config = defaults.Tree{}
	for i := range 9000 {
		given.Components.Kubelet.Config["field"+strconv.Itoa(i)] = "x"
	}
	plan := defaults.Resolve(given)
	refused := slices.ContainsFunc(plan.Diagnostics, func(d defaults.Diagnostic) bool { return d.Code == "too-many-settings" })
	if count := len(plan.SharedKubelet.Settings); !refused || count > 1100 {
		t.Errorf("refused: %t, with %d settings", refused, count)
	}
}

func TestReplacedValue(t *testing.T) {
	plan := defaults.Resolve(scenario.Profile(t, "components:\n  kube-controller-manager: {flags: {v: 4, concurrent-gc-syncs: 30}}\n"+
		"  kube-apiserver: {flags: {enable-admission-plugins: AlwaysPullImages}}"))
	for key, want := range (scenario.Values{"kcm v": "2", "kcm concurrent-gc-syncs": "20", "api enable-admission-plugins": "NodeRestriction"}) {
		if got := scenario.Setting(t, &plan, key); got.Replaced != want || got.Source != defaults.FromUser {
			t.Errorf("%s is %+v, want the user's in place of %q", key, got, want)
		}
	}
}

func TestMountsFollowFlags(t *testing.T) {
	plan := defaults.Resolve(scenario.Profile(t, `components:
  kube-apiserver:
    flags:
      audit-log-path: /var/log/api/audit.log
      audit-policy-file: /etc/kubernetes/policy.yaml
      oidc-issuer-url: https://login.example.com
      oidc-client-id: k
      oidc-ca-file: /etc/kubernetes/pki/oidc.crt
      tracing-config-file: /opt/tracing/config.yaml`))
	want := []defaults.Mount{
		{Name: "etc-kubernetes-policy-yaml", Path: "/etc/kubernetes/policy.yaml"},
		{Name: "opt-tracing", Path: "/opt/tracing", Folder: true},
		{Name: "var-log-api", Path: "/var/log/api", Folder: true, Writable: true},
	}
	if got := plan.Component(defaults.APIServer, "").Mounts; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestNoMountAtAPathThatKubeadmMounts(t *testing.T) {
	plan := defaults.Resolve(scenario.Profile(t, `etcd: {servers: "https://192.0.2.5:2379"}
components:
  kube-apiserver: {flags: {etcd-cafile: /etc/etcd/ca.pem, etcd-certfile: /etc/etcd/c.pem, etcd-keyfile: /etc/etcd/k.pem, audit-log-path: /etc/etcd/audit.log}}
  kube-controller-manager: {flags: {flex-volume-plugin-dir: /opt/flex/}}`))
	got := slices.Concat(plan.Component(defaults.APIServer, "").Mounts, plan.Component(defaults.ControllerManager, "").Mounts)
	if want := []defaults.Mount{{Name: "etc-etcd-audit-log", Path: "/etc/etcd/audit.log", Writable: true}}; !slices.Equal(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestResolveSharesNothingWithTheProfile(t *testing.T) {
	const yaml = "cloud: {provider: AWS, tags: {a: b}}\ncidrs: {pods: 10.8.0.0/16}\npools: [{name: a, max: 4, labels: {x: y}}]\n" +
		"components: {kube-scheduler: {config: {profiles: [{schedulerName: s}]}}, kube-controller-manager: {flags: {node-cidr-mask-size: 25}}}"
	given := scenario.Profile(t, yaml)
	plan := defaults.Resolve(given)
	effective := &plan.Effective
	effective.Cloud.Tags["a"], effective.CIDRs.Pods[0], effective.Pools[0].Labels["x"], *effective.Pools[0].Max = "", "", "", 0
	effective.Components.Scheduler.Config["profiles"].([]any)[0].(defaults.Tree)["schedulerName"] = ""
	if !reflect.DeepEqual(given, scenario.Profile(t, yaml)) {
		t.Errorf("the profile changed: %+v", given)
	}
}

func TestEverySettingHasAReasonAndEveryErrorAFix(t *testing.T) {
	for _, target := range defaults.Kubeadm.Choices() {
		for _, provider := range defaults.Metal.Choices() {
			for _, plugin := range defaults.Calico.Choices() {
				for _, version := range []string{"", "1.6", "1.16", "1.24", "1.37", "1.99"} {
					given := defaults.Profile{Name: "test", KubernetesVersion: version, Target: defaults.Target(target)}
					given.Cloud.Provider, given.Networking.Plugin = defaults.Provider(provider), defaults.Plugin(plugin)
					given.Features = defaults.Features{Hardening: defaults.CIS, Encryption: true}
					given.Pools = []defaults.Pool{{Name: "linux"}, {Name: "windows", OS: defaults.Windows}}
					checkComplete(t, defaults.Resolve(given))
				}
			}
		}
	}
}

func checkComplete(t *testing.T, plan defaults.Plan) {
	t.Helper()
	for _, c := range plan.Components {
		for i, s := range c.Settings {
			if s.Reason == "" || s.Source == "" || s.Via == "" || i > 0 && c.Settings[i-1].Name() >= s.Name() {
				t.Fatalf("%s %s: %s has an incomplete or misplaced setting %+v", plan.Target, plan.KubernetesVersion, c.Name, s)
			}
		}
	}
	for _, d := range plan.Diagnostics {
		if d.Code == "" || d.Field == "" || d.Severity == defaults.Error && d.Fix == "" {
			t.Fatalf("%s %s: incomplete diagnostic %+v", plan.Target, plan.KubernetesVersion, d)
		}
	}
}
