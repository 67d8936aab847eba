package model

// Cloud says where the machines run.
type Cloud struct {
	Provider               Provider          `yaml:"provider" doc:"The cloud. Default: metal."`
	Controller             CloudController   `yaml:"controller" doc:"What ties nodes to the cloud. Default: external, and none on metal."`
	Region                 string            `yaml:"region" doc:"The cloud's region."`
	Zones                  []string          `yaml:"zones" doc:"The zones that the cluster spans."`
	Tags                   map[string]string `yaml:"tags" doc:"Tags for every resource that the cluster owns."`
	NetworkID              string            `yaml:"networkID" doc:"An existing VPC or network to share."`
	LegacyLoadBalancerName bool              `yaml:"legacyLoadBalancerName" doc:"Name load balancers without a hash, as older clusters did."`
	Project                string            `yaml:"project" doc:"On GCE, the project."`
	Azure                  AzureAccount      `yaml:"azure" doc:"On Azure, the account that kOps works in."`
	ExternalNetwork        string            `yaml:"externalNetwork" doc:"On OpenStack, the network that public subnets route to."`
}

// AzureAccount holds identifiers, never credentials.
type AzureAccount struct {
	SubscriptionID   string `yaml:"subscriptionID" doc:"The subscription that pays for the cluster."`
	TenantID         string `yaml:"tenantID" doc:"The subscription's directory."`
	AdminUser        string `yaml:"adminUser" doc:"The login that SSH keys are installed for."`
	StorageAccountID string `yaml:"storageAccountID" doc:"The resource id of the storage account that holds kOps's state."`
}

// CIDRs are the cluster's address ranges. In dual stack, pods and services have one of each family.
type CIDRs struct {
	Network       []string `yaml:"network" doc:"The ranges that the machines live in."`
	Pods          []string `yaml:"pods" doc:"The pod ranges, one for each family."`
	Services      []string `yaml:"services" doc:"The Service ranges, one for each family."`
	Reserved      []string `yaml:"reserved" doc:"VPNs and peers to keep clear of."`
	LoadBalancers []string `yaml:"loadBalancers" doc:"Free addresses of the machines' network for Services of type LoadBalancer, as FIRST-LAST or a CIDR."`
	NodeMaskIPv4  *int     `yaml:"nodeMaskIPv4" doc:"The prefix length of each node's IPv4 pod range. Default: 24."`
	NodeMaskIPv6  *int     `yaml:"nodeMaskIPv6" doc:"The prefix length of each node's IPv6 pod range. Default: follows the pod range."`
	ClusterDNS    string   `yaml:"clusterDNS" doc:"The DNS address that pods are given. Default: the tenth of the Service range."`
	Subnets       []Subnet `yaml:"subnets" doc:"The network's subnets. Default: carved from it, by zone and topology."`
}

// Subnet is a part of the network in one zone.
type Subnet struct {
	Name     string     `yaml:"name" json:"name" doc:"The name by which pools refer to it."`
	Zone     string     `yaml:"zone" json:"zone,omitempty" doc:"Its zone."`
	Type     SubnetType `yaml:"type" json:"type" doc:"Who can reach it. Default: follows the topology."`
	CIDR     string     `yaml:"cidr" json:"cidr,omitempty" doc:"Its range. Default: carved from the network."`
	IPv6CIDR string     `yaml:"ipv6CIDR" json:"ipv6CIDR,omitempty" doc:"On AWS, its IPv6 range, or /64#N for that block of the VPC's."`
	ID       string     `yaml:"id" json:"id,omitempty" doc:"An existing subnet to share."`
}
