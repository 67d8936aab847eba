package defaults

import (
	"fmt"
	"slices"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/internal/installer/kops"
	"github.com/kubewiz/kubewiz/defaults/internal/kopsfacts"
	"github.com/kubewiz/kubewiz/defaults/model"
)

const (
	kopsOnAWS   = "target: kops, cloud: {provider: aws, zones: [eu-west-1a]}, "
	kopsPrivate = kopsOnAWS + "networking: {topology: private}, "
)

func TestKopsAccess(t *testing.T) {
	expectFindings(t, []finding{
		{profile: kopsOnAWS, severity: model.Warning, code: model.CodeOpenToWorld, field: "access.apiFrom"},
		{profile: kopsPrivate + "access: {bastion: true}", severity: model.Warning, code: model.CodeOpenToWorld, field: "access.sshFrom"},
		{profile: kopsOnAWS + "access: {apiFrom: [pl-1234]}"},
		{profile: kopsOnAWS + "access: {apiFrom: [192.0.2.1]}", code: model.CodeAccess, field: "access.apiFrom", says: "not a range"},
		{profile: kopsOnAWS + "access: {sshFrom: [192.0.2.1/24]}", code: model.CodeAccess, field: "access.sshFrom", says: "host bits"},
		{profile: kopsOnAWS + "access: {api: dns}"},
		{profile: kopsOnAWS + "access: {api: dns, dns: none}", code: model.CodeAccess, field: kops.FieldAPIAccess},
		{profile: kopsOnAWS + "access: {loadBalancer: internal}", code: model.CodeAccess, field: kops.FieldLoadBalancer},
		{profile: kopsPrivate + "access: {loadBalancer: internal, loadBalancerInCluster: true}", code: model.CodeAccess, field: "access.loadBalancerInCluster"},
		{profile: kopsOnAWS + "access: {bastion: true}", code: model.CodeAccess, field: kops.FieldBastion},
		{profile: kopsPrivate + "access: {bastion: true, bastionName: ssh.example.com}", code: model.CodeAccess, field: "access.bastionName", says: "DNS zone"},
		{profile: kopsOnAWS + "name: short"},
		{profile: kopsOnAWS + "name: short, access: {dns: public}", code: model.CodeAccess, field: kops.FieldDNS},
		{profile: kopsOnAWS + "name: Big.example.com", code: model.CodeInvalidName, field: model.FieldName},
		{profile: "target: kops, cloud: {provider: hetzner}, access: {dns: public}", code: model.CodeAccess, field: kops.FieldDNS, suggests: "none"},
		{profile: "target: kops, access: {api: load-balancer}", code: model.CodeAccess, field: kops.FieldAPIAccess},
	})
	plan := Resolve(cloudProfile(t, kopsPrivate+"access: {bastion: true, apiFrom: [192.0.2.0/24]}"))
	for _, d := range plan.Diagnostics {
		if d.Code == model.CodeOpenToWorld {
			t.Errorf("SSH should follow apiFrom, but: %s", d.Message)
		}
	}
}

func TestKopsReleases(t *testing.T) {
	const gossip = kopsOnAWS + "name: a.k8s.local, access: {dns: private}, "
	expectFindings(t, []finding{
		{profile: kopsOnAWS + "kubernetesVersion: 1.31.1", severity: model.Warning, code: model.CodeKopsRelease, field: model.FieldVersion, says: "older kOps"},
		{profile: kopsOnAWS + "kubernetesVersion: 1.24.1", severity: model.Warning, code: model.CodeKopsRelease, field: model.FieldVersion, says: "older kOps"},
		{profile: kopsOnAWS + "kubernetesVersion: 1.38.0", severity: model.Warning, code: model.CodeKopsRelease, field: model.FieldVersion, says: "newer kOps"},
		{profile: gossip, severity: model.Warning, code: model.CodeKopsRelease, field: kops.FieldDNS},
		{profile: gossip + "kubernetesVersion: 1.37.0", code: model.CodeKopsRelease, field: kops.FieldDNS},
	})
}

