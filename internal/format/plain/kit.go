package plain

import (
	"cmp"
	_ "embed"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cidr"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/kit"
)

// Kit is plain's share of the kit: all that an installer would have done.
var Kit = kit.Installer{Write: writeKit, Runbook: runbook}

const (
	credentialsFile = kit.Folder + "/credentials.sh"
	dnsFile         = "addons/coredns.yaml"
)

var (
	//go:embed credentials.sh
	credentialsScript string
	//go:embed coredns.yaml.tmpl
	dnsManifest string
)

var kubeletUnit = `[Unit]
Description=The Kubernetes node agent
Wants=network-online.target containerd.service
After=network-online.target containerd.service
# It waits for the runbook to bring its credentials.
ConditionPathExists=` + certs + `/ca.crt
StartLimitIntervalSec=0

[Service]
EnvironmentFile=` + flagsFile(model.Kubelet) + `
EnvironmentFile=-/etc/default/kubelet
EnvironmentFile=-/etc/sysconfig/kubelet
ExecStart=/usr/bin/kubelet $KUBELET_ARGS $KUBELET_EXTRA_ARGS
Restart=always
RestartSec=10

[Install]
WantedBy=multi-user.target
`

func writeKit(files *export.Files) {
	for _, machines := range files.Plan.Kit.Machines {
		files.Add(files.OnNode(machines.Pool, "/etc/systemd/system/kubelet.service", export.SystemConfig, "starts the kubelet with its flags"), []byte(kubeletUnit))
		files.Add(files.OnNode(machines.Pool, "/etc/systemd/system/kubelet.service.d/10-kubeadm.conf", export.SystemConfig, "hides the drop-in of kubeadm's package, which would replace those flags"), []byte("[Service]\n"))
	}
	if files.Profile.ControlPlane.Hosted {
		return
	}
	script := files.OnNode(model.ControlPlanePool, credentialsFile, export.Script, "makes the certificates and kubeconfigs, on the nodes")
	script.Mode, script.Header = 0o755, "#!/bin/bash\n"+script.Header
	files.Add(script, []byte(credentialsHead(files.Plan)+credentialsScript))
	if len(files.Profile.Etcd.Servers) == 0 {
		files.AddYAML(files.OnNode(model.ControlPlanePool, kit.Folder+"/etcd.yaml.template", export.Template, "credentials.sh makes each node's etcd pod from it"), etcdPod(files.Plan))
	}
	files.Add(files.InOutput("", dnsFile, export.AddOn, "kubectl applies it"), []byte(dns(files.Plan)))
}

// credentialsHead holds all of the script that follows from the profile.
func credentialsHead(plan *model.Plan) string {
	p := &plan.Effective
	port := export.PortNumber(plan.Component(model.APIServer, "").Effective("secure-port"))
	names := []string{"kubernetes", "kubernetes.default", "kubernetes.default.svc", "kubernetes.default.svc." + p.Networking.ClusterDomain}
	for _, services := range plan.Addresses.Services {
		first, _ := cidr.Nth(services, 1)
		names = append(names, first.String())
	}
	host, hostPort := p.ControlPlane.HostAndPort()
	endpoint := ""
	if host != "" {
		names, endpoint = append(names, host), "https://"+net.JoinHostPort(host, cmp.Or(hostPort, port))
	}
	if address, err := netip.ParseAddr(p.ControlPlane.AdvertiseAddress); err == nil && !address.IsUnspecified() {
		names, endpoint = append(names, address.String()), cmp.Or(endpoint, "https://"+net.JoinHostPort(address.String(), port))
	}
	names = append(names, p.ControlPlane.Names...)
	for i, name := range names {
		if names[i] = "DNS:" + name; net.ParseIP(name) != nil {
			names[i] = "IP:" + name
		}
	}
	etcd := etcdScheme(plan)
	if len(p.Etcd.Servers) > 0 {
		etcd = "none"
	}
	head := "#\n# Makes the cluster's certificates and kubeconfigs, as the runbook says. With ROOT set, it works below that folder.\nset -euo pipefail\nROOT=${ROOT:-}\n"
	for _, variable := range [][2]string{
		{"CLUSTER", plan.Name}, {"API_NAMES", strings.Join(names, ",")}, {"ENDPOINT", endpoint}, {"PORT", port},
		{"ETCD", etcd}, {"TOKENS", fmt.Sprint(plan.Facts.BootstrapTokens)}, {"MANIFESTS", kit.Manifests(plan)},
	} {
		head += variable[0] + "=" + export.ShellWord(variable[1]) + "\n"
	}
	return head
}

