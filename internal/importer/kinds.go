package importer

import (
	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// kind is what a document is: its own kind where it has one.
type kind string

const (
	clusterConfig   kind = "ClusterConfiguration"
	initConfig      kind = "InitConfiguration"
	joinConfig      kind = "JoinConfiguration"
	kubeletConfig   kind = "KubeletConfiguration"
	proxyConfig     kind = "KubeProxyConfiguration"
	schedulerConfig kind = "KubeSchedulerConfiguration"

	capiCluster              kind = "Cluster"
	capiControlPlane         kind = "KubeadmControlPlane"
	capiControlPlaneTemplate kind = "KubeadmControlPlaneTemplate"
	capiConfig               kind = "KubeadmConfig"
	capiConfigTemplate       kind = "KubeadmConfigTemplate"
	capiDeployment           kind = "MachineDeployment"
	capiMachinePool          kind = "MachinePool"

	kopsCluster  kind = "kOps Cluster"
	kopsGroup    kind = "InstanceGroup"
	kopsAddition kind = "object beside a kOps Cluster"

	componentPod  kind = "Pod"
	flagsFile     kind = "flags file"
	kubeletDropIn kind = "drop-in of a kubelet's config"
	kubeadmPatch  kind = "kubeadm patch"
	apiModel      kind = "API model"
)

const kubeadmGroup = "kubeadm.k8s.io"

// kindsByGroup lists the kinds that are read, by API group.
var kindsByGroup = map[string][]kind{
	kubeadmGroup:                    {clusterConfig, initConfig, joinConfig},
	"kubelet.config.k8s.io":         {kubeletConfig},
	"kubeproxy.config.k8s.io":       {proxyConfig},
	"kubescheduler.config.k8s.io":   {schedulerConfig},
	"cluster.x-k8s.io":              {capiCluster, capiDeployment, capiMachinePool},
	"controlplane.cluster.x-k8s.io": {capiControlPlane, capiControlPlaneTemplate},
	"bootstrap.cluster.x-k8s.io":    {capiConfig, capiConfigTemplate},
	"kops.k8s.io":                   {kopsGroup},
	"kops":                          {kopsGroup},
}

// configKinds names the component that reads each kind of config file.
var configKinds = map[kind]defaults.ComponentName{kubeletConfig: defaults.Kubelet, proxyConfig: defaults.Proxy, schedulerConfig: defaults.Scheduler}

// otherKinds share an API group with those that are read, but start no component.
var otherKinds = []kind{"ClusterStatus", "ResetConfiguration", "UpgradeConfiguration", "CredentialProviderConfig", "SSHCredential", "Keyset"}

// part is one document of a cluster.
type part struct {
	kind kind
	node *document.Node
	file *document.File
	// component is set for all that configures just one.
	component defaults.ComponentName
	// site is the folder that the file belongs to, and pool the folder in it that stands for a node's root.
	site, pool string
	// pathOnNode is where the file lies below that root.
	pathOnNode string
}
