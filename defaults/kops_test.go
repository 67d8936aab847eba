package defaults

import (
	"fmt"
	"slices"
	"testing"
)

const (
	kopsOnAWS   = "target: kops, cloud: {provider: aws, zones: [eu-west-1a]}, "
	kopsPrivate = kopsOnAWS + "networking: {topology: private}, "
)

func TestKopsAccess(t *testing.T) {
	expectFindings(t, []finding{
		{profile: kopsOnAWS, severity: Warning, code: codeOpenToWorld, field: "access.apiFrom"},
		{profile: kopsPrivate + "access: {bastion: true}", severity: Warning, code: codeOpenToWorld, field: "access.sshFrom"},
		{profile: kopsOnAWS + "access: {apiFrom: [pl-1234]}"},
		{profile: kopsOnAWS + "access: {apiFrom: [192.0.2.1]}", code: codeAccess, field: "access.apiFrom", says: "not a range"},
		{profile: kopsOnAWS + "access: {sshFrom: [192.0.2.1/24]}", code: codeAccess, field: "access.sshFrom", says: "host bits"},
		{profile: kopsOnAWS + "access: {api: dns}"},
		{profile: kopsOnAWS + "access: {api: dns, dns: none}", code: codeAccess, field: fieldAPIAccess},
		{profile: kopsOnAWS + "access: {loadBalancer: internal}", code: codeAccess, field: fieldLoadBalancer},
		{profile: kopsPrivate + "access: {loadBalancer: internal, loadBalancerInCluster: true}", code: codeAccess, field: "access.loadBalancerInCluster"},
		{profile: kopsOnAWS + "access: {bastion: true}", code: codeAccess, field: fieldBastion},
		{profile: kopsPrivate + "access: {bastion: true, bastionName: ssh.example.com}", code: codeAccess, field: "access.bastionName", says: "DNS zone"},
		{profile: kopsOnAWS + "name: short"},
		{profile: kopsOnAWS + "name: short, access: {dns: public}", code: codeAccess, field: fieldDNS},
		{profile: kopsOnAWS + "name: Big.example.com", code: codeInvalidName, field: fieldName},
		{profile: "target: kops, cloud: {provider: hetzner}, access: {dns: public}", code: codeAccess, field: fieldDNS, suggests: "none"},
		{profile: "target: kops, access: {api: load-balancer}", code: codeAccess, field: fieldAPIAccess},
	})
	plan := Resolve(cloudProfile(t, kopsPrivate+"access: {bastion: true, apiFrom: [192.0.2.0/24]}"))
	for _, d := range plan.Diagnostics {
		if d.Code == codeOpenToWorld {
			t.Errorf("SSH should follow apiFrom, but: %s", d.Message)
		}
	}
}

func TestKopsReleases(t *testing.T) {
	const gossip = kopsOnAWS + "name: a.k8s.local, access: {dns: private}, "
	expectFindings(t, []finding{
		{profile: kopsOnAWS + "kubernetesVersion: 1.31.1", severity: Warning, code: codeKopsRelease, field: fieldVersion, says: "older kOps"},
		{profile: kopsOnAWS + "kubernetesVersion: 1.24.1", severity: Warning, code: codeKopsRelease, field: fieldVersion, says: "older kOps"},
		{profile: kopsOnAWS + "kubernetesVersion: 1.38.0", severity: Warning, code: codeKopsRelease, field: fieldVersion, says: "newer kOps"},
		{profile: gossip, severity: Warning, code: codeKopsRelease, field: fieldDNS},
		{profile: gossip + "kubernetesVersion: 1.37.0", code: codeKopsRelease, field: fieldDNS},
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
		{profile: kopsOnAWS + "controlPlane: {count: 2}", code: codeKopsGroups, field: fieldCount, suggests: "3"},
		{profile: kopsOnAWS + "controlPlane: {count: 999999}", code: codeKopsGroups, field: fieldCount},
		{profile: kopsOnAWS + "controlPlane: {count: 3, groups: [{name: a}]}", code: codeKopsGroups, field: fieldCount},
		{profile: kopsOnAWS + "controlPlane: {groups: [{name: a, etcdMember: x}, {name: b, etcdMember: x}, {name: c}]}", code: codeKopsGroups, field: fieldGroups + "[b].etcdMember"},
		{profile: kopsOnAWS + "controlPlane: {groups: [{name: a, subnets: [none]}]}", code: codeUnknownSubnet, field: fieldGroups + "[a].subnets"},
		{profile: kopsOnAWS + "controlPlane: {groups: [{name: workers}]}", code: codeDuplicatePool, field: "pools[workers].name"},
		{profile: kopsPrivate + "access: {bastion: true}, pools: [{name: bastions}]", code: codeDuplicatePool, field: "pools[bastions].name"},
	})
}

