package upgrade

// removedAPIs lists the beta APIs that each minor stops serving, from the lifecycle that Kubernetes' types declare.
// Alpha APIs are left out: they are off unless runtime-config names them, and that flag is checked.
var removedAPIs = map[int][]string{
	22: {
		"admissionregistration.k8s.io/v1beta1", "apiextensions.k8s.io/v1beta1", "apiregistration.k8s.io/v1beta1", "authentication.k8s.io/v1beta1",
		"authorization.k8s.io/v1beta1", "certificates.k8s.io/v1beta1", "coordination.k8s.io/v1beta1", "extensions/v1beta1",
		"networking.k8s.io/v1beta1", "rbac.authorization.k8s.io/v1beta1", "scheduling.k8s.io/v1beta1", "storage.k8s.io/v1beta1 but for CSIStorageCapacity",
	},
	25: {"autoscaling/v2beta1", "batch/v1beta1", "discovery.k8s.io/v1beta1", "events.k8s.io/v1beta1", "node.k8s.io/v1beta1", "policy/v1beta1"},
	26: {"autoscaling/v2beta2", "flowcontrol.apiserver.k8s.io/v1beta1"},
	27: {"CSIStorageCapacity in storage.k8s.io/v1beta1"},
	29: {"flowcontrol.apiserver.k8s.io/v1beta2"},
	32: {"flowcontrol.apiserver.k8s.io/v1beta3"},
	33: {"SelfSubjectReview in authentication.k8s.io/v1beta1"},
	34: {"ValidatingAdmissionPolicy and its binding in admissionregistration.k8s.io/v1beta1"},
	37: {"IPAddress and ServiceCIDR in networking.k8s.io/v1beta1", "VolumeAttributesClass in storage.k8s.io/v1beta1"},
}
