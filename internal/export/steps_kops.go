package export

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/kopsspec"
)

func kopsSteps(s *steps) {
	provider, name := s.profile.Cloud.Provider, " --name "+s.plan.Name
	s.addKopsEnvironment()
	if access := s.profile.Access; access.DNS != defaults.NoDNS && !s.usesGossip() {
		s.add(fmt.Sprintf("Have a %s DNS zone in that account that can hold api.%s.", access.DNS, s.plan.Name))
	}
	s.add("Record the cluster in the state store:", "kops create -f "+ShellWord(s.path(kopsFile)))
	if provider == defaults.Azure || provider == defaults.DigitalOcean || provider == defaults.OpenStack || len(s.profile.Access.SSHFrom) > 0 {
		s.add("Give the machines your SSH key:", "kops create sshpublickey"+name+" -i ~/.ssh/id_ed25519.pub")
	}
	if template := kopsspec.Template(s.plan); template != nil {
		s.add("Make the key that encrypts Secrets. It goes straight to the state store:",
			`sed "s|@KEY@|$(head -c 32 /dev/urandom | base64)|" `+ShellWord(s.path(template.Path))+" | kops create secret encryptionconfig"+name+" -f -")
	}
	s.add("Read what kOps will make, then have it made:", "kops update cluster"+name, "kops update cluster"+name+" --yes --admin")
	if provider == defaults.Metal {
		var commands []string
		for _, group := range kopsspec.Build(s.plan).Groups {
			commands = append(commands, "kops toolbox enroll --cluster "+s.plan.Name+" --instance-group "+group.Name+" --host ADDRESS")
		}
		s.add("Enrol each machine over SSH, the control plane first:", commands...)
	}
	if s.profile.Networking.Plugin == defaults.OwnCNI {
		s.add("Once the API answers, install your network plugin; until then no node is ready.")
	}
	s.add("Wait until it is up:", "kops validate cluster"+name+" --wait 15m")
}

func (s *steps) addKopsEnvironment() {
	release, store := min(s.plan.Version.Minor+5, max(s.plan.Version.Minor, 37)), "STORE"
	if s.profile.Kops.StateStore != "" {
		store = ShellWord(s.profile.Kops.StateStore)
	}
	if s.usesGossip() || s.profile.Networking.Plugin == defaults.Kopeio {
		release = min(release, 36)
	}
	commands := []string{"export KOPS_STATE_STORE=" + store}
	var flags []string
	if provider := s.profile.Cloud.Provider; provider == defaults.Azure || provider == defaults.Metal {
		flags = append(flags, kopsspec.Title(provider))
	}
	if slices.ContainsFunc(s.profile.Pools, func(pool defaults.Pool) bool { return pool.Role == defaults.APIServerRole }) {
		flags = append(flags, "APIServerNodes")
	}
	if flags != nil {
		commands = append(commands, "export KOPS_FEATURE_FLAGS="+strings.Join(flags, ","))
	}
	s.add(fmt.Sprintf("Install kOps 1.%d, sign in to your cloud, and point kOps at a state store that exists:", release), commands...)
}

func (s *steps) usesGossip() bool {
	return s.profile.Access.DNS != defaults.NoDNS && strings.HasSuffix(s.plan.Name, ".k8s.local")
}
