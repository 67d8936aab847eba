package rules

// Reasons that several installers or rules give.
const (
	ReasonAllocate       = "each node is given its own part of the pod ranges"
	ReasonBootstrap      = "used once, to ask for the kubelet's own certificate"
	ReasonClusterDNS     = "the address at which pods find the cluster's DNS"
	ReasonClusterName    = "the cluster's name, which marks what it owns in a cloud"
	ReasonConfigFile     = "holds every setting that has a field"
	ReasonFrontProxyCA   = "only a proxy with a certificate from this authority may speak for a user"
	ReasonInsecurePort   = "closes the old port that asks for no credentials"
	ReasonKubeconfig     = "how it reaches the API server, and as whom"
	ReasonKubeletCA      = "verifies the API server when it calls for logs and exec"
	ReasonLeaderElect    = "only one copy acts at a time, however many nodes run it"
	ReasonManifests      = "the kubelet runs the pods that it finds in this folder"
	ReasonNoAnonymous    = "a caller without credentials is refused"
	ReasonOthersAllocate = "the controller manager or the plugin gives out pod addresses"
	ReasonOwnCredentials = "each controller acts under an account of its own, with no more rights than it needs"
	ReasonPodRanges      = "the ranges that pods get their addresses from"
	ReasonPrivileged     = "kube-proxy and network plugins run as privileged pods"
	ReasonWebhook        = "the API server decides what each caller may do on this node"
)
