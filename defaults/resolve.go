// Package defaults is kubewiz's engine. Resolve turns a Profile, which holds what the user chose,
// into a Plan, which holds what every component will be started with and why. It does no I/O.
package defaults

import (
	"cmp"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// A rule gives a component some of its settings. It reads facts, never another rule's output.
type rule func(f *facts, c *component)

// stages build each component, in this order. What a stage sets has that stage's source.
var stages = []struct {
	source Source
	apply  rule
}{
	{FromInstaller, applyInstaller},
	{FromRule, applyRules},
	{FromFeature, applyFeatures},
	{FromUser, applyOverrides},
	{Enforced, applyEnforced},
}

// Resolve works out the plan for any profile, even a half-answered one, and reports every fault
// at once in Plan.Diagnostics. It never changes the profile, and is safe for concurrent use.
func Resolve(profile Profile) Plan {
	f := deriveFacts(&profile)
	plan := Plan{
		Name:              f.Name,
		KubernetesVersion: f.version.String(),
		Target:            f.Target,
		Version:           f.version,
		Components:        make([]Component, 0, len(f.Pools)+6),
	}

	for _, name := range f.componentNames() {
		if name != Kubelet {
			plan.Components = append(plan.Components, build(f, name, nil))
			continue
		}
		plan.SharedKubelet = build(f, Kubelet, &nodePool{Pool: &Pool{OS: Linux}, version: f.version})
		f.sharedKubelet = &plan.SharedKubelet
		for i := range f.nodePools {
			plan.Components = append(plan.Components, build(f, Kubelet, &f.nodePools[i]))
		}
	}
	checkCluster(f, plan.Components)
	checkCapacity(f, plan.Components)

	plan.Facts = f.shared
	plan.Facts.NodePortRange = nodePortRange(f, plan.Component(APIServer, ""))
	plan.Addresses = f.addresses
	plan.Resources = resources(f)
	plan.Files = f.files
	plan.Effective = f.Profile
	if f.Features.Hardening == CIS {
		plan.Controls = CISControls(&plan)
	}
	plan.Diagnostics = f.bySeverity()
	return plan
}

// componentNames lists the programs that the cluster runs.
func (f *facts) componentNames() []ComponentName {
	flagsOnly := f.version.Minor < catalog.Oldest
	hosted := f.ControlPlane.Hosted
	var names []ComponentName
	for _, candidate := range []struct {
		name    ComponentName
		absence string
	}{
		{APIServer, cmp.Or(when(hosted, hostedAbsence), when(flagsOnly, flagsOnlyAbsence))},
		{ControllerManager, when(hosted, hostedAbsence)},
		{Scheduler, when(hosted, hostedAbsence)},
		{Kubelet, ""},
		{Proxy, cmp.Or(
			when(!*f.Networking.KubeProxy, "networking.kubeProxy is false"),
			when(hosted && f.Target == Kubeadm, hostedAbsence),
			when(flagsOnly, flagsOnlyAbsence))},
		{CloudControllerManager, cmp.Or(
			when(f.Cloud.Controller != ExternalController, "the cluster has no external cloud controller"),
			when(hosted, hostedAbsence))},
	} {
		if candidate.absence == "" {
			names = append(names, candidate.name)
		} else if !f.Components.Of(candidate.name).empty() {
			f.warn(codeUnusedSetting, componentField(candidate.name),
				"the settings for "+string(candidate.name)+" are not written: "+candidate.absence, "remove them")
		}
	}
	return names
}

const (
	hostedAbsence    = "the control plane is hosted"
	flagsOnlyAbsence = "below 1.17 only the kubelet, controller manager and scheduler are configured"
)

func build(f *facts, name ComponentName, pool *nodePool) Component {
	c := newComponent(f, name, pool)
	for _, stage := range stages {
		c.source = stage.source
		stage.apply(f, c)
	}
	placeSettings(f, c)
	checkComponent(f, c)
	checkKubeadm(f, c)
	c.Mounts = mounts(f, c)
	slices.SortFunc(c.Settings, func(a, b Setting) int { return cmp.Compare(a.Name(), b.Name()) })
	f.workspace, f.installedSpace = c.Settings, c.installed
	c.Settings = append([]Setting{}, c.Settings...)
	return c.Component
}

func applyInstaller(f *facts, c *component) {
	switch f.Target {
	case KopsTarget:
		kopsInstaller(f, c)
	case Plain:
		plainInstaller(f, c)
	default:
		kubeadmInstaller(f, c)
	}
	if f.Target != Plain {
		c.installed = append(f.installedSpace[:0], c.Settings...)
	}
}

func applyRules(f *facts, c *component) { applyAll(f, c, rulesOf(c.Name)...) }

func applyFeatures(f *facts, c *component) { applyAll(f, c, featureRules...) }

func applyAll(f *facts, c *component, rules ...rule) {
	for _, apply := range rules {
		apply(f, c)
	}
}

func rulesOf(name ComponentName) []rule {
	switch name {
	case APIServer:
		return apiServerRules
	case ControllerManager:
		return controllerManagerRules
	case Scheduler:
		return schedulerRules
	case Kubelet:
		return kubeletRules
	case CloudControllerManager:
		return cloudControllerRules
	}
	return nil
}

func applyEnforced(f *facts, c *component) {
	if f.Target == KopsTarget {
		kopsEnforce(f, c)
		return
	}
	if c.Name == Kubelet {
		enforceKubelet(f, c)
	}
}
