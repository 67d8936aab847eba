package model

import "github.com/kubewiz/kubewiz/defaults/internal/seq"

// Access says how people reach the cluster.
type Access struct {
	API                   APIAccess        `yaml:"api" doc:"How the API is published. Default on kops: load-balancer."`
	LoadBalancer          LoadBalancerType `yaml:"loadBalancer" doc:"Who can reach the API's load balancer. Default: public."`
	LoadBalancerInCluster bool             `yaml:"loadBalancerInCluster" doc:"Nodes use the load balancer too."`
	DNS                   DNSType          `yaml:"dns" doc:"The kind of DNS zone that holds the API's name. Default on kops: none."`
	DNSZone               string           `yaml:"dnsZone" doc:"That zone's name or id."`
	APIFrom               []string         `yaml:"apiFrom" doc:"The ranges that may reach the API."`
	SSHFrom               []string         `yaml:"sshFrom" doc:"The ranges that may reach SSH."`
	Bastion               bool             `yaml:"bastion" doc:"Add a jump host for SSH."`
	BastionName           string           `yaml:"bastionName" doc:"The jump host's public DNS name."`
}

// Kops holds what only the kops target needs.
type Kops struct {
	StateStore         string `yaml:"stateStore" doc:"Where kOps keeps the cluster's state, such as s3://bucket."`
	Image              string `yaml:"image" doc:"The machine image of every instance group. Default: kOps's choice; required on OpenStack."`
	NonMasqueradeCIDR  string `yaml:"nonMasqueradeCIDR" doc:"The range that pods reach under their own addresses. Default: one that covers the pod range."`
	EncryptEtcdVolumes *bool  `yaml:"encryptEtcdVolumes" doc:"Whether etcd's disks are encrypted. Default: true on AWS."`
}

// ControlPlaneGroup is the kOps instance group of one control-plane node.
type ControlPlaneGroup struct {
	Name       string   `yaml:"name" doc:"The instance group's name."`
	Subnets    []string `yaml:"subnets" doc:"Names of its subnets."`
	Zones      []string `yaml:"zones" doc:"Its zone, on clouds whose subnets span a region."`
	EtcdMember string   `yaml:"etcdMember" doc:"The name of the etcd member that it runs."`
}

// APIAccess is how the API is published.
type APIAccess string

// The ways to publish the API.
const (
	APIByLoadBalancer APIAccess = "load-balancer"
	APIByDNS          APIAccess = "dns"
)

// Choices lists the allowed values.
func (APIAccess) Choices() []string { return seq.Strings(APIByLoadBalancer, APIByDNS) }

// LoadBalancerType is who can reach a load balancer.
type LoadBalancerType string

// The types of load balancer.
const (
	PublicLoadBalancer   LoadBalancerType = "public"
	InternalLoadBalancer LoadBalancerType = "internal"
)

// Choices lists the allowed values.
func (LoadBalancerType) Choices() []string {
	return seq.Strings(PublicLoadBalancer, InternalLoadBalancer)
}

// DNSType is the kind of zone that holds the API's name.
type DNSType string

// The kinds of DNS zone.
const (
	NoDNS      DNSType = "none"
	PublicDNS  DNSType = "public"
	PrivateDNS DNSType = "private"
)

// Choices lists the allowed values.
func (DNSType) Choices() []string { return seq.Strings(NoDNS, PublicDNS, PrivateDNS) }
