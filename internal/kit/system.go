package kit

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
)

const (
	modulesFile    = "/etc/modules-load.d/kubewiz.conf"
	sysctlFile     = "/etc/sysctl.d/99-zz-kubewiz.conf" // It sorts after 99-sysctl.conf, which may turn forwarding off.
	containerdFile = "/etc/containerd/config.toml"
	mirrorsFolder  = "/etc/containerd/certs.d"
)

// addSystemFiles adds the kernel's files and, unless the installer brings a runtime, containerd's.
func addSystemFiles(files *export.Files, machines model.Machines) {
	add := func(path, reason, content string) {
		files.Add(files.OnNode(machines.Pool, path, export.SystemConfig, reason), []byte(content))
	}
	add(modulesFile, "systemd loads these modules at boot", commented(machines.Modules, func(v model.KitValue) string { return v.Name }))
	add(sysctlFile, "systemd applies these at boot", commented(machines.Sysctls, func(v model.KitValue) string { return fmt.Sprint(v.Name, " = ", v.Value) }))
	if len(machines.Runtime) == 0 {
		return
	}
	add(containerdFile, "containerd must agree with the kubelet", containerdConfig(machines.Runtime))
	mirrors := files.Profile.Kit.Mirrors
	for _, registry := range slices.Sorted(maps.Keys(mirrors)) {
		add(mirrorsFolder+"/"+registry+"/hosts.toml", "containerd tries these mirrors first", Hosts(mirrors[registry]))
	}
}

// commented gives each value a line, below its reason.
func commented(values []model.KitValue, line func(model.KitValue) string) string {
	var text strings.Builder
	for _, value := range values {
		text.WriteString("# " + oneLine(value.Reason) + "\n" + line(value) + "\n")
	}
	return text.String()
}

const containerdTemplate = `# containerd 1.7 and 2.x both read version 2.
version = 2

[plugins."io.containerd.grpc.v1.cri"]
%s
[plugins."io.containerd.grpc.v1.cri".cni]
# where network plugins put their programs
bin_dir = "/opt/cni/bin"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc]
runtime_type = "io.containerd.runc.v2"

[plugins."io.containerd.grpc.v1.cri".containerd.runtimes.runc.options]
%s
[plugins."io.containerd.grpc.v1.cri".registry]
# holds a folder of mirrors for each registry
config_path = %q
`

func containerdConfig(values []model.KitValue) string {
	line := func(name string) string {
		at := slices.IndexFunc(values, func(v model.KitValue) bool { return v.Name == name })
		return commented(values[at:at+1], func(v model.KitValue) string {
			if text, ok := v.Value.(string); ok {
				return v.Name + " = " + tomlString(text)
			}
			return fmt.Sprint(v.Name, " = ", v.Value)
		})
	}
	return fmt.Sprintf(containerdTemplate, line(model.RuntimeSandbox), line(model.RuntimeCgroups), mirrorsFolder)
}

// tomlString quotes text with the escapes that TOML has, which are fewer than Go's.
func tomlString(text string) string {
	var quoted strings.Builder
	for _, r := range text {
		if r == '"' || r == '\\' || !strconv.IsPrint(r) {
			fmt.Fprintf(&quoted, `\U%08X`, r)
		} else {
			quoted.WriteRune(r)
		}
	}
	return `"` + quoted.String() + `"`
}

// Hosts is containerd's hosts.toml for one registry. The registry itself is asked last.
func Hosts(mirrors []string) string {
	var text strings.Builder
	for i, url := range mirrors {
		if slices.Contains(mirrors[:i], url) {
			continue
		}
		text.WriteString("\n[host." + tomlString(url) + "]\ncapabilities = [\"pull\", \"resolve\"]\n")
		if strings.Contains(url, "/v2/") {
			text.WriteString("# the path holds /v2 already\noverride_path = true\n")
		}
	}
	return text.String()
}
