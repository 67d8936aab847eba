package cloud

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:generate go run ../../internal/dev/awslimits github.com/aws/amazon-vpc-cni-k8s@v1.23.2 aws-limits.txt

// MachineType is a size of machine.
type MachineType struct {
	Name string
	// Summary gives its processors, memory and GPU in a few words.
	Summary string
}

var commonMachineTypes = map[string][]MachineType{
	"aws": {
		{"t3.medium", "2 vCPU, 4 GiB, burstable"}, {"t3.large", "2 vCPU, 8 GiB, burstable"},
		{"m6i.large", "2 vCPU, 8 GiB"}, {"m6i.xlarge", "4 vCPU, 16 GiB"}, {"m6i.2xlarge", "8 vCPU, 32 GiB"},
		{"m7g.large", "2 vCPU, 8 GiB, Arm"}, {"c6i.xlarge", "4 vCPU, 8 GiB"}, {"r6i.xlarge", "4 vCPU, 32 GiB"},
		{"g4dn.xlarge", "4 vCPU, 16 GiB, T4 GPU"}, {"g5.xlarge", "4 vCPU, 16 GiB, A10G GPU"},
	},
	"gce": {
		{"e2-medium", "2 shared vCPU, 4 GiB"}, {"e2-standard-2", "2 vCPU, 8 GiB"}, {"e2-standard-4", "4 vCPU, 16 GiB"},
		{"n2-standard-8", "8 vCPU, 32 GiB"}, {"n2-highmem-4", "4 vCPU, 32 GiB"}, {"t2a-standard-4", "4 vCPU, 16 GiB, Arm"},
		{"g2-standard-4", "4 vCPU, 16 GiB, L4 GPU"}, {"a2-highgpu-1g", "12 vCPU, 85 GiB, A100 GPU"},
	},
	"azure": {
		{"Standard_B2s", "2 vCPU, 4 GiB, burstable"}, {"Standard_D2s_v5", "2 vCPU, 8 GiB"}, {"Standard_D4s_v5", "4 vCPU, 16 GiB"},
		{"Standard_D8s_v5", "8 vCPU, 32 GiB"}, {"Standard_E4s_v5", "4 vCPU, 32 GiB"}, {"Standard_D4ps_v5", "4 vCPU, 16 GiB, Arm"},
		{"Standard_NC4as_T4_v3", "4 vCPU, 28 GiB, T4 GPU"}, {"Standard_NC24ads_A100_v4", "24 vCPU, 220 GiB, A100 GPU"},
	},
	"openstack": {
		{"m1.medium", "2 vCPU, 4 GiB on most sites"}, {"m1.large", "4 vCPU, 8 GiB on most sites"},
		{"m1.xlarge", "8 vCPU, 16 GiB on most sites"},
	},
	"hetzner": {
		{"cx23", "2 shared vCPU, 4 GiB"}, {"cx33", "4 shared vCPU, 8 GiB"}, {"cx43", "8 shared vCPU, 16 GiB"},
		{"cax21", "4 shared vCPU, 8 GiB, Arm"}, {"ccx13", "2 vCPU, 8 GiB"}, {"ccx23", "4 vCPU, 16 GiB"},
	},
	"digitalocean": {
		{"s-2vcpu-4gb-amd", "2 shared vCPU, 4 GiB"}, {"s-4vcpu-8gb", "4 shared vCPU, 8 GiB"}, {"s-8vcpu-16gb", "8 shared vCPU, 16 GiB"},
		{"g-4vcpu-16gb", "4 vCPU, 16 GiB"}, {"gpu-h100x1-80gb", "20 vCPU, 240 GiB, H100 GPU"},
	},
}

// MachineTypes lists a few common sizes to offer, the modest one first. Any other name is as good.
func MachineTypes(provider string) []MachineType { return slices.Clone(commonMachineTypes[provider]) }

// gpuFamilies are the starts of the names of machine types that come with a GPU.
var gpuFamilies = map[string][]string{
	"aws":          {"p2", "p3", "p4", "p5", "p6", "g2", "g3", "g4dn", "g5", "g6", "g7", "gr6"},
	"gce":          {"a2-", "a3-", "a4", "g2-", "g4-"},
	"azure":        {"standard_n"},
	"digitalocean": {"gpu-h", "gpu-l40", "gpu-4000ada", "gpu-6000ada"},
}

// HasGPU reports whether a machine type comes with an NVIDIA GPU. On Azure that is taken of the whole N series.
func HasGPU(provider, machineType string) bool {
	name := strings.ToLower(machineType)
	return slices.ContainsFunc(gpuFamilies[provider], func(family string) bool { return strings.HasPrefix(name, family) })
}

// Interfaces are the network limits of an AWS machine type.
type Interfaces struct {
	Count int
	// Addresses is the number of IPv4 addresses on each interface.
	Addresses int
}

// MaxPods is how many pods can run where each takes an address of an interface. Each interface keeps
// one address for itself, and two pods use the host's network.
func (i Interfaces) MaxPods() int { return i.Count*(i.Addresses-1) + 2 }

//go:embed aws-limits.txt
var awsLimitsText string

var awsLimits = sync.OnceValue(func() map[string]Interfaces {
	limits := make(map[string]Interfaces, strings.Count(awsLimitsText, "\n"))
	for line := range strings.Lines(awsLimitsText) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		// The generator writes a name and two numbers on each line.
		fields := strings.Fields(line)
		count, _ := strconv.Atoi(fields[1])
		addresses, _ := strconv.Atoi(fields[2])
		limits[fields[0]] = Interfaces{Count: count, Addresses: addresses}
	}
	return limits
})

// AWSInterfaces returns the limits of an AWS machine type; false if the table lacks it.
func AWSInterfaces(machineType string) (Interfaces, bool) {
	limits, ok := awsLimits()[machineType]
	return limits, ok
}