func TestKopsGroups(t *testing.T) {
	for text, want := range map[string]string{
		"cloud: {provider: aws, zones: [eu-west-1a, eu-west-1b]}":                    "[{control-plane-eu-west-1a [eu-west-1a] [] a}]",
		"cloud: {provider: gce, zones: [us-east1-b, us-east1-c, us-east1-d]}":        "[{control-plane-us-east1-b [us-east1] [us-east1-b] b} {control-plane-us-east1-c [us-east1] [us-east1-c] c} {control-plane-us-east1-d [us-east1] [us-east1-d] d}]",
		"cloud: {provider: hetzner}, controlPlane: {count: 3}":                       "[{control-plane-fsn1-1 [fsn1] [] fsn1-1} {control-plane-fsn1-2 [fsn1] [] fsn1-2} {control-plane-fsn1-3 [fsn1] [] fsn1-3}]",
		"cloud: {provider: aws}, networking: {ipFamily: ipv6}":                       "[{control-plane-us-east-1a [dualstack-us-east-1a] [] a}]",
		"cloud: {provider: aws}, controlPlane: {groups: [{name: m, etcdMember: x}]}": "[{m [us-east-1a] [] x}]",
	} {
		plane := Resolve(cloudProfile(t, "target: kops, "+text)).Effective.ControlPlane
		if got := fmt.Sprint(plane.Groups); got != want || *plane.Count != len(plane.Groups) {
			t.Errorf("%s: %d nodes in %s, want %s", text, *plane.Count, got, want)
		}
	}
	expectFindings(t, []finding{
		{profile: kopsOnAWS + "controlPlane: {count: 2}", code: model.CodeKopsGroups, field: model.FieldCount, suggests: "3"},
		{profile: kopsOnAWS + "controlPlane: {count: 999999}", code: model.CodeKopsGroups, field: model.FieldCount},
		{profile: kopsOnAWS + "controlPlane: {count: 3, groups: [{name: a}]}", code: model.CodeKopsGroups, field: model.FieldCount},
		{profile: kopsOnAWS + "controlPlane: {groups: [{name: a, etcdMember: x}, {name: b, etcdMember: x}, {name: c}]}", code: model.CodeKopsGroups, field: "controlPlane.groups" + "[b].etcdMember"},
		{profile: kopsOnAWS + "controlPlane: {groups: [{name: a, subnets: [none]}]}", code: model.CodeUnknownSubnet, field: "controlPlane.groups" + "[a].subnets"},
		{profile: kopsOnAWS + "controlPlane: {groups: [{name: workers}]}", code: model.CodeDuplicatePool, field: "pools[workers].name"},
		{profile: kopsPrivate + "access: {bastion: true}, pools: [{name: bastions}]", code: model.CodeDuplicatePool, field: "pools[bastions].name"},
	})
}

func TestWhatKopsCannotMake(t *testing.T) {
	expectFindings(t, []finding{
		{profile: kopsOnAWS + "pools: [{name: a, os: windows}]", code: model.CodeCannotExpress, field: "pools[a].os"},
		{profile: kopsOnAWS + "pools: [{name: a, kubernetesVersion: 1.33.1}]", code: model.CodeCannotExpress, field: "pools[a].kubernetesVersion"},
		{profile: kopsOnAWS + "pools: [{name: a, role: apiserver}]", code: model.CodeKopsRefuses, field: "pools[a].role"},
		{profile: kopsOnAWS + "controlPlane: {hosted: true}", code: model.CodeCannotExpress, field: "controlPlane.hosted"},
		{profile: kopsOnAWS + "controlPlane: {endpoint: 'api.example.com:6443'}", code: model.CodeCannotExpress, field: model.FieldEndpoint},
		{profile: kopsOnAWS + "networking: {plugin: kube-router, kubeProxy: true}", code: model.CodeKopsRefuses, field: "networking.kubeProxy"},
		{profile: kopsOnAWS + "kops: {nonMasqueradeCIDR: 10.0.0.0/8}", code: model.CodeKopsRefuses, field: kops.FieldNonMasquerade, suggests: "100.64.0.0/10"},
		{profile: kopsOnAWS + "kops: {stateStore: bucket}", code: model.CodeInvalidName, field: kops.FieldStateStore},
		{profile: kopsOnAWS, severity: model.Note, code: model.CodeLeftToYou, field: kops.FieldStateStore},
		{profile: "kops: {image: a}", severity: model.Warning, code: model.CodeUnusedSetting, field: "kops"},
	})
	for provider, field := range map[model.Provider]string{model.GCE: "cloud.project", model.Azure: "cloud.azure.subscriptionID", model.OpenStack: "cloud.externalNetwork"} {
		profile := cloudProfile(t, "target: kops")
		profile.Cloud.Provider = provider
		if d := Resolve(profile).Diagnostics[0]; d.Code != model.CodeRequired || d.Field != field {
			t.Errorf("%s: want %s to be required, got %+v", provider, field, d)
		}
	}
}

func TestPrivateOpenStackMayLackAnExternalNetwork(t *testing.T) {
	profile := cloudProfile(t, "target: kops, cloud: {provider: openstack}, networking: {topology: private}")
	profile.Cloud.ExternalNetwork = ""
	warns := func(d model.Diagnostic) bool {
		return d.Code == model.CodeLeftToYou && d.Field == "cloud.externalNetwork"
	}
	if plan := Resolve(profile); plan.HasErrors() || !slices.ContainsFunc(plan.Diagnostics, warns) {
		t.Errorf("want a warning and no error, got %+v", plan.Diagnostics)
	}
}

