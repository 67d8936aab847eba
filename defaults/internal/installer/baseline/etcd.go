package baseline

import (
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// EtcdClientAuth has etcd ask its clients and peers for certificates.
func EtcdClientAuth(c *engine.Component) {
	c.Set("client-cert-auth", "true", "only a client with a certificate from etcd's own authority gets in", "")
	c.Set("peer-client-cert-auth", "true", "only a member with a certificate from that authority gets in", "")
}

// ReasonCorruptCheck is why installers have etcd compare its data at start-up.
const ReasonCorruptCheck = "a member compares its data with the others' before it serves"

// EtcdCorruptCheck turns that comparison on, by the flag that etcd had for it before it had gates.
func EtcdCorruptCheck(c *engine.Component) {
	c.Set("experimental-initial-corrupt-check", "true", ReasonCorruptCheck, model.FieldVersion)
}
