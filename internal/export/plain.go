package export

import (
	"regexp"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
)

const windowsFlagsFile = `c:\k\kubelet-flags.ps1`

func flagsFile(name defaults.ComponentName) string { return "/var/lib/" + string(name) + "/flags.env" }

func renderPlain(r *renderer) {
	for _, name := range []defaults.ComponentName{defaults.APIServer, defaults.ControllerManager, defaults.Scheduler} {
		c := r.plan.Component(name, "")
		switch {
		case c == nil:
		case r.plan.Version.Minor < catalog.Oldest:
			r.add(onNode(defaults.ControlPlanePool, flagsFile(name)), environmentFile(c))
		default:
			r.addStaticPod(c, r.plan.Component(defaults.Kubelet, defaults.ControlPlanePool), staticPod(c))
		}
	}
	r.addCompanions()

	proxy, windows := r.plan.Component(defaults.Proxy, ""), windowsPools(r.plan)
	var proxyPod document
	if proxy != nil {
		proxyPod = staticPod(proxy)
	}
	for _, kubelet := range kubelets(r.plan) {
		r.addConfig(kubelet.Pool, kubelet)
		if windows[kubelet.Pool] {
			r.add(onNode(kubelet.Pool, windowsFlagsFile), powerShellFile(kubelet))
			continue
		}
		r.add(onNode(kubelet.Pool, flagsFile(defaults.Kubelet)), environmentFile(kubelet))
		if proxy != nil {
			r.addStaticPod(proxy, kubelet, proxyPod)
		}
	}
}

// addStaticPod adds a component's pod, where a pool's kubelet looks for it, and its config file.
func (r *renderer) addStaticPod(c, kubelet *defaults.Component, pod document) {
	folder := "/etc/kubernetes/manifests"
	if manifests := kubelet.Setting("pod-manifest-path"); manifests != nil {
		folder = manifests.Value
	}
	r.addYAML(onNode(kubelet.Pool, folder+"/"+string(c.Name)+".yaml"), pod)
	r.addConfig(kubelet.Pool, c)
}

var (
	// plainWord matches an argument that systemd's splitting leaves alone.
	plainWord     = regexp.MustCompile(`^[^\s"'\\]*$`)
	escapeWord    = strings.NewReplacer(`\`, `\\`, `"`, `\"`)
	escapeInQuote = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, "`", "\\`")
)

// environmentFile sets one variable, such as KUBELET_ARGS, for a systemd unit. It is quoted twice: systemd
// reads the file as a shell would, and then splits the variable into words, in which it expands nothing.
func environmentFile(c *defaults.Component) []byte {
	words := commandLine(c)
	for i, word := range words {
		if !plainWord.MatchString(word) {
			word = `"` + escapeWord.Replace(word) + `"`
		}
		words[i] = escapeInQuote.Replace(word)
	}
	return []byte(argumentsVariable(c.Name) + `="` + strings.Join(words, " \\\n  ") + "\"\n")
}

func argumentsVariable(name defaults.ComponentName) string {
	return strings.ToUpper(strings.ReplaceAll(string(name), "-", "_")) + "_ARGS"
}

// powerShellQuote matches every character that ends a single-quoted string in PowerShell.
var powerShellQuote = regexp.MustCompile(`['\x{2018}-\x{201b}]`)

// powerShellFile sets $KubeletArgs to a list of literal strings.
func powerShellFile(c *defaults.Component) []byte {
	var file strings.Builder
	file.WriteString("$KubeletArgs = @(\n")
	for _, word := range commandLine(c) {
		file.WriteString("  '" + powerShellQuote.ReplaceAllString(word, "$0$0") + "'\n")
	}
	file.WriteString(")\n")
	return []byte(file.String())
}
