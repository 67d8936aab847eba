package kubeadm

import (
	"cmp"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/importer/input"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// joinPool names a pool for its file, as replay names the file for the pool.
func (k *reader) joinPool(p *importer.Part) string {
	name := input.Stem(p.Node.Path())
	if _, rest, ok := strings.Cut(name, "join"); ok {
		name = strings.TrimSuffix(rest, "config")
	} else if p.Node.Path() == input.StdinName || len(p.File.Documents) > 1 {
		name = p.Pool
	}
	if name = importer.DNSName(name, "workers"); k.HasPool(name) && k.Marks(model.PoolPath(name)) == nil {
		k.Mark(model.PoolPath(name), p.Node)
		return name
	}
	return k.NewPool(name, p.Node)
}

func (k *reader) init(root *document.Node) {
	k.Mark(model.FieldControlPlane, root)
	address := root.Get("localAPIEndpoint", "advertiseAddress")
	if text := k.Text(model.FieldAdvertiseAddress, address); text != "0.0.0.0" && text != "::" {
		k.Profile.ControlPlane.AdvertiseAddress = cmp.Or(k.Profile.ControlPlane.AdvertiseAddress, text)
	}
	s := importer.Scope{Component: defaults.APIServer}
	if port := root.Get("localAPIEndpoint", "bindPort"); k.Text("", port) != "" && port.Peek() != "0" && k.Overrides(s).Flags["secure-port"] == nil {
		k.PutFlag(s, "secure-port", defaults.FlagValue{port.Peek()}, port)
	}
	for _, phase := range root.Get("skipPhases").Items() {
		if phase.Peek() == "addon/kube-proxy" || phase.Peek() == "addon" {
			k.Profile.Networking.KubeProxy = new(false)
		}
		if phase.Peek() == "addon/kube-proxy" && len(root.Get("skipPhases").Items()) == 1 {
			phase.Skip()
		}
	}
	k.Secret(root.Get("bootstrapTokens"))
	k.Secret(root.Get("certificateKey"))
	if taints := root.Get("nodeRegistration", "taints"); isEmptyList(taints) {
		k.Profile.ControlPlane.Schedulable = new(true)
		k.Mark(model.FieldSchedulable, taints)
		taints.Skip()
	}
	k.node(root, defaults.ControlPlanePool)
	k.carry(root, InitConfig.Name)
}

func (k *reader) join(root *document.Node, pool string) {
	if pool == defaults.ControlPlanePool && !k.embedded && k.Profile.ControlPlane.Count == nil && k.Profile.ControlPlane.Endpoint != "" {
		k.Profile.ControlPlane.Count = new(3)
		k.MakeUp(model.FieldCount, "the files do not say how many control-plane nodes there are, so the profile has 3", "correct controlPlane.count")
	}
	k.LeaveOut(root.Get("controlPlane", "localAPIEndpoint", "advertiseAddress"), "one join file serves every further control-plane node")
	if port := root.Get("controlPlane", "localAPIEndpoint", "bindPort"); port.Peek() != cmp.Or(strings.Join(k.Profile.Components.APIServer.Flags["secure-port"], ""), "6443") {
		k.LeaveOut(port, "every API server gets the first one's port")
	}
	root.Get("controlPlane", "localAPIEndpoint").Skip()
	k.Secret(root.Get("controlPlane", "certificateKey"))
	k.Secret(root.Get("discovery", "tlsBootstrapToken"))
	if token := root.Get("discovery", "bootstrapToken"); token != nil {
		k.Secret(token.Get("token"))
		k.LeaveOut(token, "the written join file finds the cluster through a discovery file, which needs no token")
	}
	if taints := root.Get("nodeRegistration", "taints"); pool != defaults.ControlPlanePool {
		k.taints(pool, taints)
	} else if k.Profile.ControlPlane.TakesPods() && isEmptyList(taints) {
		taints.Skip()
	}
	switch name := root.Get("nodeRegistration", "name"); {
	case k.embedded || name == nil || importer.HasPlaceholder(name.Peek()):
	case pool == defaults.ControlPlanePool:
		k.LeaveOut(name, "one join file serves every further control-plane node")
	default:
		k.OneNodeIn(pool)
	}
	k.node(root, pool)
	k.carry(root, "pools", pool)
}

// isEmptyList tells "taints: []", which takes kubeadm's own taint away, from a null, which leaves it.
func isEmptyList(at *document.Node) bool { return at.IsList() && len(at.Items()) == 0 }

// node reads what init and join documents share.
func (k *reader) node(root *document.Node, pool string) {
	s := importer.Scope{Component: defaults.Kubelet, Pool: pool}
	k.SetArguments(s, k.extraArgs(root.Get("nodeRegistration", "kubeletExtraArgs")))
	if pool == defaults.ControlPlanePool {
		k.checkTaintEffects(root.Get("nodeRegistration", "taints"))
	}
	at := root.Get("nodeRegistration", "criSocket")
	if socket := k.Text("", at); socket != "" && k.Overrides(s).Flags["container-runtime-endpoint"] == nil {
		if strings.HasPrefix(socket, "/") {
			socket = "unix://" + socket
		}
		if strings.HasPrefix(socket, "npipe:") && pool != defaults.ControlPlanePool {
			k.Pool(pool).OS = defaults.Windows
		}
		k.PutFlag(s, "container-runtime-endpoint", defaults.FlagValue{socket}, at)
	}
	if folder := root.Get("patches", "directory"); folder != nil {
		k.patchFolders[pool] = folder
		folder.Skip()
	}
}

func (k *reader) taints(pool string, taints *document.Node) {
	for _, taint := range taints.Items() {
		text := taint.Get("key").Text()
		if value := taint.Get("value").Text(); value != "" {
			text += "=" + value
		}
		k.Pool(pool).Taints = append(k.Pool(pool).Taints, text+":"+taint.Get("effect").Text())
	}
	k.Mark(model.PoolPath(pool)+".taints", taints)
	taints.Skip()
}

var taintEffect = oneOf("NoSchedule", "PreferNoSchedule", "NoExecute")

// checkTaintEffects is for the control plane's taints, which are carried as they are, so that the engine never sees them.
func (k *reader) checkTaintEffects(taints *document.Node) {
	for _, taint := range taints.Items() {
		if effect := taint.Get("effect").Peek(); !taintEffect.fits(effect) && !importer.HasPlaceholder(effect) {
			k.Report(defaults.Error, model.CodeInvalidTaint, taint, "the effect of "+taint.Name()+" must be "+taintEffect.wanted, "correct it")
		}
	}
}
