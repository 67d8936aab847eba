//go:build conformance

package conformance

import (
	"context"
	"slices"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// harness says how the files of one target are put before the real programs.
type harness struct {
	target defaults.Target
	// launch gives what a component is started with, once the installer has done its part.
	launch func(*cluster, context.Context, *defaults.Component) (launch, error)
	// validate has the installer itself judge the written files, where it can.
	validate func(*cluster, context.Context) error
	// join has a node of each pool join a running control plane, where the installer can.
	join func(*controlPlane, context.Context) error
	// placeSecrets moves kubeadm's certificates and kubeconfigs to where the target has them, if that differs.
	placeSecrets func(files) files
	// rendersConfigs is set where the installer of the control plane's version makes every config file.
	rendersConfigs bool
	// inCloud is set where the installer makes the nodes' files in a cloud. It needs an account,
	// delivers the companion files itself, and gives every pool one version. Nothing is booted.
	inCloud bool
}

func harnesses() []harness {
	return []harness{
		{target: defaults.Kubeadm, launch: (*cluster).kubeadmLaunch, validate: (*cluster).validateKubeadmFiles, join: (*controlPlane).poolsJoin, rendersConfigs: true},
		{target: defaults.Plain, launch: (*cluster).plainLaunch, placeSecrets: asPlain},
		{target: defaults.KopsTarget, launch: (*cluster).previewedLaunch, inCloud: true},
	}
}

// harnessOf takes only the targets that targetsOf lists.
func harnessOf(target defaults.Target) harness {
	all := harnesses()
	return all[slices.IndexFunc(all, func(h harness) bool { return h.target == target })]
}

func (c *cluster) harness() harness { return harnessOf(c.plan.Target) }

func targetsOf(release programs.Release) []defaults.Target {
	var targets []defaults.Target
	for _, h := range harnesses() {
		if oldest, _ := h.target.Minors(); release.Minor >= oldest {
			targets = append(targets, h.target)
		}
	}
	return targets
}
