package model

// KitPlan is what the kit adds to the installer's own work.
type KitPlan struct {
	// Machines has an entry for each Linux pool, unless the installer makes the machines.
	Machines []Machines `json:"machines,omitempty"`
	// AddOns are in the order of their installation.
	AddOns []AddOn `json:"addOns,omitempty"`
	// AdminKubeconfig is the kubeconfig with all rights on a control-plane node.
	AdminKubeconfig string `json:"-"`
}

// Machines says how one pool's machines are prepared.
type Machines struct {
	Pool    string     `json:"pool"`
	Modules []KitValue `json:"modules"`
	Sysctls []KitValue `json:"sysctls"`
	// Runtime and Packages are empty where the installer brings its own programs.
	Runtime  []KitValue `json:"runtime,omitempty"`
	Packages []KitValue `json:"packages,omitempty"`
}

// The names of the values in Machines.Runtime.
const (
	RuntimeCgroups = "SystemdCgroup"
	RuntimeSandbox = "sandbox_image"
)

// KitResolver is the kubelet's resolv.conf where no installer looks for the right one. The kit links it there.
const KitResolver = "/etc/kubernetes/resolv.conf"

// KitValue is one value that the kit writes, with its reason.
type KitValue struct {
	// Name is a path with dots in an add-on's file.
	Name string `json:"name"`
	// Value has the types of a Tree.
	Value  any    `json:"value"`
	Reason string `json:"reason"`
	// Input is the profile field that decided it, if one did.
	Input string `json:"input,omitempty"`
}

// AddOn is a Helm release, one object of the API, or a static pod.
type AddOn struct {
	Name      string    `json:"name"`
	Role      AddOnRole `json:"role"`
	Namespace string    `json:"namespace,omitempty"`
	// Chart is set for a release. APIVersion and Kind are set for an object.
	Chart      *Chart `json:"chart,omitempty"`
	APIVersion string `json:"apiVersion,omitempty"`
	Kind       string `json:"kind,omitempty"`
	// Image is set for a static pod, whose values are its environment.
	Image  string     `json:"image,omitempty"`
	Values []KitValue `json:"values"`
}

// AddOnRole is an add-on's job, which decides when it is installed.
type AddOnRole string

// The roles of add-ons.
const (
	VirtualIPAddOn AddOnRole = "virtual-ip"
	NetworkAddOn   AddOnRole = "network"
	CloudAddOn     AddOnRole = "cloud"
	BalancerAddOn  AddOnRole = "load-balancer"
)

// Chart is a Helm chart at one version.
type Chart struct {
	Repository string `json:"repository"`
	Name       string `json:"name"`
	Version    string `json:"version"`

	// CRDs names a chart of the same repository and version that must be applied first.
	CRDs string `json:"-"`
	// Workload is what runs once the release works, as kubectl rollout names it. WorkloadNamespace is where.
	Workload, WorkloadNamespace string `json:"-"`
	// APIHost names the value that needs the API's address, where only the running cluster knows that.
	APIHost string `json:"-"`
}
