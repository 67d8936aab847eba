package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// AWSNodeNames says why a node on AWS cannot have just any name.
const AWSNodeNames = "AWS's cloud controller finds a node's machine by its private DNS name, such as ip-10-0-0-5.eu-west-1.compute.internal."

// WindowsPools returns the names of the pools whose kubelets run on Windows, in the profile's order.
func WindowsPools(plan *defaults.Plan) (names []string) {
	for _, pool := range plan.Effective.Pools {
		if pool.OS == defaults.Windows && pool.Role != defaults.BastionRole {
			names = append(names, pool.Name)
		}
	}
	return names
}

// LinuxKubelets is Kubelets without those of Windows pools.
func LinuxKubelets(plan *defaults.Plan) []*defaults.Component {
	windows := WindowsPools(plan)
	return slices.DeleteFunc(Kubelets(plan), func(c *defaults.Component) bool { return slices.Contains(windows, c.Pool) })
}

// AddMachines readies the Linux machines, where no installer does so. The programs are those beside the kubelet.
func (s *Steps) AddMachines(programs string) {
	kubelets := LinuxKubelets(s.Plan)
	if len(kubelets) == 0 {
		return
	}
	driver := kubelets[0].Effective("cgroup-driver")
	runtime := "a container runtime with the kubelet's cgroup driver"
	if driver != "" {
		runtime = fmt.Sprintf("a container runtime with the cgroup driver %s (in containerd, SystemdCgroup = %t)", driver, driver == "systemd")
	}
	var exceptions []string
	for _, kubelet := range kubelets {
		if kubelet.Version != s.Plan.Version {
			exceptions = append(exceptions, fmt.Sprintf("pool %s: the kubelet of %s", kubelet.Pool, kubelet.Version))
		}
		if own := kubelet.Effective("cgroup-driver"); own != driver {
			exceptions = append(exceptions, fmt.Sprintf("pool %s: the cgroup driver %s", kubelet.Pool, cmp.Or(own, "cgroupfs")))
		}
	}
	sentence := fmt.Sprintf("On every Linux machine, install %s, and %s and the kubelet of %s.", runtime, programs, s.Plan.KubernetesVersion)
	if len(exceptions) > 0 {
		sentence += " These differ:"
	}
	s.AddList(sentence, exceptions...)
	s.addKernel(kubelets)
	if s.Profile.Cloud.Provider == defaults.AWS && s.Profile.Cloud.Controller != defaults.NoController {
		s.Add(AWSNodeNames+" Make that each machine's host name:", `sudo hostnamectl set-hostname "$(hostname -f)"`)
	}
}

func (s *Steps) addKernel(kubelets []*defaults.Component) {
	sysctls := []string{"net.ipv4.ip_forward=1", "net.bridge.bridge-nf-call-iptables=1"}
	if s.Profile.Networking.IPFamily != defaults.IPv4 {
		sysctls = append(sysctls, "net.ipv6.conf.all.forwarding=1", "net.bridge.bridge-nf-call-ip6tables=1")
	}
	sentence, commands := "On each of them, turn IP forwarding on", []string{
		"echo br_netfilter | sudo tee /etc/modules-load.d/kubernetes.conf && sudo modprobe br_netfilter",
		`printf '%s\n' ` + strings.Join(sysctls, " ") + " | sudo tee /etc/sysctl.d/kubernetes.conf && sudo sysctl -q --system",
	}
	if slices.ContainsFunc(kubelets, func(c *defaults.Component) bool { return c.Effective("fail-swap-on") == "true" }) {
		sentence, commands = sentence+", and swap off", append(commands, "sudo swapoff -a && sudo systemctl mask swap.target")
	}
	s.Add(sentence+":", commands...)
}

// AddCopying brings the written files to each Linux machine, and those of its pool to their places.
func (s *Steps) AddCopying() {
	s.Add("Copy the files to each Linux machine. The commands for a node run in the folder kubewiz there:",
		"tar -C "+ShellWord(cmp.Or(s.dir, "."))+" -cf - . | ssh NODE 'mkdir -p kubewiz && tar -C kubewiz -xf -'")
	s.Add("On each node whose pool has a folder, put its contents in place. Unlike cp -a, this leaves / and /etc to root:",
		"tar -C POOL -cf - . | sudo tar -C / -xf - --no-same-owner --no-same-permissions --no-overwrite-dir")
}
