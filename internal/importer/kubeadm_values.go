package importer

import (
	"net"
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
)

// codeKubeadmValue: kubeadm, or the kubelet that gets its pods, refuses a value in one of kubeadm's own fields.
const codeKubeadmValue defaults.Code = "kubeadm-value"

const dnsLabel = `[a-z0-9](?:[-a-z0-9]*[a-z0-9])?`

var (
	labelForm   = pattern(`^` + dnsLabel + `$`)
	hostForm    = pattern(`^(?:\*\.)?` + dnsLabel + `(?:\.` + dnsLabel + `)*$`)
	tokenForm   = pattern(`^[a-z0-9]{6}\.[a-z0-9]{16}$`)
	keyForm     = pattern(`^[[:xdigit:]]{64}$`)
	windowsPath = pattern(`^[A-Za-z]:[/\\]`)
)

// formOf says what a value of one of the types in kubeadmFields must be, and whether the text is that.
func formOf(typeName, text string) (form string, fits bool) {
	oneOf := func(choices ...string) (string, bool) {
		return "one of " + strings.Join(choices, ", "), slices.Contains(choices, text)
	}
	switch typeName {
	case "path":
		return "an absolute path", path.IsAbs(text) || windowsPath().MatchString(text)
	case "duration":
		_, err := time.ParseDuration(text)
		return "a duration in h, m and s, such as 8760h or 4m30s", err == nil
	case "hosts":
		_, err := netip.ParseAddr(text)
		return "an IP address or a DNS name, with no scheme or port", err == nil || hostForm().MatchString(strings.ToLower(text))
	case "hostPort":
		_, _, err := net.SplitHostPort(text)
		return "a host and a port, such as api.example.com:6443", err == nil
	case "nodeName":
		return "a DNS name", hostForm().MatchString(strings.ToLower(text))
	case "label":
		return "made of lower-case letters, digits and inner hyphens", labelForm().MatchString(text)
	case "token":
		return "6 lower-case letters or digits, a dot and 16 more, as kubeadm token generate prints", tokenForm().MatchString(text)
	case "key":
		return "64 hexadecimal digits, as kubeadm certs certificate-key prints", keyForm().MatchString(text)
	case "algorithm":
		return oneOf("RSA-2048", "RSA-3072", "RSA-4096", "ECDSA-P256", "ECDSA-P384")
	case "pullPolicy":
		return oneOf("Always", "IfNotPresent", "Never")
	case "pathType":
		return oneOf("Directory", "DirectoryOrCreate", "File", "FileOrCreate", "Socket", "CharDevice", "BlockDevice")
	}
	return "", true
}

// checkValue never quotes the value, which may be a secret.
func (k *kubeadmReader) checkValue(typeName string, node *document.Node) {
	for _, item := range node.Items() {
		if text := item.Peek(); text != "" && !placeholder().MatchString(text) {
			if form, fits := formOf(typeName, text); !fits {
				k.report(defaults.Error, codeKubeadmValue, item, item.Name()+" must be "+form, "correct it")
			}
		}
	}
}

// checkMembers reports the members of a type that need or exclude each other.
func (k *kubeadmReader) checkMembers(typeName string, node *document.Node) {
	if !node.IsMap() {
		return
	}
	has := func(key string) bool {
		at := node.Get(key)
		return at.IsMap() || at.Peek() != "" || at.IsList() && len(at.Items()) > 0
	}
	fail := func(message, fix string) {
		k.report(defaults.Error, codeKubeadmValue, node, node.Name()+" "+message, fix)
	}
	switch {
	case typeName == string(joinConfig) && node.Get("discovery") == nil:
		k.report(defaults.Warning, codeKubeadmValue, node, "there is no discovery, so kubeadm refuses the file unless a tool adds one", "add discovery.bootstrapToken or discovery.file")
	case typeName == "etcd" && has("local") && has("external"):
		fail("is both local and external", "keep one of them")
	case typeName == "otherEtcd" && has("certFile") != has("keyFile"):
		fail("has only one of certFile and keyFile", "give both, or neither")
	case typeName == "discovery" && has("bootstrapToken") == has("file"):
		fail("needs exactly one of bootstrapToken and file", "keep the one by which the node finds its cluster")
	case typeName == "joinToken" && !has("caCertHashes") && slices.Contains([]string{"", "false"}, node.Get("unsafeSkipCAVerification").Peek()):
		fail("has no caCertHashes, so kubeadm refuses to join", "add the hash that kubeadm token create --print-join-command prints")
	}
}
