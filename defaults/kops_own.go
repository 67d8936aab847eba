package defaults

// The files of the API server. kopsAPIServerFolder is the one folder that kOps mounts into it.
const (
	kopsAPIServerFolder = "/srv/kubernetes/kube-apiserver/"
	kopsAccountKey      = kopsAPIServerFolder + "service-account.pub"
	kopsEncryptionFile  = kopsAPIServerFolder + "encryptionconfig.yaml"
)

// The taints that kOps gives by an instance group's role.
const (
	taintControlPlane = "node-role.kubernetes.io/control-plane=:NoSchedule"
	taintAPIServer    = "node-role.kubernetes.io/api-server=:NoSchedule"
	taintKarpenter    = "karpenter.sh/unregistered=:NoExecute"
)

// kopsRoleTaints lists those taints.
var kopsRoleTaints = []string{taintControlPlane, taintAPIServer, taintKarpenter}

// kopsPlugins are the admission plugins that kOps names.
var kopsPlugins = []string{
	"DefaultStorageClass", "DefaultTolerationSeconds", "LimitRanger", "MutatingAdmissionWebhook", "NamespaceLifecycle", "NodeRestriction",
	"ResourceQuota", "RuntimeClass", "ServiceAccount", "ValidatingAdmissionPolicy", "ValidatingAdmissionWebhook",
}

// kopsGates are those that kOps turns on in a control-plane node's kubelet.
func kopsGates(minor int) []string {
	if 32 <= minor && minor < 36 {
		return []string{"ImageVolume=true"}
	}
	return nil
}
