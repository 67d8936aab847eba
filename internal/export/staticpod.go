package export

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// staticPod is the manifest from which a kubelet runs a component.
func staticPod(c *defaults.Component) document {
	name := string(c.Name)
	container := tree{"name": name, "image": c.Image, "command": append([]string{name}, commandLine(c)...)}
	put(container, "resources.requests.cpu", map[defaults.ComponentName]string{
		defaults.APIServer: "250m", defaults.ControllerManager: "200m", defaults.Scheduler: "100m", defaults.Proxy: "100m",
	}[c.Name])
	labels := tree{"component": name}

	mounts := slices.Clone(c.Mounts)
	if c.Name == defaults.Proxy {
		put(container, "securityContext.privileged", true)
		mounts = append(mounts,
			defaults.Mount{Name: "kernel-modules", Path: "/lib/modules", Folder: true},
			defaults.Mount{Name: "xtables-lock", Path: "/run/xtables.lock", Writable: true})
	} else {
		labels["tier"] = "control-plane"
		putProbes(container, c)
	}
	const trustedAuthorities = "/etc/ssl/certs"
	if (c.Name == defaults.APIServer || c.Name == defaults.ControllerManager) &&
		!slices.ContainsFunc(mounts, func(m defaults.Mount) bool { return m.Path == trustedAuthorities }) {
		mounts = append(mounts, defaults.Mount{Name: "ca-certs", Path: trustedAuthorities, Folder: true})
	}

	var volumes, volumeMounts []any
	for _, mount := range mounts {
		volumes = append(volumes, tree{"name": mount.Name, "hostPath": tree{"path": mount.Path, "type": hostPathType(mount)}})
		volumeMount := tree{"name": mount.Name, "mountPath": mount.Path}
		if !mount.Writable {
			volumeMount["readOnly"] = true
		}
		volumeMounts = append(volumeMounts, volumeMount)
	}
	putAny(container, "volumeMounts", volumeMounts)
	spec := tree{"hostNetwork": true, "priorityClassName": "system-node-critical", "priority": 2000001000, "containers": []any{container}}
	putAny(spec, "volumes", volumes)
	return document{"v1", "Pod", tree{"metadata": tree{"name": name, "namespace": "kube-system", "labels": labels}, "spec": spec}}
}

// hostPathType has a missing path made only if the pod writes there: a missing input should stop the pod by name.
func hostPathType(mount defaults.Mount) string {
	kind := "File"
	if mount.Folder {
		kind = "Directory"
	}
	if mount.Writable {
		kind += "OrCreate"
	}
	return kind
}

// putProbes has the kubelet restart a component that hangs. Probes carry no credentials,
// so an API server that refuses anonymous requests is probed by its port alone.
func putProbes(container tree, c *defaults.Component) {
	port := portNumber(c.Effective("secure-port"))
	if port == "0" {
		return
	}
	host := "127.0.0.1"
	if bound, err := netip.ParseAddr(c.Effective("bind-address")); err == nil && !bound.IsUnspecified() {
		host = bound.String()
	} else if bound.Is6() {
		host = "::1"
	}

	path := "/healthz"
	if c.Name == defaults.APIServer {
		path = "/livez"
	}
	kind, action := "httpGet", tree{"host": host, "port": json.Number(port), "path": path, "scheme": "HTTPS"}
	if anonymous, err := strconv.ParseBool(c.Effective("anonymous-auth")); err == nil && !anonymous {
		kind, action = "tcpSocket", tree{"host": host, "port": json.Number(port)}
	}
	container["livenessProbe"] = tree{kind: action, "initialDelaySeconds": 60, "failureThreshold": 8, "timeoutSeconds": 15}
}

// portNumber spells a port in decimal, as flags also take octal and hex. Anything else is 0.
func portNumber(text string) string {
	port, _ := strconv.ParseUint(strings.TrimSpace(text), 0, 16)
	return strconv.FormatUint(port, 10)
}
