package talos

import (
	"fmt"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// The minors of Talos whose source was read, and the last one whose own layout is v1alpha1.
const (
	oldestRead   = 9
	newestRead   = 14
	lastV1Alpha1 = 13
)

// Talos 1.N takes the six Kubernetes minors from 1.(N+18) to 1.(N+23).
const (
	toNewestKubernetes = model.TalosToKubernetes
	toOldestKubernetes = toNewestKubernetes - 5
)

func hasDocuments(f *engine.Facts) bool { return f.Talos.Layout == model.TalosDocuments }

// usualRelease prefers the v1alpha1 layout, which every talosctl can make and every release takes.
func usualRelease(kubernetes int, layout model.TalosLayout) int {
	if layout == model.TalosDocuments || kubernetes > lastV1Alpha1+toNewestKubernetes {
		return newestRead
	}
	return max(oldestRead, min(lastV1Alpha1, kubernetes-toOldestKubernetes))
}

// filledIn gives the profile's release and layout. Their defaults stand in for what is missing or unreadable.
func filledIn(p *model.Profile) model.Talos {
	talos := model.Talos{Version: strings.TrimLeft(strings.TrimSpace(p.Talos.Version), "vV"), Layout: model.TalosLayout(strings.ToLower(strings.TrimSpace(string(p.Talos.Layout))))}
	if p.Talos.Minor() < 0 {
		kubernetes := catalog.Newest()
		if version, err := model.ParseVersion(p.KubernetesVersion); err == nil {
			kubernetes = version.Minor
		}
		talos.Version = fmt.Sprintf("1.%d", usualRelease(kubernetes, talos.Layout))
	}
	if talos.HasDocuments() && talos.Layout != model.TalosV1Alpha1 {
		talos.Layout = model.TalosDocuments
	} else {
		talos.Layout = model.TalosV1Alpha1
	}
	return talos
}

func deriveRelease(f *engine.Facts) {
	given := f.Talos
	f.Talos = filledIn(&f.Profile)
	engine.Choose(f, &given.Layout, f.Talos.Layout, model.FieldTalosLayout)
	switch minor := given.Minor(); {
	case given.Version == "":
		f.Add(model.Diagnostic{
			Severity: model.Note, Code: model.CodeUnpinnedVersion, Field: model.FieldTalosVersion, Suggestion: f.Talos.Version,
			Message: "no Talos release is named, so the patches are for " + f.Talos.Version, Fix: "give the one that your nodes run",
		})
	case minor < 0:
		f.Fail(model.CodeInvalidVersion, model.FieldTalosVersion, fmt.Sprintf("%.40q is not a Talos version", given.Version), "write it like "+f.Talos.Version)
	case minor < oldestRead || minor > newestRead:
		f.Warn(model.CodeNotChecked, model.FieldTalosVersion,
			fmt.Sprintf("kubewiz knows Talos 1.%d to 1.%d, and treats 1.%d as the nearest of those", oldestRead, newestRead, minor), "try the patches on one machine first")
	}
	if given.Layout != f.Talos.Layout {
		f.Fail(model.CodeCannotExpress, model.FieldTalosLayout, "Talos "+f.Talos.Version+" does not know the documents for Kubernetes, which came with 1.14",
			"use Talos 1.14, or the v1alpha1 layout")
	}
	basis := "the flags that Talos passes were read from its source, not from a running node"
	if hasDocuments(f) {
		basis = "the flags that Talos passes, and the documents of 1.14, were read from its source; no talosctl has validated this layout"
	}
	f.Note(model.CodeReadFromSource, model.FieldTarget, basis, "compare them with talosctl get staticpods and talosctl get kubeletspec")
}

// checkKubernetesRange follows the node, which refuses a machine configuration with an image outside its range.
func checkKubernetesRange(f *engine.Facts) {
	release := f.Talos.Minor()
	if release < oldestRead || release > newestRead {
		return
	}
	oldest, newest := release+toOldestKubernetes, release+toNewestKubernetes
	for _, pool := range f.NodePools {
		field, minor := pool.Path+"."+model.FieldVersion, pool.Version.Minor
		if minor == f.Version.Minor {
			field = model.FieldVersion
		}
		fix := "choose a Kubernetes version in that range"
		switch {
		case oldest <= minor && minor <= newest, minor < oldestRead+toOldestKubernetes: // The engine reports one that no release takes.
			continue
		case minor > newest:
			fix += fmt.Sprintf(", or move to Talos 1.%d first", minor-toNewestKubernetes)
		default:
			fix += fmt.Sprintf(", or use Talos 1.%d", minor-toOldestKubernetes)
		}
		f.Fail(model.CodeTargetVersion, field, fmt.Sprintf("Talos 1.%d takes Kubernetes 1.%d to 1.%d, not 1.%d", release, oldest, newest, minor), fix)
	}
}
