package k3s

import (
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/upgrade"
)

// Repairer renames RKE2's numbered CIS profiles, which the reading lists once the version refuses them.
var Repairer = &upgrade.Repairer{Repair: func(e *upgrade.Edits) {
	for _, versioned := range e.Reading().Versioned {
		if versioned.Program != defaults.ComponentName(rke2.program()) {
			continue
		}
		at := versioned.Root
		flag, number, _ := strings.Cut(at.Peek(), "cis-")
		e.Record(defaults.Warning, at, "cis-"+number, "changed the profile cis-"+number+" to cis, which follows the benchmark of each version", "read what the newer benchmark asks of your pods")
		at.SetText(flag + "cis")
	}
}}
