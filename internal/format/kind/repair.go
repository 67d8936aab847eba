package kind

import (
	"path"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/upgrade"
)

// Repairer keeps kind from dropping the patches that it applied before the upgrade.
var Repairer = &upgrade.Repairer{Repair: repair}

func repair(e *upgrade.Edits) {
	for _, versioned := range e.Reading().Versioned {
		if versioned.Program != program {
			continue
		}
		head := versioned.Root
		kind := head.Get("kind").Peek()
		api, at := statedAPI(head)
		wanted := apiVersionOf(kind, e.To().Minor)
		// Without a version to start from, the patch is taken to have worked.
		applied := api == apiVersionOf(kind, e.From().Minor) || e.From() == e.To() && api == apiVersionOf(kind, 35) && len(e.Reading().Versions) == 0
		switch {
		case !applied || api == wanted:
		case head.Parent() == nil:
			e.Record(model.Note, at, api, "removed the apiVersion of a "+kind+" patch, so that kind goes on applying it", "")
			at.Remove()
		case !strings.Contains(head.Get("patch").Peek(), "xtraArgs"): // Their paths change, which is for a person to do.
			e.Record(model.Note, at, api, "changed the version of a "+kind+" patch to "+path.Base(wanted)+", so that kind goes on applying it", "")
			at.SetText(path.Base(wanted))
		}
	}
}