func TestWhatKopsCannotExpress(t *testing.T) {
	setting := func(name model.ComponentName, flag, value string) finding {
		return finding{
			profile: fmt.Sprintf("%scomponents: {%s: {flags: {%s: [%q]}}}", kopsOnAWS, name, flag, value),
			code:    model.CodeCannotExpress, field: fmt.Sprintf("components.%s.flags[%s]", name, flag),
		}
	}
	warned := func(f finding, code model.Code) finding {
		f.severity, f.code = model.Warning, code
		return f
	}
	expectFindings(t, []finding{
		setting(model.Kubelet, "reserved-cpus", "0-1"),
		setting(model.Kubelet, "node-labels", "a=b"),
		setting(model.Kubelet, "minimum-image-ttl-duration", "5m"),
		setting(model.Kubelet, "max-pods", "0"),
		setting(model.APIServer, "max-requests-inflight", "0"),
		setting(model.APIServer, "authorization-mode", "RBAC"),
		setting(model.APIServer, "enable-bootstrap-token-auth", "true"),
		setting(model.Scheduler, "bind-address", "127.0.0.1"),
		setting(model.Proxy, "nodeport-addresses", "primary"),
		setting(model.CloudControllerManager, "kube-api-qps", "5"),
		warned(setting(model.APIServer, "tls-cert-file", "/a"), model.CodeEnforced),
		warned(setting(model.Proxy, "oom-score-adj", "-500"), model.CodeEnforced),
		warned(setting(model.ControllerManager, "v", "0"), model.CodeEnforced),
		warned(setting(model.Kubelet, "eviction-hard", "memory.available<1Gi"), model.CodeKopsEviction),
		warned(setting(model.APIServer, "token-auth-file", "/etc/tokens.csv"), model.CodeKopsUnmounted),
		{profile: kopsOnAWS + "components: {kubelet: {config: {containerLogMaxWorkers: 2}}}", code: model.CodeCannotExpress, field: "components.kubelet.config[containerLogMaxWorkers]"},
		{profile: kopsOnAWS + "features: {hardening: cis}", severity: model.Warning, code: model.CodeCannotExpress, field: model.FieldHardening, says: "extend-token-expiration"},
	})
}

func TestKopsPreview(t *testing.T) {
	expectValues(t, kopsOnAWS+`components: {kube-apiserver: {flags: {v: [4], event-ttl: [90m], tls-cert-file: [/a], service-account-key-file: [/srv/a], service-account-issuer: ["https://i"]}}}`,
		model.APIServer, "", "v=4", "event-ttl=1h30m0s", "tls-cert-file="+kopsfacts.APIServerFolder+"server.crt",
		"service-account-key-file=/srv/a,"+kopsfacts.AccountKey, "service-account-jwks-uri=https://i/openid/v1/jwks")
	expectValues(t, kopsOnAWS+"components: {kube-controller-manager: {flags: {v: [0]}}}", model.ControllerManager, "", "v=2")
	expectValues(t, kopsOnAWS+"components: {kubelet: {flags: {v: [0]}}}", model.Kubelet, "workers", "v=0")
	expectValues(t, kopsOnAWS+"pools: [{name: gpu, machineType: g5.xlarge, labels: {a: b}, taints: ['z:NoSchedule']}]",
		model.Kubelet, "gpu", "register-with-taints=nvidia.com/gpu:NoSchedule,z:NoSchedule", "node-labels")

	plan := Resolve(cloudProfile(t, kopsOnAWS))
	if s := plan.Component(model.APIServer, "").Setting("etcd-cafile"); s.Source != model.Enforced || !s.Plumbing {
		t.Errorf("kOps's own file is %+v", s)
	}
	for _, c := range plan.Components {
		if values := c.KopsValues(); len(values) > 0 {
			t.Errorf("%s needs %v though nothing was chosen", c.Name, values)
		}
	}
}

func TestKopsPassthroughIsChecked(t *testing.T) {
	passing := func(text, field string, severity model.Severity) finding {
		return finding{profile: kopsOnAWS + "passthrough: {kops: " + text + "}", severity: severity, code: model.CodeKopsPassthrough, field: "passthrough.kops[" + field + "]"}
	}
	expectFindings(t, []finding{
		passing("{spec: {}}", "spec", model.Error),
		passing("{Cluster: {iam: {}}}", "Cluster", model.Error),
		passing("{Cluster: [a]}", "Cluster", model.Error),
		passing("{groups: {wokers: {}}}", "groups.wokers", model.Error),
		passing("{documents: [a]}", "documents", model.Error),
		passing("{groups: {workers: {spec: {kubelet: {maxPods: 5}}}}}", "groups.workers.spec.kubelet.maxPods", model.Warning),
	})
}