func TestWhatKopsCannotMake(t *testing.T) {
	expectFindings(t, []finding{
		{profile: kopsOnAWS + "pools: [{name: a, os: windows}]", code: codeCannotExpress, field: "pools[a].os"},
		{profile: kopsOnAWS + "pools: [{name: a, kubernetesVersion: 1.33.1}]", code: codeCannotExpress, field: "pools[a].kubernetesVersion"},
		{profile: kopsOnAWS + "pools: [{name: a, role: apiserver}]", code: codeKopsRefuses, field: "pools[a].role"},
		{profile: kopsOnAWS + "controlPlane: {hosted: true}", code: codeCannotExpress, field: "controlPlane.hosted"},
		{profile: kopsOnAWS + "controlPlane: {endpoint: 'api.example.com:6443'}", code: codeCannotExpress, field: fieldEndpoint},
		{profile: kopsOnAWS + "networking: {plugin: kube-router, kubeProxy: true}", code: codeKopsRefuses, field: "networking.kubeProxy"},
		{profile: kopsOnAWS + "kops: {nonMasqueradeCIDR: 10.0.0.0/8}", code: codeKopsRefuses, field: fieldNonMasquerade, suggests: "100.64.0.0/10"},
		{profile: kopsOnAWS + "kops: {stateStore: bucket}", code: codeInvalidName, field: fieldStateStore},
		{profile: kopsOnAWS, severity: Note, code: codeLeftToYou, field: fieldStateStore},
		{profile: "kops: {image: a}", severity: Warning, code: codeUnusedSetting, field: "kops"},
	})
	for provider, field := range map[Provider]string{GCE: "cloud.project", Azure: "cloud.azure.subscriptionID", OpenStack: "cloud.externalNetwork"} {
		profile := cloudProfile(t, "target: kops")
		profile.Cloud.Provider = provider
		if d := Resolve(profile).Diagnostics[0]; d.Code != codeRequired || d.Field != field {
			t.Errorf("%s: want %s to be required, got %+v", provider, field, d)
		}
	}
}

func TestPrivateOpenStackMayLackAnExternalNetwork(t *testing.T) {
	profile := cloudProfile(t, "target: kops, cloud: {provider: openstack}, networking: {topology: private}")
	profile.Cloud.ExternalNetwork = ""
	warns := func(d Diagnostic) bool { return d.Code == codeLeftToYou && d.Field == "cloud.externalNetwork" }
	if plan := Resolve(profile); plan.HasErrors() || !slices.ContainsFunc(plan.Diagnostics, warns) {
		t.Errorf("want a warning and no error, got %+v", plan.Diagnostics)
	}
}

