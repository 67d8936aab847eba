package kit

import (
	"embed"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
)

// scripts hold the functions of a prepare script. They are the same for every profile: a user's text reaches
// a script only in the calls at its end, as quoted words.
//
//go:embed scripts
var scripts embed.FS

func script(name string) string {
	text, _ := scripts.ReadFile("scripts/" + name + ".sh") // Each name is a constant, and in the folder.
	return "\n" + string(text)
}

func prepareFile(pool string) string   { return "prepare-" + pool + ".sh" }
func cloudInitFile(pool string) string { return "cloud-init-" + pool + ".yaml" }

// addPreparation adds a pool's script, and the user data that brings it and the pool's files to a new machine.
func addPreparation(files *export.Files, machines model.Machines, own []export.File) {
	pool := machines.Pool
	prepare := files.InOutput(pool, prepareFile(pool), export.Script, "makes a machine ready to be a node of the pool")
	prepare.Mode, prepare.Header = 0o755, "#!/bin/bash\n"+prepare.Header
	files.AddParts(prepare, func() ([]byte, error) { return []byte(prepareScript(files.Plan, machines, own)), nil })
	all := append(slices.Clone(own), files.List()[len(files.List())-1])

	userData := files.InOutput(pool, cloudInitFile(pool), export.UserData, "prepares a new machine on its first boot")
	userData.Header = "#cloud-config\n" + userData.Header
	files.AddParts(userData, func() ([]byte, error) {
		const folder = "/opt/kubewiz/"
		var written []any
		for _, file := range all {
			made, err := file.Draft.File()
			if err != nil {
				return nil, err
			}
			written = append(written, model.Tree{"path": folder + made.Path, "permissions": fmt.Sprintf("%04o", file.Mode), "content": string(made.Content)})
		}
		return files.Encoded(export.Document{Body: model.Tree{"write_files": written, "runcmd": []any{[]any{"bash", folder + prepareFile(pool)}}}})()
	})
}

const usage = `#
# Makes this machine ready to be a node of the pool %s. Run it as root, with the pool's files beside it.
# It is safe to run twice. NODE_IP=ADDRESS[,ADDRESS] names the node's addresses, if they are not those of its default route.
set -euo pipefail
umask 022
`

const packageSource = `
# Where packages come from. HOST stands for pkgs.k8s.io or download.docker.com, as in https://mirror.example.com/HOST.
PACKAGE_SOURCE=${PACKAGE_SOURCE:-https://HOST}
`

func prepareScript(plan *model.Plan, machines model.Machines, own []export.File) string {
	p := preparation{Plan: plan, Machines: machines, kubelet: plan.Component(model.Kubelet, machines.Pool)}
	functions := script("common")
	if len(machines.Packages) > 0 {
		packager := "apt"
		if plan.Effective.Kit.Distribution == model.RHEL {
			packager = "dnf"
		}
		functions = packageSource + functions + script(packager) + script("kubelet")
	}
	p.checkHost()
	p.install()
	p.placeFiles(own)
	p.start()
	return fmt.Sprintf(usage, machines.Pool) + functions + strings.Join(p.lines, "\n") + "\n"
}

// preparation gathers the calls at the end of a prepare script.
type preparation struct {
	*model.Plan
	model.Machines
	kubelet *model.Component
	lines   []string
}

func (p *preparation) heading(text string) { p.lines = append(p.lines, "\n# "+text) }

func (p *preparation) call(words ...string) { p.lines = append(p.lines, export.ShellLine(words...)) }

func (p *preparation) checkHost() {
	p.heading("Check the machine, before anything is changed.")
	p.call("check_system", string(p.Effective.Kit.Distribution))
	// From 1.35 the kubelet refuses cgroup v1, and it never shared out swap there.
	if p.kubelet.Effective("fail-cgroupv1") == "true" || p.Effective.Features.Swap {
		p.call("check_cgroups", "fail")
	} else {
		p.call("check_cgroups", "say")
	}
	p.call(append([]string{"check_ports"}, p.ports()...)...)
	p.call("check_resolver")
	p.call("check_firewall")
	families := []string{"find_addresses"}
	for _, services := range p.Addresses.Services {
		families = append(families, map[bool]string{true: "4", false: "6"}[services.Addr().Is4()])
	}
	p.call(families...)
}

func (p *preparation) ports() []string {
	ports := []string{export.PortNumber(p.kubelet.Effective("port"))}
	if p.Pool != model.ControlPlanePool {
		return ports
	}
	for _, name := range []model.ComponentName{model.APIServer, model.ControllerManager, model.Scheduler} {
		if c := p.Component(name, ""); c != nil {
			ports = append(ports, export.PortNumber(c.Effective("secure-port")))
		}
	}
	if len(p.Effective.Etcd.Servers) == 0 {
		ports = append(ports, "2379", "2380")
	}
	return ports
}

func (p *preparation) install() {
	if len(p.Packages) == 0 {
		return
	}
	p.heading("Install what is missing.")
	p.call("need_containerd")
	for _, pkg := range p.Packages {
		// Each minor has a repository of its own.
		source := "kubernetes"
		if pkg.Name == string(model.Kubelet) && p.kubelet.Version.Minor != p.Version.Minor {
			source += "-kubelet"
		}
		p.call("need_package", pkg.Name, fmt.Sprint(pkg.Value), source)
	}
	p.call("install_tool", "openssl")
	p.call("adapt_system")
	p.call("keep_first_config")
}

func (p *preparation) placeFiles(own []export.File) {
	p.heading("Put the pool's files in place.")
	for _, file := range own {
		target := path.Join(Folder, file.Draft.Path)
		if file.OnNode {
			target = strings.TrimPrefix(file.Draft.Path, p.Pool)
		}
		p.call("place", fmt.Sprintf("%o", file.Mode), file.Draft.Path, target)
	}
	if p.kubelet.Effective("resolv-conf") == model.KitResolver {
		p.lines = append(p.lines, "mkdir -p "+path.Dir(model.KitResolver), `ln -sfn "$RESOLVER" `+model.KitResolver)
	}
	if p.Pool == model.ControlPlanePool && len(addOnsFor(p.Plan, model.VirtualIPAddOn)) > 0 {
		p.lines = append(p.lines, "mkdir -p "+path.Dir(VirtualIPKubeconfig),
			"[ -L "+VirtualIPKubeconfig+" ] || "+export.ShellLine("ln", "-s", p.Kit.AdminKubeconfig, VirtualIPKubeconfig))
	}
}

func (p *preparation) start() {
	p.heading("Apply them.")
	if p.Effective.Networking.IPFamily != model.IPv4 {
		p.call("keep_router")
	}
	p.call("load_kernel_settings", modulesFile, sysctlFile)
	if p.kubelet.Effective("fail-swap-on") == "true" {
		p.call("turn_swap_off")
	}
	if len(p.Packages) > 0 {
		p.call("set_node_ip")
		p.call("start_containerd")
		p.call("systemctl", "enable", "--quiet", "kubelet")
	}
	p.call("finish")
}
