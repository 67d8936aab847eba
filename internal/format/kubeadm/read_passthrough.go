package kubeadm

import (
	"cmp"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/yaml/document"
	"github.com/kubewiz/kubewiz/internal/yaml/nested"
)

// usualValues are values that need not be carried, since kubeadm or replay arrives at them anyway.
var usualValues = map[string]string{
	"apiServer.timeoutForControlPlane": "4m0s", "discovery.timeout": "5m0s", "etcd.local.dataDir": "/var/lib/etcd",
	"caCertPath": "/etc/kubernetes/pki/ca.crt", "discovery.file.kubeConfigPath": "/etc/kubernetes/discovery.conf",
	"nodeRegistration.imagePullPolicy": "IfNotPresent", "nodeRegistration.imagePullSerial": "true", "encryptionAlgorithm": "RSA-2048",
	"certificateValidityPeriod": "8760h0m0s", "caCertificateValidityPeriod": "87600h0m0s",
	"timeouts.controlPlaneComponentHealthCheck": "4m0s", "timeouts.kubeletHealthCheck": "4m0s", "timeouts.kubernetesAPICall": "1m0s",
	"timeouts.etcdAPICall": "2m0s", "timeouts.tlsBootstrap": "5m0s", "timeouts.discovery": "5m0s", "timeouts.upgradeManifests": "5m0s",
}

// take returns what is unread of a value, and counts it as read.
func take(at *document.Node) any {
	defer at.Skip()
	return at.Rest()
}

// carry puts what is left of a document into the passthrough, in the API version that replay writes.
func (k *reader) carry(root *document.Node, keys ...string) {
	k.DropSecrets(root)
	passthrough := &k.Profile.Passthrough.Kubeadm
	for path, usual := range usualValues {
		if at := root.Get(strings.Split(path, ".")...); at.Peek() == usual {
			at.Skip()
		}
	}
	api := cmp.Or(k.api, newestAPI(k.Minor()))
	if api >= v1beta3 {
		root.Get("dns", "type").Skip()
		k.LeaveOut(root.Get("useHyperKubeImage"), "kubeadm no longer has it")
	}
	if api >= v1beta4 {
		nested.Put(passthrough, take(root.Get("apiServer", "timeoutForControlPlane")), InitConfig.Name, "timeouts", "controlPlaneComponentHealthCheck")
		nested.Put(passthrough, take(root.Get("discovery", "timeout")), append(keys, "timeouts", "discovery")...)
	}
	root.Walk(func(n *document.Node) bool {
		switch {
		case n.IsMap() && len(n.Entries()) == 0:
			n.Skip()
		case n.Key() == "name" && importer.HasPlaceholder(n.Peek()) && n.Unread() != nil:
			k.LeaveOut(n, "a template fills it in")
		}
		return true
	})
	if rest, ok := root.Rest().(defaults.Tree); ok {
		nested.PutAll(passthrough, rest, keys...)
	}
}