func TestWhatKopsCannotExpress(t *testing.T) {
	setting := func(name ComponentName, flag, value string) finding {
		return finding{
			profile: fmt.Sprintf("%scomponents: {%s: {flags: {%s: [%q]}}}", kopsOnAWS, name, flag, value),
			code:    codeCannotExpress, field: fmt.Sprintf("components.%s.flags[%s]", name, flag),
		}
	}
	warned := func(f finding, code Code) finding {
		f.severity, f.code = Warning, code
		return f
	}
	expectFindings(t, []finding{
		setting(Kubelet, "reserved-cpus", "0-1"),
		setting(Kubelet, "node-labels", "a=b"),
		setting(Kubelet, "minimum-image-ttl-duration", "5m"),
		setting(Kubelet, "max-pods", "0"),
		setting(APIServer, "max-requests-inflight", "0"),
		setting(APIServer, "authorization-mode", "RBAC"),
		setting(APIServer, "enable-bootstrap-token-auth", "true"),
		setting(Scheduler, "bind-address", "127.0.0.1"),
		setting(Proxy, "nodeport-addresses", "primary"),
		setting(CloudControllerManager, "kube-api-qps", "5"),
		warned(setting(APIServer, "tls-cert-file", "/a"), codeEnforced),
		warned(setting(Proxy, "oom-score-adj", "-500"), codeEnforced),
		warned(setting(ControllerManager, "v", "0"), codeEnforced),
		warned(setting(Kubelet, "eviction-hard", "memory.available<1Gi"), codeKopsEviction),
		warned(setting(APIServer, "token-auth-file", "/etc/tokens.csv"), codeKopsUnmounted),
		{profile: kopsOnAWS + "components: {kubelet: {config: {containerLogMaxWorkers: 2}}}", code: codeCannotExpress, field: "components.kubelet.config[containerLogMaxWorkers]"},
		{profile: kopsOnAWS + "features: {hardening: cis}", severity: Warning, code: codeCannotExpress, field: fieldHardening, says: "extend-token-expiration"},
	})
}

func TestKopsPreview(t *testing.T) {
	expectValues(t, kopsOnAWS+`components: {kube-apiserver: {flags: {v: [4], event-ttl: [90m], tls-cert-file: [/a], service-account-key-file: [/srv/a], service-account-issuer: ["https://i"]}}}`,
		APIServer, "", "v=4", "event-ttl=1h30m0s", "tls-cert-file="+kopsAPIServerFolder+"server.crt",
		"service-account-key-file=/srv/a,"+kopsAccountKey, "service-account-jwks-uri=https://i/openid/v1/jwks")
	expectValues(t, kopsOnAWS+"components: {kube-controller-manager: {flags: {v: [0]}}}", ControllerManager, "", "v=2")
	expectValues(t, kopsOnAWS+"components: {kubelet: {flags: {v: [0]}}}", Kubelet, "workers", "v=0")
	expectValues(t, kopsOnAWS+"pools: [{name: gpu, machineType: g5.xlarge, labels: {a: b}, taints: ['z:NoSchedule']}]",
		Kubelet, "gpu", "register-with-taints=nvidia.com/gpu:NoSchedule,z:NoSchedule", "node-labels")

	plan := Resolve(cloudProfile(t, kopsOnAWS))
	if s := plan.Component(APIServer, "").Setting("etcd-cafile"); s.Source != Enforced || !s.Plumbing {
		t.Errorf("kOps's own file is %+v", s)
	}
	for _, c := range plan.Components {
		if values := c.KopsValues(); len(values) > 0 {
			t.Errorf("%s needs %v though nothing was chosen", c.Name, values)
		}
	}
}

func TestKopsPassthroughIsChecked(t *testing.T) {
	passing := func(text, field string, severity Severity) finding {
		return finding{profile: kopsOnAWS + "passthrough: {kops: " + text + "}", severity: severity, code: codeKopsPassthrough, field: "passthrough.kops[" + field + "]"}
	}
	expectFindings(t, []finding{
		passing("{spec: {}}", "spec", Error),
		passing("{Cluster: {iam: {}}}", "Cluster", Error),
		passing("{Cluster: [a]}", "Cluster", Error),
		passing("{groups: {wokers: {}}}", "groups.wokers", Error),
		passing("{documents: [a]}", "documents", Error),
		passing("{groups: {workers: {spec: {kubelet: {maxPods: 5}}}}}", "groups.workers.spec.kubelet.maxPods", Warning),
	})
}
