package kubeadm

import (
	"net"
	"net/netip"
	"path"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/pattern"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// codeKubeadmValue: kubeadm, or the kubelet that gets its pods, refuses a value in one of kubeadm's own fields.
const codeKubeadmValue defaults.Code = "kubeadm-value"

const dnsLabel = `[a-z0-9](?:[-a-z0-9]*[a-z0-9])?`

var (
	labelForm   = pattern.Lazy(`^` + dnsLabel + `$`)
	hostForm    = pattern.Lazy(`^(?:\*\.)?` + dnsLabel + `(?:\.` + dnsLabel + `)*$`)
	tokenForm   = pattern.Lazy(`^[a-z0-9]{6}\.[a-z0-9]{16}$`)
	keyForm     = pattern.Lazy(`^[[:xdigit:]]{64}$`)
	windowsPath = pattern.Lazy(`^[A-Za-z]:[/\\]`)
)

// form is what a text must look like.
type form struct {
	// wanted follows "must be" in a message.
	wanted string
	fits   func(text string) bool
}

func oneOf(choices ...string) *form {
	return &form{"one of " + strings.Join(choices, ", "), func(text string) bool { return slices.Contains(choices, text) }}
}

func matching(wanted string, expression func() *regexp.Regexp) *form {
	return &form{wanted, func(text string) bool { return expression().MatchString(text) }}
}

func isAbsolutePath(text string) bool { return path.IsAbs(text) || windowsPath().MatchString(text) }

func isDuration(text string) bool {
	_, err := time.ParseDuration(text)
	return err == nil
}

func isDNSName(text string) bool { return hostForm().MatchString(strings.ToLower(text)) }

func isHost(text string) bool {
	_, err := netip.ParseAddr(text)
	return err == nil || isDNSName(text)
}

func isHostPort(text string) bool {
	_, _, err := net.SplitHostPort(text)
	return err == nil
}

// checkForm never quotes the value, which may be a secret.
func (k *reader) checkForm(f *form, node *document.Node) {
	for _, item := range node.Items() {
		if text := item.Peek(); text != "" && !importer.HasPlaceholder(text) && !f.fits(text) {
			k.Report(defaults.Error, codeKubeadmValue, item, item.Name()+" must be "+f.wanted, "correct it")
		}
	}
}

// checkMembers reports the members of a type that need or exclude each other.
func (k *reader) checkMembers(t *valueType, node *document.Node) {
	if !node.IsMap() {
		return
	}
	has := func(key string) bool {
		at := node.Get(key)
		return at.IsMap() || at.Peek() != "" || at.IsList() && len(at.Items()) > 0
	}
	fail := func(message, fix string) {
		k.Report(defaults.Error, codeKubeadmValue, node, node.Name()+" "+message, fix)
	}
	switch {
	case t == joinConfiguration && node.Get("discovery") == nil:
		k.Report(defaults.Warning, codeKubeadmValue, node, "there is no discovery, so kubeadm refuses the file unless a tool adds one", "add discovery.bootstrapToken or discovery.file")
	case t == etcd && has("local") && has("external"):
		fail("is both local and external", "keep one of them")
	case t == externalEtcd && has("certFile") != has("keyFile"):
		fail("has only one of certFile and keyFile", "give both, or neither")
	case t == discovery && has("bootstrapToken") == has("file"):
		fail("needs exactly one of bootstrapToken and file", "keep the one by which the node finds its cluster")
	case t == tokenDiscovery && !has("caCertHashes") && slices.Contains([]string{"", "false"}, node.Get("unsafeSkipCAVerification").Peek()):
		fail("has no caCertHashes, so kubeadm refuses to join", "add the hash that kubeadm token create --print-join-command prints")
	}
}
