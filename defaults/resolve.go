// Package defaults is kubewiz's engine. Resolve turns a Profile, which holds what the user chose,
// into a Plan, which holds what every component will be started with and why. It does no I/O.
package defaults

import (
	"cmp"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// installers holds every target. The first is the default.
var installers = Installers{
	{Target: Kubeadm, Installer: kubeadmTarget{}},
	{Target: KopsTarget, Installer: kopsTarget{}},
	{Target: Plain, Installer: plainTarget{}},
}

// Resolve works out the plan for any profile, even a half-answered one, and reports every fault
// at once in Plan.Diagnostics. It never changes the profile, and is safe for concurrent use.
func Resolve(profile Profile) Plan {
	f := newFacts(&profile, installers)
	ranges := deriveFacts(f)
	plan := Plan{
		Name:              f.Name,
		KubernetesVersion: f.version.String(),
		Target:            f.Target,
		Version:           f.version,
		Unwritten:         f.unwrittenSections(),
	}

	checker := newChecker(f)
	buildComponents(f, checker, &plan)
	checker.checkCluster(plan.Components)
	plan.Addresses = ranges.checkCapacity(plan.Components)
	plan.Facts = Facts{
		EtcdManager: *f.Etcd.Manager, EtcdTLS: *f.Etcd.TLS, BootstrapTokens: f.bootstrapTokens,
		NodePortRange: nodePortRange(f, plan.Component(APIServer, "")),
	}
	plan.Resources = resources(f)
	plan.Effective = f.Profile
	if f.Features.Hardening == CIS {
		plan.Controls = judgeControls(&plan)
	}
	plan.Diagnostics = f.bySeverity()
	return plan
}

// deriveFacts fills in the defaults. Beside each step stands what it needs of those before it.
func deriveFacts(f *facts) *addressPlan {
	deriveIdentity(f)
	deriveChoices(f)
	deriveVersion(f)             // the target
	deriveTraits(f)              // the choices and the version; every later step asks the traits
	deriveCloud(f)               // the version
	derivePools(f)               // the version
	deriveControlPlane(f)        // the name
	ranges := deriveAddresses(f) // the topology, the zones and the pools
	warnUnusedSections(f)
	f.Installer.Derive(f) // the addresses
	deriveEtcd(f)
	deriveBootstrapTokens(f)
	deriveFeatures(f)       // the pools, and the installer's defaults
	deriveNodePools(f)      // the pools, and the control plane's final size
	advise(f)               // the addresses
	f.Installer.Validate(f) // everything
	return ranges
}

func buildComponents(f *facts, checker *checker, plan *Plan) {
	add := func(name ComponentName, pool *nodePool) {
		c := build(f, checker, name, pool)
		plan.Components, plan.Files = append(plan.Components, c.Component), append(plan.Files, c.files...)
	}
	names := f.componentNames()
	plan.Components = make([]Component, 0, len(names)+len(f.nodePools))
	for _, name := range names {
		if name != Kubelet {
			add(name, nil)
			continue
		}
		plan.SharedKubelet = build(f, checker, Kubelet, &nodePool{Pool: &Pool{OS: Linux}, version: f.version}).Component
		f.sharedKubelet = &plan.SharedKubelet
		for i := range f.nodePools {
			add(Kubelet, &f.nodePools[i])
		}
	}
}

// stages build each component, in this order. What a stage sets has that stage's source.
var stages = []struct {
	source Source
	apply  rule
}{
	{FromInstaller, install},
	{FromRule, func(f *facts, c *component) { f.Installer.Rules(f, c) }},
	{FromFeature, applyFeatures},
	{FromUser, applyOverrides},
	{Enforced, func(f *facts, c *component) { f.Installer.Enforce(f, c) }},
}

func install(f *facts, c *component) {
	f.Installer.Install(f, c)
	if !f.Traits.Unmanaged {
		c.installed = slices.Clone(c.Settings)
	}
}

func build(f *facts, checker *checker, name ComponentName, pool *nodePool) *component {
	c := newComponent(f, name, pool)
	for _, stage := range stages {
		c.source = stage.source
		stage.apply(f, c)
	}
	placeSettings(c)
	f.Installer.Place(f, c)
	checker.checkComponent(c)
	f.Installer.Check(f, c)
	c.Mounts = f.Installer.Mounts(f, c)
	slices.SortFunc(c.Settings, func(a, b Setting) int { return cmp.Compare(a.Name(), b.Name()) })
	return c
}

// Complete fills in what a profile requires and Resolve has no default for, as the target suggests for a new cluster.
func Complete(p Profile) Profile {
	traits := cmp.Or(installers.For(p.Target), installers[0].Installer).Traits(&p)
	p.Name, p.Networking.Plugin = cmp.Or(p.Name, traits.Name), cmp.Or(p.Networking.Plugin, traits.Plugin)
	if p.KubernetesVersion == "" {
		_, newest := p.Target.Minors()
		p.KubernetesVersion = Version{Minor: newest, Patch: catalog.Patch(newest)}.String()
	}
	return p
}

// CISControls judges each component of a plan by the CIS benchmark's controls on flags.
// Flags are a small part of that benchmark, so the result never shows compliance.
func CISControls(plan *Plan) []Control { return judgeControls(plan) }
