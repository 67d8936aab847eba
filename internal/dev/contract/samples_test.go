package contract

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// sample says how to try a field.
type sample struct {
	// value is sound, and not the default. A field with choices needs none: each choice is tried.
	value string
	// needs lists the PATH=VALUE without which the field means nothing.
	needs []string
	// cloud is where the field applies. The default is AWS.
	cloud defaults.Provider
}

var (
	oidc    = []string{`features.oidc={issuerURL: "https://login.example.com", clientID: kubernetes}`}
	subnets = []string{"cidrs.network=10.20.0.0/16", "cidrs.subnets=[{name: a, zone: eu-west-1a}, {name: b, zone: eu-west-1b}]"}
	groups  = append([]string{"controlPlane.groups=[{name: first, subnets: [a]}]"}, subnets...)
)

// samples has a row for each field that takes free text or a number. The tests fail if one is missing.
var samples = map[string]sample{
	"name":                             {value: "other.example.com"},
	"kubernetesVersion":                {value: "1.33.2"},
	"registry":                         {value: "mirror.example.com/k8s"},
	"cloud.region":                     {value: "nova-2", cloud: defaults.OpenStack},
	"cloud.zones":                      {value: "eu-west-1c"},
	"cloud.tags":                       {value: "{team: shop}"},
	"cloud.networkID":                  {value: "vpc-12345678", needs: subnets},
	"cloud.project":                    {value: "other", cloud: defaults.GCE},
	"cloud.azure.subscriptionID":       {value: "other", cloud: defaults.Azure},
	"cloud.azure.tenantID":             {value: "other", cloud: defaults.Azure},
	"cloud.azure.adminUser":            {value: "other", cloud: defaults.Azure},
	"cloud.azure.storageAccountID":     {value: "/subscriptions/sub/other", cloud: defaults.Azure},
	"cloud.externalNetwork":            {value: "other", cloud: defaults.OpenStack},
	"networking.policy":                {needs: []string{"networking.plugin=kubenet"}},
	"networking.clusterDomain":         {value: "corp.internal"},
	"cidrs.network":                    {value: "10.20.0.0/16"},
	"cidrs.pods":                       {value: "10.128.0.0/14"},
	"cidrs.services":                   {value: "10.32.0.0/20"},
	"cidrs.reserved":                   {value: "192.168.7.0/24"},
	"cidrs.nodeMaskIPv4":               {value: "23"},
	"cidrs.nodeMaskIPv6":               {value: "68", needs: []string{"networking.ipFamily=ipv6"}},
	"cidrs.clusterDNS":                 {value: "10.32.0.53", needs: []string{"cidrs.services=10.32.0.0/20"}},
	"cidrs.subnets[].name":             {value: "other", needs: subnets},
	"cidrs.subnets[].zone":             {value: "eu-west-1c", needs: append([]string{"cloud.zones=null"}, subnets...)},
	"cidrs.subnets[].type":             {needs: subnets},
	"cidrs.subnets[].cidr":             {value: "10.20.200.0/24", needs: subnets},
	"cidrs.subnets[].ipv6CIDR":         {value: "/64#7", needs: subnets},
	"cidrs.subnets[].id":               {value: "subnet-12345678", needs: []string{"cloud.zones=eu-west-1a", "cloud.networkID=vpc-12345678", "cidrs.subnets=[{name: a, zone: eu-west-1a}]"}},
	"access.dnsZone":                   {value: "example.com", needs: []string{"access.dns=public"}},
	"access.apiFrom":                   {value: "198.51.100.0/24"},
	"access.sshFrom":                   {value: "198.51.100.0/24"},
	"access.bastion":                   {needs: []string{"networking.topology=private"}},
	"access.bastionName":               {value: "jump.example.com", needs: []string{"networking.topology=private", "access={bastion: true, dns: public}"}},
	"kops.stateStore":                  {value: "s3://state"},
	"talos.version":                    {value: "1.14"},
	"talos.layout":                     {needs: []string{"talos.version=1.14"}},
	"kops.image":                       {value: "ubuntu-24.04"},
	"kops.nonMasqueradeCIDR":           {value: "100.0.0.0/8"},
	"controlPlane.count":               {value: "3", needs: []string{"controlPlane.endpoint=api.example.com"}, cloud: defaults.Metal},
	"controlPlane.endpoint":            {value: "192.0.2.77", cloud: defaults.Metal},
	"controlPlane.advertiseAddress":    {value: "192.0.2.11", cloud: defaults.Metal},
	"controlPlane.machineType":         {value: "m5.2xlarge"},
	"controlPlane.groups[].name":       {value: "other", needs: groups},
	"controlPlane.groups[].subnets":    {value: "b", needs: groups},
	"controlPlane.groups[].zones":      {value: "europe-west1-c", needs: []string{"cloud.zones=europe-west1-b,europe-west1-c", "controlPlane.groups=[{name: first, zones: [europe-west1-b]}]"}, cloud: defaults.GCE},
	"controlPlane.groups[].etcdMember": {value: "other", needs: groups},
	"etcd.servers":                     {value: "https://192.0.2.5:2379"},
	"pools[].name":                     {value: "other"},
	"pools[].role":                     {needs: []string{"networking.topology=private", "pools=[{name: first}, {name: workers}]"}},
	"pools[].kubernetesVersion":        {value: "1.33.2"},
	"pools[].machineType":              {value: "m5.2xlarge"},
	"pools[].min":                      {value: "1", needs: []string{"pools[0].max=5"}},
	"pools[].max":                      {value: "7"},
	"pools[].subnets":                  {value: "b", needs: subnets},
	"pools[].zones":                    {value: "eu-west-1b"},
	"pools[].labels":                   {value: "{team: shop}"},
	"pools[].taints":                   {value: "team=shop:NoSchedule"},
	"pools[].tags":                     {value: "{team: shop}"},
	"features.oidc.issuerURL":          {value: "https://other.example.com", needs: oidc},
	"features.oidc.clientID":           {value: "other", needs: oidc},
	"features.oidc.usernameClaim":      {value: "nickname", needs: oidc},
	"features.oidc.usernamePrefix":     {value: "person-", needs: oidc},
	"features.oidc.groupsClaim":        {value: "teams", needs: oidc},
	"features.oidc.groupsPrefix":       {value: "team-", needs: oidc},
	"features.nvidiaDevicePlugin":      {needs: []string{"pools[0].machineType=g5.xlarge"}},
	"cidrs.loadBalancers":              {value: "192.0.2.240/28", cloud: defaults.Metal},
	"controlPlane.names":               {value: "k8s.example.com"},
	"kit.mirrors":                      {value: `{docker.io: ["https://mirror.example.com"]}`},
	"kit.virtualIP":                    {needs: []string{"kit.enabled=true", "controlPlane.endpoint=192.0.2.77"}, cloud: defaults.Metal},
	"kit.loadBalancer":                 {needs: []string{"kit.enabled=true", "cidrs.loadBalancers=192.0.2.240/28"}, cloud: defaults.Metal},
	"passthrough.k3s":                  {value: "{servers: {disable: [traefik]}, pools: {workers: {snapshotter: native}}}"},
	"passthrough.rke2":                 {value: "{servers: {etcd-snapshot-retention: 9}, agents: {selinux: true}}"},
	"passthrough.kind":                 {value: "{networking: {apiServerPort: 6443}}"},
	"passthrough.kops":                 {value: "{spec: {channel: alpha}}"},
	"passthrough.kubeadm":              {value: "{ClusterConfiguration: {apiServer: {certSANs: [other.example.com]}}}"},
}

