package kind

import (
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/upgrade"
)

// Procedure makes the cluster again, since kind cannot upgrade one.
func Procedure(s *upgrade.Stage) {
	remove := "kind delete cluster --name " + export.ShellWord(s.Plan.Name)
	step := s.Add("kind cannot upgrade a cluster. Save what you need from it, and make it again with a release of kind that has an image of " + s.To.String() + ".")
	if s.Profile {
		step.On(upgrade.Workstation, "kubewiz replay "+s.Files+" -o out", remove, "(cd out && kind create cluster --config "+fileName+")")
	} else {
		step.On(upgrade.Workstation, remove, "kind create cluster --image kindest/node:v"+s.To.String()+" --config "+s.Files)
	}
}
