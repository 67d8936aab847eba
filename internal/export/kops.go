package export

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/kopsspec"
)

const kopsFile = "cluster.yaml"

func renderKops(r *renderer) {
	manifest, passthrough := kopsspec.Build(r.plan), r.profile.Passthrough.Kops
	patched := func(object tree, patches ...tree) tree {
		for _, patch := range patches {
			object = kopsspec.Merge(object, patch).(tree)
		}
		return object
	}
	documents := []document{{kopsspec.APIVersion, "Cluster", patched(manifest.Cluster, subtree(passthrough, "Cluster"))}}
	for _, group := range manifest.Groups {
		body := patched(group.Object, subtree(passthrough, "InstanceGroup"), subtree(passthrough, "groups", group.Name))
		documents = append(documents, document{kopsspec.APIVersion, "InstanceGroup", body})
	}
	if scheduler := kopsScheduler(r.plan); len(scheduler.body) > 0 {
		documents = append(documents, scheduler)
	}
	others, _ := passthrough["documents"].([]any)
	for _, other := range others {
		body := maps.Clone(other.(tree))
		apiVersion, kind := fmt.Sprint(body["apiVersion"]), fmt.Sprint(body["kind"])
		delete(body, "apiVersion")
		delete(body, "kind")
		documents = append(documents, document{apiVersion, kind, body})
	}
	r.addYAML(kopsFile, documents...)
	if template := kopsspec.Template(r.plan); template != nil {
		r.add(template.Path, template.Content)
	}
}

// kopsScheduler holds the scheduler's config fields that are not in the Cluster.
func kopsScheduler(plan *defaults.Plan) document {
	return configDocument(plan.Component(defaults.Scheduler, ""), func(s *defaults.Setting) bool {
		alone := defaults.Component{Name: defaults.Scheduler, Settings: []defaults.Setting{*s}}
		return !s.Implied && len(alone.KopsValues()) == 0
	})
}

func kopsSteps(s *steps) {
	provider, name := s.profile.Cloud.Provider, " --name "+s.plan.Name
	s.addKopsEnvironment()
	if access := s.profile.Access; access.DNS != defaults.NoDNS && !strings.HasSuffix(s.plan.Name, ".k8s.local") {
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
	if strings.HasSuffix(s.plan.Name, ".k8s.local") && s.profile.Access.DNS != defaults.NoDNS || s.profile.Networking.Plugin == defaults.Kopeio {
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

// ShellWord quotes text for a POSIX shell, where it needs that.
func ShellWord(text string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./=:,+@%"
	if text != "" && strings.Trim(text, plain) == "" {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
