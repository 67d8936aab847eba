package catalog

// Summary says in one line what a flag is for, or is empty.
func Summary(component, flag string) string { return "" }

// Advice says what to do in place of a removed flag, gate or plugin, or is empty.
func Advice(component string, kind Kind, name string) string { return "" }
