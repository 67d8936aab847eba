package defaults

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// kopsForced lists the settings that have a field, but that kOps overwrites on the node. Every other
// field wins over kOps's own value, and a setting of kOps's that has no field cannot be changed at all.
var kopsForced = map[ComponentName][]string{
	APIServer: {
		"etcd-cafile", "etcd-certfile", "etcd-keyfile", "kubelet-client-certificate", "kubelet-client-key", "proxy-client-cert-file",
		"proxy-client-key-file", "requestheader-client-ca-file", "tls-cert-file", "tls-private-key-file",
	},
	ControllerManager: {"authentication-kubeconfig", "authorization-kubeconfig", "root-ca-file", "service-account-private-key-file"},
	Scheduler:         {"authentication-kubeconfig", "authorization-kubeconfig"},
	Kubelet:           {"client-ca-file", "tls-cert-file", "tls-private-key-file", kopsCrashLoop},
}

// Enforce sets what kOps forces, and reports what it cannot express.
func (kopsTarget) Enforce(f *facts, c *component) {
	for _, own := range c.installed {
		if name := own.Name(); slices.Contains(kopsForced[c.Name], name) || findKopsField(string(c.Name), own.Flag, own.Field) == nil {
			forceKops(f, c, own, "kOps always sets it")
		}
	}
	switch c.Name {
	case APIServer:
		followTokenKeys(c)
	case Kubelet:
		kopsNodeIdentity(f, c)
		checkKopsEviction(c)
	}
	// By name, since a setting that cannot be expressed is removed.
	for _, name := range mapItems(c.Settings, func(s Setting) string { return s.Name() }) {
		expressInKops(f, c, c.Setting(name))
	}
	checkKopsMounts(c)
}

// forceKops puts kOps's own setting back, with a warning if the user's is lost.
func forceKops(f *facts, c *component, own Setting, why string) {
	s := c.Setting(own.Name())
	if s == nil {
		return
	}
	own.Source, own.Replaced = Enforced, when(s.Value != own.Value, s.Value)
	c.warnOverruled(own.Name(), own.Value, why, f.orOtherTarget("remove your value", askAnyFlag))
	*s = own
}

// followTokenKeys keeps kOps's key among the user's, and the URL of the keys under the user's issuer.
func followTokenKeys(c *component) {
	if s := c.Setting(flagAccountKeys); s != nil && s.Source == FromUser {
		s.Repeats = append(without(catalog.Items(s.Value), []string{kopsAccountKey}), kopsAccountKey)
		slices.Sort(s.Repeats)
		s.Value, s.Reason = strings.Join(s.Repeats, ","), s.Reason+"; kOps adds its own key"
	}
	if issuer, keys := c.Setting(flagIssuer), c.Setting(flagKeysURL); issuer != nil && keys != nil && keys.Source == FromInstaller {
		keys.Value = firstOr(catalog.Items(issuer.Value)) + kopsKeysPath
		c.installedSetting(flagKeysURL).Value = keys.Value
	}
}

// kopsNodeIdentity sorts the taints as kOps does, and leaves labels to kOps's controller.
func kopsNodeIdentity(f *facts, c *component) {
	if s := c.Setting(flagTaints); s != nil {
		taints := catalog.Items(s.Value)
		if own := c.installedSetting(flagTaints); own != nil {
			taints = append(taints, catalog.Items(own.Value)...)
		}
		slices.Sort(taints)
		s.Value = strings.Join(slices.Compact(taints), ",")
	}
	if s := c.Setting(flagLabels); s != nil {
		for _, label := range catalog.Items(s.Value) {
			if input := c.inputOf(flagLabels, label); PartOf(input) == InFlags {
				c.fail(codeCannotExpress, input, "kOps labels nodes itself, and passes the kubelet no node-labels", f.orOtherTarget("give them as a pool's labels", askAnyFlag))
			}
		}
		c.remove(flagLabels)
	}
}

func checkKopsEviction(c *component) {
	s := c.Setting(flagEvictionHard)
	if s == nil || s.Source != FromUser {
		return
	}
	signals := func(list string) []string {
		return mapItems(catalog.Items(list), func(item string) string { return c.itemKey(flagEvictionHard, item) })
	}
	if lost := without(signals(c.installedSetting(flagEvictionHard).Value), signals(s.Value)); len(lost) > 0 {
		c.warn(codeKopsEviction, s.Input, "kOps takes eviction-hard whole, so nothing is evicted on "+strings.Join(lost, ", "), "list those signals too")
	}
}

// expressInKops gives a setting the carrier and the spelling that kOps would, or says why it cannot.
func expressInKops(f *facts, c *component, s *Setting) {
	known := c.spec.Flag(s.Flag)
	if known != nil {
		s.Field = known.Field
	}
	own, field := c.installedSetting(s.Name()), findKopsField(string(c.Name), s.Flag, s.Field)
	switch {
	case field != nil:
		s.Via = ViaFlag
		if field.InFile {
			s.Via = ViaFile
		}
	case c.Name == Scheduler && s.Field != "":
		s.Via = ViaFile
		return
	case own != nil:
		if s.Flag != "container-runtime-endpoint" {
			s.Via = ViaFlag
		}
		return
	case c.spec != nil && known == nil && c.spec.Field(s.Field) == nil:
		// The catalog has more to say of a name that the program lacks.
		return
	default:
		refuseInKops(f, c, s, "kOps has no field for "+string(c.Name)+"'s "+s.Name())
		return
	}
	if own != nil && s.Value == own.Value {
		return
	}
	spellAsKops(c, s, field)
	if why := kopsObjection(f, c, s); why != "" {
		refuseInKops(f, c, s, why)
	} else if losesZero(c, s, field) && own != nil {
		forceKops(f, c, *own, "kOps reads a zero or empty value as unset")
	} else if losesZero(c, s, field) {
		refuseInKops(f, c, s, fmt.Sprintf("with kOps, %q in %s reads as unset", s.Value, s.Name()))
	}
}