// trial is one value for one field.
type trial struct {
	sample
	// field is spelt as in samples, and path names the first item of each list.
	field, path string
}

func (tr trial) assignment() string { return tr.path + "=" + tr.value }

// profiles gives the profile without the value, and with it.
func (tr trial) profiles(t *testing.T, target string) (before, after defaults.Profile) {
	t.Helper()
	before = with(t, start(t, target, tr.cloud, defaults.AWS), tr.needs...)
	return before, with(t, before, tr.assignment())
}

// overridePlaces lists the fields that hold a component's flags, gates and config fields.
func overridePlaces() []string {
	var paths []string
	for _, field := range profile.Fields() {
		if field.Type == reflect.TypeFor[defaults.Overrides]() {
			paths = append(paths, field.Path)
		}
	}
	return paths
}

// fieldTrials covers every field of a profile but the format, the target and the overrides.
func fieldTrials(t *testing.T) []trial {
	t.Helper()
	var trials []trial
	fields := profile.Fields()
	for i, field := range fields {
		isSection := i+1 < len(fields) && related(strings.ReplaceAll(field.Path, "[]", ""), strings.ReplaceAll(fields[i+1].Path, "[]", ""))
		isOverride := slices.ContainsFunc(overridePlaces(), func(place string) bool { return related(place, field.Path) })
		if isSection || isOverride || slices.Contains([]string{"apiVersion", "extends", "fleet", "target"}, field.Path) {
			continue
		}
		s, values := samples[field.Path], field.Choices()
		if s.value != "" {
			values = []string{s.value}
		}
		if len(values) == 0 {
			t.Errorf("%s needs a row in samples", field.Path)
		}
		for _, s.value = range values {
			trials = append(trials, trial{s, field.Path, strings.ReplaceAll(field.Path, "[]", "[0]")})
		}
	}
	return trials
}