func etcdScheme(plan *model.Plan) string {
	if plan.Facts.EtcdTLS {
		return "https"
	}
	return "http"
}

// imageTags are those of kubeadm, from the minor in each row on.
var imageTags = []struct {
	minor     int
	etcd, dns string
}{
	{37, "3.7.0-0", "v1.14.6"}, {36, "3.6.8-0", "v1.14.2"}, {35, "3.6.6-0", "v1.13.1"}, {34, "3.6.5-0", "v1.12.1"}, {0, "3.5.21-0", "v1.12.0"},
}

func images(plan *model.Plan) (etcd, dns string) {
	row := imageTags[0]
	for i := 1; plan.Version.Minor < row.minor; i++ {
		row = imageTags[i]
	}
	// Like kubeadm, it expects a copy of CoreDNS beside the other images.
	registry, name := plan.Effective.Registry, "/coredns:"
	if registry == "registry.k8s.io" {
		name = "/coredns" + name
	}
	return registry + "/etcd:" + row.etcd, registry + name + row.dns
}

// etcdPod lacks what differs between the nodes. The user's flags come last, and so win.
func etcdPod(plan *model.Plan) export.Document {
	scheme, loopback := etcdScheme(plan)+"://", "127.0.0.1"
	if plan.Addresses.Services[0].Addr().Is6() {
		loopback = "[::1]"
	}
	command := []string{
		"etcd", "--name=@NODE@", "--data-dir=/var/lib/etcd", "--initial-cluster=@MEMBERS@", "--snapshot-count=10000",
		"--listen-client-urls=" + scheme + loopback + ":2379," + scheme + "@ADDRESS@:2379", "--advertise-client-urls=" + scheme + "@ADDRESS@:2379",
		"--listen-peer-urls=" + scheme + "@ADDRESS@:2380", "--initial-advertise-peer-urls=" + scheme + "@ADDRESS@:2380",
	}
	for _, side := range []string{"--", "--peer-"} {
		if plan.Facts.EtcdTLS {
			command = append(command, side+"client-cert-auth=true", side+"trusted-ca-file="+certs+"/etcd/ca.crt",
				side+"cert-file="+certs+"/etcd/member.crt", side+"key-file="+certs+"/etcd/member.key")
		}
	}
	data := "/var/lib/etcd"
	if own := plan.Component(model.EtcdComponent, ""); own != nil {
		command = append(command, export.CommandLine(own)...)
		if folder := own.Setting("data-dir"); folder != nil {
			data = folder.Value
		}
	}
	image, _ := images(plan)
	container := tree{"name": "etcd", "image": image, "command": command, "resources": tree{"requests": tree{"cpu": "100m", "memory": "100Mi"}}}
	return pod("etcd", tree{"component": "etcd", "tier": "control-plane"}, container, []model.Mount{
		{Name: "data", Path: data, Folder: true, Writable: true}, {Name: "certs", Path: certs + "/etcd", Folder: true},
	})
}

func dns(plan *model.Plan) string {
	address := plan.Addresses.ClusterDNS
	if !slices.ContainsFunc(plan.Addresses.Services, func(services netip.Prefix) bool { return services.Contains(address) }) {
		address, _ = cidr.Nth(plan.Addresses.Services[0], 10) // The pods' address is a cache's, which forwards here.
	}
	_, image := images(plan)
	// The engine allows none of the three a character that YAML or a Corefile reads.
	return strings.NewReplacer("@DOMAIN@", plan.Effective.Networking.ClusterDomain, "@IMAGE@", image, "@ADDRESS@", address.String()).Replace(dnsManifest)
}