// refuseInKops fails the user's setting. One that a feature wants is left out, so that the rest of it still applies.
func refuseInKops(f *facts, c *component, s *Setting, why string) {
	if s.Source == FromUser {
		s.Via = cmp.Or(s.Via, Via(when(s.Flag == "", string(ViaFile))))
		c.fail(codeCannotExpress, s.Input, why, f.orOtherTarget("remove it", askAnyFlag))
		return
	}
	c.warn(codeCannotExpress, s.Input, why+", so it is left out", f.orOtherTarget("do without it", askAnyFlag))
	c.remove(s.Name())
}

// spellAsKops rewrites a value as kOps renders it. A value of the wrong type is left to the catalog, where there is one.
func spellAsKops(c *component, s *Setting, field *KopsField) {
	var err error
	text := s.Value
	switch field.Type {
	case catalog.Bool:
		var value bool
		value, err = strconv.ParseBool(s.Value)
		text = strconv.FormatBool(value)
	case catalog.Int:
		var value int64
		value, err = strconv.ParseInt(s.Value, 0, 64)
		text = strconv.FormatInt(value, 10)
	case catalog.Duration:
		var value time.Duration
		value, err = time.ParseDuration(s.Value)
		text = value.String()
	case catalog.Quantity:
		text = quantityAsNumber(s.Value)
	case catalog.StringMap:
		items := catalog.Items(s.Value)
		slices.Sort(items)
		text = strings.Join(items, ",")
	}
	if err == nil {
		s.Value = text
	} else if c.spec == nil {
		c.fail(codeKopsRefuses, s.Input, fmt.Sprintf("kOps holds %s in a field of type %s, which %q does not fit", s.Name(), field.Type, s.Value), "mend the value")
	}
}

// losesZero reports whether a zero or empty value would not reach the program, and its default is another.
func losesZero(c *component, s *Setting, field *KopsField) bool {
	if field.Type == catalog.Bool || !isZero(field.Type, s.Value) || s.Flag == "resolv-conf" {
		return false
	}
	usual := ""
	if flag := c.spec.Flag(s.Flag); flag != nil {
		usual = flag.Default
	}
	inFile := c.spec.Field(s.Field)
	if inFile != nil && field.InFile {
		usual = inFile.Default
	}
	if field.DropsZero || s.Value == "" {
		return c.installedSetting(s.Name()) != nil || !isZero(field.Type, strings.Trim(usual, "[]"))
	}
	return field.InFile && inFile != nil && inFile.ZeroIsUnset && !isZero(field.Type, usual)
}

// kopsObjection says why kOps's validation refuses a value that has a field, or nothing.
func kopsObjection(f *facts, c *component, s *Setting) string {
	items := catalog.Items(s.Value)
	switch s.Name() {
	case "admission-control", "bootstrap-kubeconfig", "cpu-cfs-quota-period":
		return "kOps refuses " + s.Flag
	case "enable-bootstrap-token-auth":
		return when(s.Value == "true", "kOps refuses bootstrap tokens")
	case "authorization-mode":
		return when(c.Name == APIServer && f.Cloud.Provider == AWS && len(without([]string{"Node", "RBAC"}, items)) > 0, "on AWS, kOps needs Node and RBAC in authorization-mode")
	case "memorySwap.swapBehavior":
		return when(s.Value == "NoSwap", "kOps refuses NoSwap, which is the kubelet's default")
	case "audit-webhook-config-file":
		policy := c.Setting("audit-policy-file")
		return when(policy == nil || path.Dir(policy.Value) != path.Dir(s.Value), "kOps needs the audit webhook's file in one folder with audit-policy-file")
	case "cloud-provider":
		return when(c.Name != CloudControllerManager && s.Value != "external" && s.Value != string(f.Cloud.Provider), "kOps needs cloud-provider to be external")
	}
	return ""
}

// kopsCertificateFolders are mounted into the API server and the controller manager.
var kopsCertificateFolders = []string{
	kopsCA, "/etc/ssl", "/etc/pki/tls", "/etc/pki/ca-trust", "/usr/share/ssl", "/usr/ssl", "/usr/lib/ssl", "/usr/local/openssl", "/var/ssl", "/etc/openssl",
}

// checkKopsMounts warns of the user's files that a pod cannot see, as kOps takes no extra volumes.
func checkKopsMounts(c *component) {
	if c.Name != APIServer && c.Name != ControllerManager && c.Name != Scheduler {
		return
	}
	own := "/srv/kubernetes/" + string(c.Name)
	mounted := []string{own, "/var/lib/" + string(c.Name)}
	if c.Name != Scheduler {
		mounted = append(mounted, kopsCertificateFolders...)
	}
	for _, flag := range []string{"audit-log-path", "audit-policy-file"} {
		if s := c.Setting(flag); s != nil {
			mounted = append(mounted, path.Dir(s.Value))
		}
	}
	for _, s := range c.Settings {
		if s.Source != FromUser || !takesPath(s.Flag) {
			continue
		}
		for _, file := range catalog.Items(s.Value) {
			visible := func(folder string) bool { return file == folder || strings.HasPrefix(file, folder+"/") }
			if path.IsAbs(file) && !slices.ContainsFunc(mounted, visible) {
				c.warn(codeKopsUnmounted, s.Input, fmt.Sprintf("kOps does not mount %s into %s", file, c.Name), "put it under "+own+", with fileAssets in passthrough.kops")
			}
		}
	}
}
