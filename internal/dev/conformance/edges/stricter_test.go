//go:build conformance

package edges

import (
	"regexp"
	"slices"
)

// stricter lists what kubewiz refuses although a program may start with it. Each pattern matches a whole NAME=VALUE.
var stricter = []*regexp.Regexp{
	// A negative count, size or period has no meaning, but for the few flags that give it one.
	whole(`.*=-(1|0\.001|1ms)`),
	// A controller without workers starts, and does nothing.
	whole(`concurrent-.*=0`),
	// A loop without a pause takes a whole core, or floods the API server.
	whole(`(node-monitor-period|node-status-update-frequency)=0s`),
	// No container runtime answers so soon.
	whole(`runtime-request-timeout=(0s|1ms|999ms)`),
	// No such port can be dialled or served.
	whole(`kubelet-port=0|(kubelet|kubelet-read-only|healthz|metrics)-port=65536`),
	// The scheduler ends as it starts to elect a leader, which is after it has validated its file.
	whole(`leader-elect-(renew-deadline=(1ms|2\.4s)|retry-period=8\.334s)`),
	// The controller manager reads these only once it leads, and a mask must fit the pod range.
	whole(`node-cidr-mask-size.*`),
	// The kubelet reads these only once it has a container runtime.
	whole(`(cgroup-driver|cpu-manager-policy|memory-manager-policy|configMapAndSecretChangeDetectionStrategy|cloud-provider)=(|nonsense)`),
	whole(`cpu-manager-policy=static|memory-manager-policy=Static`),
	// These fail at the first request, or the first call to a kubelet.
	whole(`(kube-api-content-type|endpoint-reconciler-type)=nonsense|kubelet-preferred-address-types=(|nonsense)`),
	// Later versions refuse these, and earlier ones cannot work with them.
	whole(`goaway-chance=0\.021|cidr-allocator-type=nonsense|container-log-max-files=[01]|kube-api-content-type=application/cbor`),
	// An API server with no mode lets everyone do everything.
	whole(`authorization-mode=`),
}

func whole(pattern string) *regexp.Regexp { return regexp.MustCompile("^(?:" + pattern + ")$") }

func isDeliberate(e edge) bool {
	return slices.ContainsFunc(stricter, func(pattern *regexp.Regexp) bool { return pattern.MatchString(e.String()) })
}
