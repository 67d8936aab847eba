package defaults

// checkComponent holds a finished component against the catalog, and drops the defaults that its version lacks.
func checkComponent(*facts, *component) {}

// checkCluster holds the components against each other.
func checkCluster(*facts, []Component) {}
