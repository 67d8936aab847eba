package model

import "github.com/kubewiz/kubewiz/defaults/internal/seq"

// Kit asks for all that the installer leaves to the user.
type Kit struct {
	Enabled      *bool               `yaml:"enabled" doc:"Whether the kit is written. Default: true if another of its fields is set."`
	Distribution Distribution        `yaml:"distribution" doc:"The machines' Linux distribution. Default: debian."`
	Mirrors      map[string][]string `yaml:"mirrors" doc:"For each image registry, the URLs of mirrors to try first."`
	VirtualIP    VirtualIP           `yaml:"virtualIP" doc:"What holds the address in controlPlane.endpoint. Default: none."`
	LoadBalancer ServiceBalancer     `yaml:"loadBalancer" doc:"What hands out cidrs.loadBalancers. Default: metallb if there are any."`
}

// On reports whether the kit is written.
func (k *Kit) On() bool {
	if k.Enabled != nil {
		return *k.Enabled
	}
	return k.Distribution != "" || len(k.Mirrors) > 0 || k.VirtualIP != "" || k.LoadBalancer != ""
}

// Distribution is a family of Linux systems.
type Distribution string

// The distributions. RHEL also stands for Rocky Linux, AlmaLinux and CentOS Stream.
const (
	Debian Distribution = "debian"
	Ubuntu Distribution = "ubuntu"
	RHEL   Distribution = "rhel"
)

// Choices lists the allowed values.
func (Distribution) Choices() []string { return seq.Strings(Debian, Ubuntu, RHEL) }

// VirtualIP is a program that moves the API's address to a control-plane node that works.
type VirtualIP string

// The holders of a virtual address.
const (
	NoVirtualIP VirtualIP = "none"
	KubeVIP     VirtualIP = "kube-vip"
)

// Choices lists the allowed values.
func (VirtualIP) Choices() []string { return seq.Strings(NoVirtualIP, KubeVIP) }

// ServiceBalancer is a program that gives addresses to Services of type LoadBalancer.
type ServiceBalancer string

// The programs that do so.
const (
	NoBalancer     ServiceBalancer = "none"
	MetalLB        ServiceBalancer = "metallb"
	CiliumBalancer ServiceBalancer = "cilium"
)

// Choices lists the allowed values.
func (ServiceBalancer) Choices() []string { return seq.Strings(NoBalancer, MetalLB, CiliumBalancer) }
