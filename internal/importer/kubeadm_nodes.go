package importer

import (
	"cmp"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// joinPool names a pool for its file, as replay names the file for the pool.
func (k *kubeadmReader) joinPool(p *part) string {
	name := stem(p.node.Path())
	if _, rest, ok := strings.Cut(name, "join"); ok {
		name = strings.TrimSuffix(rest, "config")
	} else if p.node.Path() == stdinName || len(p.file.Documents) > 1 {
		name = p.pool
	}
	if name = dnsName(name, "workers"); k.hasPool(name) && k.places["pools["+name+"]"] == nil {
		k.mark("pools["+name+"]", p.node)
		return name
	}
	return k.newPool(name, p.node)
}

func (k *kubeadmReader) init(root *document.Node) {
	k.mark("controlPlane", root)
	address := root.Get("localAPIEndpoint", "advertiseAddress")
	if text := k.text("controlPlane.advertiseAddress", address); text != "0.0.0.0" && text != "::" {
		k.Profile.ControlPlane.AdvertiseAddress = cmp.Or(k.Profile.ControlPlane.AdvertiseAddress, text)
	}
	s := scope{component: defaults.APIServer}
	if port := root.Get("localAPIEndpoint", "bindPort"); k.text("", port) != "" && port.Peek() != "0" && k.overrides(s).Flags["secure-port"] == nil {
		k.putFlag(s, "secure-port", defaults.FlagValue{port.Peek()}, port)
	}
	for _, phase := range root.Get("skipPhases").Items() {
		if phase.Peek() == "addon/kube-proxy" || phase.Peek() == "addon" {
			k.Profile.Networking.KubeProxy = new(false)
		}
		if phase.Peek() == "addon/kube-proxy" && len(root.Get("skipPhases").Items()) == 1 {
			phase.Skip()
		}
	}
	k.secret(root.Get("bootstrapTokens"))
	k.secret(root.Get("certificateKey"))
	k.node(root, defaults.ControlPlanePool)
	k.carry(root, string(initConfig))
}

func (k *kubeadmReader) join(root *document.Node, pool string) {
	if pool == defaults.ControlPlanePool && !k.embedded && k.Profile.ControlPlane.Count == nil && k.Profile.ControlPlane.Endpoint != "" {
		k.Profile.ControlPlane.Count = new(3)
		k.makeUp("controlPlane.count", "the files do not say how many control-plane nodes there are, so the profile has 3", "correct controlPlane.count")
	}
	k.leaveOut(root.Get("controlPlane", "localAPIEndpoint", "advertiseAddress"), "one join file serves every further control-plane node")
	if port := root.Get("controlPlane", "localAPIEndpoint", "bindPort"); port.Peek() != cmp.Or(strings.Join(k.Profile.Components.APIServer.Flags["secure-port"], ""), "6443") {
		k.leaveOut(port, "every API server gets the first one's port")
	}
	root.Get("controlPlane", "localAPIEndpoint").Skip()
	k.secret(root.Get("controlPlane", "certificateKey"))
	k.secret(root.Get("discovery", "tlsBootstrapToken"))
	if token := root.Get("discovery", "bootstrapToken"); token != nil {
		k.secret(token.Get("token"))
		k.leaveOut(token, "the written join file finds the cluster through a discovery file, which needs no token")
	}
	if pool != defaults.ControlPlanePool {
		k.taints(pool, root.Get("nodeRegistration", "taints"))
	}
	k.node(root, pool)
	k.carry(root, "pools", pool)
}

// node reads what init and join documents share.
func (k *kubeadmReader) node(root *document.Node, pool string) {
	s := scope{defaults.Kubelet, pool}
	k.setArguments(s, k.extraArgs(root.Get("nodeRegistration", "kubeletExtraArgs")))
	at := root.Get("nodeRegistration", "criSocket")
	if socket := k.text("", at); socket != "" && k.overrides(s).Flags["container-runtime-endpoint"] == nil {
		if strings.HasPrefix(socket, "/") {
			socket = "unix://" + socket
		}
		if strings.HasPrefix(socket, "npipe:") && pool != defaults.ControlPlanePool {
			k.pool(pool).OS = defaults.Windows
		}
		k.putFlag(s, "container-runtime-endpoint", defaults.FlagValue{socket}, at)
	}
	if folder := root.Get("patches", "directory"); folder != nil {
		k.patchFolders[pool] = folder
		folder.Skip()
	}
}

func (k *kubeadmReader) taints(pool string, taints *document.Node) {
	for _, taint := range taints.Items() {
		text := taint.Get("key").Text()
		if value := taint.Get("value").Text(); value != "" {
			text += "=" + value
		}
		k.pool(pool).Taints = append(k.pool(pool).Taints, text+":"+taint.Get("effect").Text())
	}
	k.mark("pools["+pool+"].taints", taints)
	taints.Skip()
}
