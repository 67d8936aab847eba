package model

// The codes of diagnostics about the kit and the everyday choices.
const (
	// CodeLoadBalancerRange: The addresses for load balancers hold one that is in use, or lie where no machine can answer for them.
	CodeLoadBalancerRange Code = "load-balancer-range"
	// CodeOpenMetrics: A component serves its metrics without asking who wants them, or is kept from serving them.
	CodeOpenMetrics Code = "open-metrics"
	// CodeUnknownMachineSize: Reservations are those of a small machine, since the real size is not known.
	CodeUnknownMachineSize Code = "unknown-machine-size"
	// CodeUntestedChart: No chart that kubewiz knows was tested by its makers on this Kubernetes version.
	CodeUntestedChart Code = "untested-chart"
	// CodeKitMisfit: A part of the kit cannot work in this cluster.
	CodeKitMisfit Code = "kit-misfit"
)
