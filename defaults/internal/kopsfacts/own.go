package kopsfacts

// The files of the API server. APIServerFolder is the one folder that kOps mounts into it.
const (
	APIServerFolder = "/srv/kubernetes/kube-apiserver/"
	AccountKey      = APIServerFolder + "service-account.pub"
	EncryptionFile  = APIServerFolder + "encryptionconfig.yaml"
)

// The taints that kOps gives by an instance group's role.
const (
	TaintControlPlane = "node-role.kubernetes.io/control-plane=:NoSchedule"
	TaintAPIServer    = "node-role.kubernetes.io/api-server=:NoSchedule"
	TaintKarpenter    = "karpenter.sh/unregistered=:NoExecute"
)

// RoleTaints lists those taints.
var RoleTaints = []string{TaintControlPlane, TaintAPIServer, TaintKarpenter}

// Plugins are the admission plugins that kOps names.
var Plugins = []string{
	"DefaultStorageClass", "DefaultTolerationSeconds", "LimitRanger", "MutatingAdmissionWebhook", "NamespaceLifecycle", "NodeRestriction",
	"ResourceQuota", "RuntimeClass", "ServiceAccount", "ValidatingAdmissionPolicy", "ValidatingAdmissionWebhook",
}

// Gates are those that kOps turns on in a control-plane node's kubelet.
func Gates(minor int) []string {
	if 32 <= minor && minor < 36 {
		return []string{"ImageVolume=true"}
	}
	return nil
}
