package check

import (
	"slices"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/defaults/internal/phrase"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// ownerFix is the fix for a name that belongs to another program, or to another list of the same one. It is empty for any other.
func (a absentName) ownerFix() string {
	if _, isKubeadms := catalog.History(kubeadm, a.kind, a.name); isKubeadms {
		return "it is a gate of kubeadm itself: move it to featureGates in kubeadm's ClusterConfiguration, or remove it"
	}
	for _, k := range []nameKind{gateNames, pluginNames, controllerNames} {
		if k != a.nameKind && slices.Contains(a.spec.Names(k.kind), a.name) {
			return "it is the name of " + article(k.noun) + ": give it as one"
		}
	}
	var owners []string
	kind := a.nameKind
	for _, other := range model.APIServer.Choices() {
		spec := catalog.For(other, a.spec.Minor)
		switch {
		case other == a.spec.Name:
		case slices.Contains(spec.Names(a.kind), a.name):
			owners = append(owners, other)
		case a.nameKind == fieldNames && spec.Flag(a.name) != nil && owners == nil:
			owners, kind = []string{other}, flagNames
		}
	}
	if owners == nil {
		return ""
	}
	return "it is " + article(kind.noun) + " of " + phrase.JoinWithAnd(owners) + ": move it there, or remove it"
}

const kubeadm = "kubeadm"

func article(noun string) string { return "a" + phrase.When(noun[0] == 'a', "n") + " " + noun }
