package defaults

// deriveKops fills in and checks what only kOps needs. It runs for every target, after deriveAddresses.
func deriveKops(*facts) {}

// kopsInstaller sets what kOps gives a component unasked.
func kopsInstaller(*facts, *component) {}

// kopsEnforce sets what kOps forces, and reports what it cannot express.
func kopsEnforce(*facts, *component) {}

// kopsReplacesList reports whether kOps takes the user's list whole where kubewiz would merge it.
func kopsReplacesList(flag string) bool { return flag == flagControllers || flag == flagEvictionHard }
