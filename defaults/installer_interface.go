package defaults

// Installer says what the components get from one target. It is all that the engine knows of that target.
// The methods are called in this order, those with a component once for each.
type Installer interface {
	// Traits reads only the profile's name, version, cloud and networking. It is asked of other targets too, for advice.
	Traits(p *Profile) Traits
	// Derive fills in the installer's own defaults, once pools and addresses are known.
	Derive(f *facts)
	// Validate reports what else is wrong with the finished facts.
	Validate(f *facts)

	// Install sets what the installer passes unasked.
	Install(f *facts, c *component)
	// Rules sets kubewiz's own defaults. Features and the user's overrides follow.
	Rules(f *facts, c *component)
	// Enforce sets what the installer overwrites.
	Enforce(f *facts, c *component)
	// Place corrects the engine's choice of flag or file for each setting.
	Place(f *facts, c *component)
	// Check reports the settings that the installer cannot deliver, and changes none.
	Check(f *facts, c *component)
	// Mounts lists the host paths that must be added to the component's pod.
	Mounts(f *facts, c *component) []Mount
}

// Installers is the table of targets. Its order is that of preference when a fix names another target.
type Installers []struct {
	Target Target
	Installer
}

// For returns nil for an unknown target.
func (all Installers) For(target Target) Installer {
	for _, row := range all {
		if row.Target == target {
			return row.Installer
		}
	}
	return nil
}

// A rule gives a component some of its settings. It reads facts, never another rule's output, and changes no fact.
type rule func(f *facts, c *component)

// applyAll runs the rules in order.
func applyAll(f *facts, c *component, rules ...rule) {
	for _, apply := range rules {
		apply(f, c)
	}
}
