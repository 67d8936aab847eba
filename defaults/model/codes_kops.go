package model

// The codes of diagnostics about what only kOps needs.
const (
	// CodeKopsRelease: The cluster needs another release of kOps than 1.37.
	CodeKopsRelease Code = "kops-release"
	// CodeKopsRefuses: kOps would refuse the manifest, or could not build the cluster from it.
	CodeKopsRefuses Code = "kops-refuses"
	// CodeOpenToWorld: SSH or the API can be reached from any address.
	CodeOpenToWorld Code = "open-to-world"
	// CodeAccess: The ways to reach the cluster do not fit each other, or the cloud.
	CodeAccess Code = "access"
	// CodeKopsEviction: Eviction signals that are left out of the list are off.
	CodeKopsEviction Code = "kops-eviction"
	// CodeKopsUnmounted: A flag names a file that kOps does not mount into the component's pod.
	CodeKopsUnmounted Code = "kops-unmounted"
	// CodeKopsGroups: The control plane's instance groups cannot make an etcd cluster.
	CodeKopsGroups Code = "kops-groups"
	// CodeKopsPassthrough: A part of passthrough.kops has no place in the manifest, or changes a setting behind the preview's back.
	CodeKopsPassthrough Code = "kops-passthrough"
)
