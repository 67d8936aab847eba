package engine

import (
	"cmp"
	"fmt"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// etcdAbsence says why etcd's flags cannot be set, or is empty.
func (f *Facts) etcdAbsence() string {
	return cmp.Or(
		phrase.When(f.ControlPlane.Hosted, hostedAbsence),
		phrase.When(f.Version.FlagsOnly(), FlagsOnlyAbsence),
		phrase.When(!f.Traits.Unmanaged && !f.Provides(LocalEtcd), f.Traits.Title+" runs no etcd in this cluster"),
		phrase.When(!f.Traits.Unmanaged && len(f.Etcd.Servers) > 0, "you run etcd yourself, at "+model.FieldEtcdServers))
}

// RunsEtcd reports whether the installer starts an etcd on the control plane.
func (f *Facts) RunsEtcd() bool { return f.Provides(LocalEtcd) && f.etcdAbsence() == "" }

// OpensEtcdMetrics reports whether features.metrics reaches etcd. The two stores of etcd-manager cannot share a port.
func (f *Facts) OpensEtcdMetrics() bool {
	kitRunsIt := f.Traits.Unmanaged && f.Kit.On() && len(f.Etcd.Servers) == 0
	return f.Features.Metrics && !f.Provides(EtcdManager) && (f.RunsEtcd() || kitRunsIt)
}

// PinEtcd has etcd judged as that version, such as 3.5.21, and not as the one that kubeadm would bring.
// The field is where the version comes from. An empty version changes nothing.
func (c *Component) PinEtcd(f *Facts, version, field string) {
	minor, known := catalog.MinorWithEtcd(version, c.Version.Minor)
	switch {
	case known && minor != c.Version.Minor:
		c.Version, c.Spec = model.Version{Minor: minor}, catalog.For(string(c.Name), minor)
	case !known && version != "" && !f.Components.Etcd.Empty():
		c.Note(model.CodeNotChecked, field, fmt.Sprintf("kubewiz does not know etcd %q, and checks its flags as those of %s", version, c.Spec.Release()),
			"compare them with etcd --help")
	}
}
