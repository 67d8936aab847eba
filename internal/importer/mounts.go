package importer

import (
	"fmt"
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// codeNotMounted: A flag names a file that the component's pod cannot see, or a log that it cannot write.
const codeNotMounted defaults.Code = "not-mounted"

// mount is a path at which a pod sees a volume. Its node is nil if the installer adds it.
type mount struct {
	path     string
	readOnly bool
	node     *document.Node
}

// mountsOf reads a container's volumeMounts, or kubeadm's extraVolumes.
func mountsOf(items ...*document.Node) []mount {
	var mounts []mount
	for _, item := range items {
		mounts = append(mounts, mount{item.Get("mountPath").Peek(), strings.EqualFold(item.Get("readOnly").Peek(), "true"), item})
	}
	return mounts
}

func readOnlyMounts(paths ...string) []mount {
	var mounts []mount
	for _, path := range paths {
		mounts = append(mounts, mount{path: path, readOnly: true})
	}
	return mounts
}

func (m mount) covers(file string) bool {
	return placeholder().MatchString(m.path) || m.path != "" && strings.HasPrefix(path.Clean(file)+"/", strings.TrimSuffix(path.Clean(m.path), "/")+"/")
}

// innermost returns the mount that holds a file, or nil.
func innermost(mounts []mount, file string) *mount {
	var found *mount
	for i, m := range mounts {
		if m.covers(file) && (found == nil || len(m.path) >= len(found.path)) {
			found = &mounts[i]
		}
	}
	return found
}

var (
	fileFlag = pattern(`(file|config|log-path|-certificate|-certificate-authority|-key)$`)
	// inEveryPod is what a container has unasked, such as its image's public certificate authorities.
	inEveryPod = []mount{{path: "/etc/ssl/certs"}, {path: "/dev"}, {path: "/var/run/secrets"}}
)

// checkMounts reports the files that flags name outside the mounted paths.
func (r *Reading) checkMounts(component defaults.ComponentName, arguments []argument, mounts []mount, severity defaults.Severity, fix string) {
	for _, a := range arguments {
		if !fileFlag().MatchString(a.name) || placeholder().MatchString(a.value) {
			continue
		}
		isLog := a.name == "audit-log-path" || a.name == "log-file"
		for _, file := range catalog.Items(a.value) {
			file, _, _ = strings.Cut(file, ":")
			switch m := innermost(mounts, file); {
			case !path.IsAbs(file), innermost(inEveryPod, file) != nil:
			case m == nil && isLog:
				r.report(defaults.Warning, codeNotMounted, a.node, fmt.Sprintf("%s writes %s inside its container, where it is lost at each restart", component, file), fix)
			case m == nil:
				r.report(severity, codeNotMounted, a.node, fmt.Sprintf("--%s names %s, which is not mounted into the pod of %s", a.name, file, component), fix)
			case m.readOnly && isLog && !placeholder().MatchString(m.path):
				r.report(severity, codeNotMounted, a.node, fmt.Sprintf("%s cannot write %s, since %s is mounted read-only", component, file, m.path),
					"give the log a mount of its own, without readOnly")
			}
		}
	}
}
