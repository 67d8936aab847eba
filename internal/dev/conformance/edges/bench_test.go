//go:build conformance

package edges

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// A setup is a component with the flags that make its program look at some others.
type setup struct {
	component defaults.ComponentName
	// prefix picks the subjects that need this setup. The component's first setup takes the rest.
	prefix string
	flags  map[string]string
}

const auditPolicy = "/etc/kubernetes/audit-policy.yaml"

var setups = []setup{
	{component: defaults.APIServer},
	{defaults.APIServer, "audit-", map[string]string{
		"audit-policy-file": auditPolicy, "audit-log-path": "-", "audit-webhook-config-file": "/etc/kubernetes/audit.conf",
		"audit-log-mode": "batch", "audit-log-truncate-enabled": "true", "audit-webhook-truncate-enabled": "true",
	}},
	{defaults.APIServer, "authentication-token-", map[string]string{"authentication-token-webhook-config-file": "/etc/kubernetes/authn.conf"}},
	{defaults.APIServer, "authorization-webhook-", map[string]string{"authorization-mode": "Webhook", "authorization-webhook-config-file": "/etc/kubernetes/authz.conf"}},
	{defaults.APIServer, "oidc-", map[string]string{"oidc-issuer-url": "https://127.0.0.1:1", "oidc-client-id": "kubernetes"}},
	{component: defaults.ControllerManager},
	{component: defaults.Scheduler},
	{component: defaults.Kubelet},
	{component: defaults.Proxy},
	{defaults.Proxy, "ipvs-", map[string]string{"proxy-mode": "ipvs"}},
	{defaults.Proxy, "nftables.", map[string]string{"proxy-mode": "nftables"}},
}

func (s setup) takes(name string) bool {
	if s.prefix != "" {
		return strings.HasPrefix(name, s.prefix)
	}
	return !slices.ContainsFunc(setups, func(other setup) bool {
		return other.component == s.component && other.prefix != "" && other.takes(name)
	})
}

// A bench puts values before kubewiz and before one real program.
type bench struct {
	setup
	release programs.Release
}

func (b bench) resolve(edges ...edge) defaults.Plan {
	profile := defaults.Profile{Name: "edges", KubernetesVersion: b.release.String(), Target: defaults.Plain}
	profile.Networking.Plugin = defaults.Calico
	overrides := profile.Components.Of(b.component)
	overrides.Flags, overrides.Config = map[string]defaults.FlagValue{}, defaults.Tree{}
	for name, value := range b.flags {
		overrides.Flags[name] = defaults.FlagValue{value}
	}
	for _, e := range edges {
		if e.isField {
			testkit.Put(overrides.Config, e.name, e.value)
		} else {
			overrides.Flags[e.name] = defaults.FlagValue{e.value}
		}
	}
	return defaults.Resolve(profile)
}

func (b bench) accepts(edges ...edge) bool {
	plan := b.resolve(edges...)
	return !plan.HasErrors()
}

// try starts the program with what the plan gives it, whether or not the plan has errors.
func (b bench) try(t *testing.T, edges ...edge) programs.Verdict {
	t.Helper()
	plan := b.resolve(edges...)
	c := plan.Component(b.component, "")
	if b.component == defaults.Kubelet {
		c = &plan.SharedKubelet
	}
	trial := programs.Trial{
		Component: string(b.component),
		Files:     map[string][]byte{auditPolicy: []byte("apiVersion: audit.k8s.io/v1\nkind: Policy\nrules: [{level: None}]\n")},
	}
	config := defaults.Tree{"apiVersion": c.ConfigAPIVersion, "kind": b.component.ConfigKind()}
	for _, s := range c.Settings {
		if s.Via == defaults.ViaFile {
			testkit.Put(config, s.Field, s.Data())
		} else {
			trial.Args = append(trial.Args, "--"+s.Flag+"="+s.Value)
		}
	}
	var err error
	if c.ConfigAPIVersion != "" {
		if trial.Config, err = json.Marshal(config); err != nil {
			t.Fatal(err)
		}
	}
	verdict, err := b.release.Try(t.Context(), trial)
	if err != nil {
		t.Fatalf("%v: %v", edges, err)
	}
	// Only root may listen on a low port, and a program that tries has accepted it.
	verdict.Accepted = verdict.Accepted || strings.Contains(verdict.Reason, "bind: permission denied")
	return verdict
}

// pack spreads values over few runs, each of which kubewiz accepts as a whole.
// Words and ports run apart from other numbers: they may change or cut short what the program looks at.
func (b bench) pack(edges []edge) [][]edge {
	var runs [][]edge
	apart := func(e edge) bool { return e.kind == word || e.name == "secure-port" }
	for _, e := range edges {
		i := slices.IndexFunc(runs, func(run []edge) bool {
			clash := func(other edge) bool {
				return other.name == e.name || apart(other) != apart(e) || (other.name == "secure-port") != (e.name == "secure-port")
			}
			return !slices.ContainsFunc(run, clash) && b.accepts(append(slices.Clip(run), e)...)
		})
		if i < 0 {
			runs = append(runs, []edge{e})
		} else {
			runs[i] = append(runs[i], e)
		}
	}
	return runs
}

// refusal is the smallest set of values found that the program refuses.
type refusal struct {
	edges  []edge
	reason string
}

// refusals runs all the values at once, and halves them only if the program refuses.
func (b bench) refusals(t *testing.T, edges []edge) []refusal {
	verdict := b.try(t, edges...)
	if verdict.Accepted {
		return nil
	}
	if half := len(edges) / 2; half > 0 {
		if found := slices.Concat(b.refusals(t, edges[:half]), b.refusals(t, edges[half:])); len(found) > 0 {
			return found
		}
	}
	return []refusal{{edges, verdict.Reason}}
}
