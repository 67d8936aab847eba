package plain

import (
	"encoding/json"
	"net/netip"
	"slices"
	"strconv"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
)

// staticPod is the manifest from which a kubelet runs a component.
func staticPod(c *defaults.Component) export.Document {
	name := string(c.Name)
	container := tree{"name": name, "image": c.Image, "command": append([]string{name}, export.CommandLine(c)...)}
	export.Put(container, "resources.requests.cpu", map[defaults.ComponentName]string{
		defaults.APIServer: "250m", defaults.ControllerManager: "200m", defaults.Scheduler: "100m", defaults.Proxy: "100m",
	}[c.Name])
	labels := tree{"component": name}

	mounts := slices.Clone(c.Mounts)
	if c.Name == defaults.Proxy {
		export.Put(container, "securityContext.privileged", true)
		mounts = append(mounts,
			defaults.Mount{Name: "kernel-modules", Path: "/lib/modules", Folder: true},
			defaults.Mount{Name: "xtables-lock", Path: "/run/xtables.lock", Writable: true})
	} else {
		labels["tier"] = "control-plane"
		putProbes(container, c)
	}
	if c.Name == defaults.APIServer || c.Name == defaults.ControllerManager {
		for _, trusted := range trustedAuthorities {
			if !slices.ContainsFunc(c.Mounts, func(m defaults.Mount) bool { return m.Path == trusted.Path }) {
				mounts = append(mounts, trusted)
			}
		}
	}
	return pod(name, labels, container, mounts)
}

// trustedAuthorities are the host's CAs: the folder that Go reads, and those that its links lead to on one distribution or another.
var trustedAuthorities = []defaults.Mount{
	{Name: "ca-certs", Path: "/etc/ssl/certs", Folder: true},
	{Name: "ca-certs-arch", Path: "/etc/ca-certificates", Folder: true},
	{Name: "ca-certs-debian", Path: "/usr/share/ca-certificates", Folder: true},
	{Name: "ca-certs-rhel", Path: "/etc/pki/ca-trust", Folder: true},
}

// pod is a static pod of one container, on the host's network.
func pod(name string, labels, container tree, mounts []defaults.Mount) export.Document {
	var volumes, volumeMounts []any
	for _, mount := range mounts {
		kind := export.HostPathType(mount)
		if slices.Contains(trustedAuthorities[1:], mount) {
			kind = "DirectoryOrCreate" // No host has them all.
		}
		volumes = append(volumes, tree{"name": mount.Name, "hostPath": tree{"path": mount.Path, "type": kind}})
		volumeMount := tree{"name": mount.Name, "mountPath": mount.Path}
		if !mount.Writable {
			volumeMount["readOnly"] = true
		}
		volumeMounts = append(volumeMounts, volumeMount)
	}
	export.PutNonEmpty(container, "volumeMounts", volumeMounts)
	spec := tree{"hostNetwork": true, "priorityClassName": "system-node-critical", "priority": 2000001000, "containers": []any{container}}
	export.PutNonEmpty(spec, "volumes", volumes)
	return export.Document{APIVersion: "v1", Kind: "Pod", Body: tree{"metadata": tree{"name": name, "namespace": "kube-system", "labels": labels}, "spec": spec}}
}

// putProbes has the kubelet restart a component that hangs. Probes carry no credentials,
// so an API server that refuses anonymous requests is probed by its port alone.
func putProbes(container tree, c *defaults.Component) {
	port := export.PortNumber(c.Effective("secure-port"))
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
