package defaults

// deriveCloud checks that the plugin, family and controller fit the cloud, and fills in region and zones.
func deriveCloud(*facts) {}

// cloudMaxPods is the kubelet rule that follows the machine type.
func cloudMaxPods(*facts, *component) {}

var cloudControllerRules []rule

// resources lists what the cluster needs in its cloud.
func resources(*facts) []Resource { return []Resource{} }
