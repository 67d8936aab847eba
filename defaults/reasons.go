package defaults

// Reasons that several installers or rules give.
const (
	reasonAllocate       = "each node is given its own part of the pod ranges"
	reasonBootstrap      = "used once, to ask for the kubelet's own certificate"
	reasonClusterDNS     = "the address at which pods find the cluster's DNS"
	reasonClusterName    = "the cluster's name, which marks what it owns in a cloud"
	reasonConfigFile     = "holds every setting that has a field"
	reasonFrontProxyCA   = "only a proxy with a certificate from this authority may speak for a user"
	reasonInsecurePort   = "closes the old port that asks for no credentials"
	reasonKubeconfig     = "how it reaches the API server, and as whom"
	reasonKubeletCA      = "verifies the API server when it calls for logs and exec"
	reasonLeaderElect    = "only one copy acts at a time, however many nodes run it"
	reasonManifests      = "the kubelet runs the pods that it finds in this folder"
	reasonNoAnonymous    = "a caller without credentials is refused"
	reasonOthersAllocate = "the controller manager or the plugin gives out pod addresses"
	reasonOwnCredentials = "each controller acts under an account of its own, with no more rights than it needs"
	reasonPodRanges      = "the ranges that pods get their addresses from"
	reasonPrivileged     = "kube-proxy and network plugins run as privileged pods"
	reasonWebhook        = "the API server decides what each caller may do on this node"
)
