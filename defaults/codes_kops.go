package defaults

// The codes of diagnostics about what only kOps needs.
const (
	// codeKopsRelease: The cluster needs another release of kOps than 1.37.
	codeKopsRelease Code = "kops-release"
	// codeKopsRefuses: kOps would refuse the manifest, or could not build the cluster from it.
	codeKopsRefuses Code = "kops-refuses"
	// codeOpenToWorld: SSH or the API can be reached from any address.
	codeOpenToWorld Code = "open-to-world"
	// codeAccess: The ways to reach the cluster do not fit each other, or the cloud.
	codeAccess Code = "access"
	// codeKopsEviction: Eviction signals that are left out of the list are off.
	codeKopsEviction Code = "kops-eviction"
	// codeKopsUnmounted: A flag names a file that kOps does not mount into the component's pod.
	codeKopsUnmounted Code = "kops-unmounted"
	// codeKopsGroups: The control plane's instance groups cannot make an etcd cluster.
	codeKopsGroups Code = "kops-groups"
	// codeKopsPassthrough: A part of passthrough.kops has no place in the manifest, or changes a setting behind the preview's back.
	codeKopsPassthrough Code = "kops-passthrough"
)
