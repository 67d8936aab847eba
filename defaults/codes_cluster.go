package defaults

// The codes of diagnostics about the cluster as a whole.
const (
	// codeNodeIP: In dual stack each kubelet must be told its two addresses.
	codeNodeIP Code = "node-ip"
	// codeCloudControllerNeeded: Nodes are of no use until the cloud controller is installed.
	codeCloudControllerNeeded Code = "cloud-controller-needed"
	// codeKubenet: From 1.24 the container runtime has to provide what kubenet did.
	codeKubenet Code = "kubenet-removed"
	// codeNoServiceProxy: kube-proxy is off, and the plugin may not replace it.
	codeNoServiceProxy Code = "no-service-proxy"
	// codeOIDC: The OpenID Connect settings are incomplete, or the API server would refuse them.
	codeOIDC Code = "oidc"
	// codeAnonymousAuth: Anonymous requests cannot be limited as the hardening asks.
	codeAnonymousAuth Code = "anonymous-limits"
	// codePluginMisfit: The network plugin does not work on this cloud or target.
	codePluginMisfit Code = "plugin-misfit"
	// codePolicyMisfit: The policy engine does not go with this plugin or target.
	codePolicyMisfit Code = "policy-misfit"
	// codeFamilyMisfit: The cloud, plugin, target or version lacks this IP family.
	codeFamilyMisfit Code = "family-misfit"
	// codeTopologyMisfit: The network plugin does not work with this topology.
	codeTopologyMisfit Code = "topology-misfit"
	// codeControllerMisfit: The cloud, target or version lacks this kind of cloud controller.
	codeControllerMisfit Code = "cloud-controller-misfit"
	// codeCloudControllerUnchecked: The cloud controller's flags are not checked against a real program.
	codeCloudControllerUnchecked Code = "cloud-controller-unchecked"
	// codeUnknownLocation: kubewiz does not know this region or zone, which may be newer than its lists.
	codeUnknownLocation Code = "unknown-location"
	// codeZoneMisfit: A zone lies in another region or has no subnet, or there are more zones than the target takes.
	codeZoneMisfit Code = "zone-misfit"
	// codeNeedsEndpoint: Several control-plane nodes have no address in common.
	codeNeedsEndpoint Code = "needs-endpoint"
	// codeEvenControlPlane: An even number of etcd members survives no more failures than one fewer.
	codeEvenControlPlane Code = "even-control-plane"
	// codeAdvertiseAddress: The API server cannot advertise that address.
	codeAdvertiseAddress Code = "advertise-address"
	// codeEtcd: The etcd settings contradict each other.
	codeEtcd Code = "etcd"
	// codeNodePortRange: The range of NodePorts cannot be read.
	codeNodePortRange Code = "node-port-range"
	// codeRequired: A field that has no default is missing.
	codeRequired Code = "required"
	// codeInvalidChoice: A field that takes one of a few words has another.
	codeInvalidChoice Code = "invalid-choice"
	// codeInvalidName: A name, host or URL has a form that cannot be used.
	codeInvalidName Code = "invalid-name"
	// codeInvalidVersion: A Kubernetes version cannot be read.
	codeInvalidVersion Code = "invalid-version"
	// codeUnpinnedVersion: A version has no patch, so a fixed one stands in.
	codeUnpinnedVersion Code = "unpinned-version"
	// codeTargetVersion: The target does not take that Kubernetes version.
	codeTargetVersion Code = "target-version"
	// codeCannotExpress: The target has no way to say what the profile asks for.
	codeCannotExpress Code = "cannot-express"
	// codeUnusedSetting: Something in the profile has no effect on this cluster.
	codeUnusedSetting Code = "unused-setting"
	// codeLeftToYou: The cluster needs something that kubewiz does not write.
	codeLeftToYou Code = "left-to-you"
	// codeInsecureKubelet: The kubelet takes requests from callers without credentials.
	codeInsecureKubelet Code = "insecure-kubelet"
	// codeDuplicatePool: Two pools have one name, or a pool has the control plane's.
	codeDuplicatePool Code = "duplicate-pool"
	// codeInvalidSize: A number of nodes is negative or too large, or a minimum exceeds its maximum.
	codeInvalidSize Code = "invalid-size"
	// codeReservedTag: A tag's key is one by which Kubernetes or kOps tells whose a resource is.
	codeReservedTag Code = "reserved-tag"
)
