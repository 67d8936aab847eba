package kops

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
)

func steps(s *export.Steps) {
	provider, name := s.Profile.Cloud.Provider, " --name "+s.Plan.Name
	addEnvironment(s)
	if access := s.Profile.Access; access.DNS != defaults.NoDNS && !usesGossip(s) {
		s.Add(fmt.Sprintf("Have a %s DNS zone in that account that can hold api.%s.", access.DNS, s.Plan.Name))
	}
	s.Add("Record the cluster in the state store:", "kops create -f "+export.ShellWord(s.Path(manifestFile)))
	if provider == defaults.Azure || provider == defaults.DigitalOcean || provider == defaults.OpenStack || len(s.Profile.Access.SSHFrom) > 0 {
		s.Add("Give the machines your SSH key:", "kops create sshpublickey"+name+" -i ~/.ssh/id_ed25519.pub")
	}
	if template := keyTemplate(s.Plan); template != nil {
		s.Add("Make the key that encrypts Secrets. It goes straight to the state store:",
			`sed "s|@KEY@|$(head -c 32 /dev/urandom | base64)|" `+export.ShellWord(s.Path(template.Path))+" | kops create secret encryptionconfig"+name+" -f -")
	}
	s.Add("Read what kOps will make, then have it made:", "kops update cluster"+name, "kops update cluster"+name+" --yes --admin")
	if provider == defaults.Metal {
		var commands []string
		for _, group := range buildManifest(s.Plan).Groups {
			commands = append(commands, "kops toolbox enroll --cluster "+s.Plan.Name+" --instance-group "+group.Name+" --host ADDRESS")
		}
		s.Add("Enrol each machine over SSH, the control plane first:", commands...)
	}
	if s.Profile.Networking.Plugin == defaults.OwnCNI {
		s.Add("Once the API answers, install your network plugin; until then no node is ready.")
	}
	s.Add("Wait until it is up:", "kops validate cluster"+name+" --wait 15m")
}

func addEnvironment(s *export.Steps) {
	release, store := min(s.Plan.Version.Minor+5, max(s.Plan.Version.Minor, 37)), "STORE"
	if s.Profile.Kops.StateStore != "" {
		store = export.ShellWord(s.Profile.Kops.StateStore)
	}
	if usesGossip(s) || s.Profile.Networking.Plugin == defaults.Kopeio {
		release = min(release, 36)
	}
	commands := []string{"export KOPS_STATE_STORE=" + store}
	var flags []string
	if provider := s.Profile.Cloud.Provider; provider == defaults.Azure || provider == defaults.Metal {
		flags = append(flags, title(provider))
	}
	if slices.ContainsFunc(s.Profile.Pools, func(pool defaults.Pool) bool { return pool.Role == defaults.APIServerRole }) {
		flags = append(flags, "APIServerNodes")
	}
	if flags != nil {
		commands = append(commands, "export KOPS_FEATURE_FLAGS="+strings.Join(flags, ","))
	}
	s.Add(fmt.Sprintf("Install kOps 1.%d, sign in to your cloud, and point kOps at a state store that exists:", release), commands...)
}

func usesGossip(s *export.Steps) bool {
	return s.Profile.Access.DNS != defaults.NoDNS && strings.HasSuffix(s.Plan.Name, ".k8s.local")
}
