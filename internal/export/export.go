// Package export turns a plan into the files of its target, and into the steps that follow them.
package export

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/kubewiz/kubewiz/defaults"
)

var errPlanHasErrors = errors.New("export: the plan has errors")

// Render returns the plan's files, relative to the output folder, the main ones first.
// One plan always gives the same bytes.
func Render(plan *defaults.Plan) ([]defaults.File, error) {
	drafts, err := Drafts(plan)
	if err != nil {
		return nil, err
	}
	files := make([]defaults.File, len(drafts))
	for i, draft := range drafts {
		if files[i], err = draft.File(); err != nil {
			return nil, fmt.Errorf("%s: %w", draft.Path, err)
		}
	}
	return files, nil
}

// Drafts lists the files of Render, and leaves their encoding, which is most of the work, until
// each is asked for.
func Drafts(plan *defaults.Plan) ([]defaults.Draft, error) {
	if plan.HasErrors() {
		return nil, errPlanHasErrors
	}
	r := &renderer{
		plan: plan, profile: &plan.Effective,
		taken: map[string]bool{}, lagging: map[string]defaults.Version{},
	}
	for _, kubelet := range kubelets(plan) {
		if kubelet.Version != plan.Version {
			r.lagging[kubelet.Pool], r.lagging[joinFile(kubelet.Pool)] = kubelet.Version, kubelet.Version
		}
	}
	switch plan.Target {
	case defaults.KopsTarget:
		renderKops(r)
	case defaults.Plain:
		renderPlain(r)
	default:
		renderKubeadm(r)
	}
	slices.SortStableFunc(r.files, func(a, b defaults.Draft) int {
		return min(1, strings.Count(a.Path, "/")) - min(1, strings.Count(b.Path, "/"))
	})
	return r.files, r.err
}

// renderer gathers files, and keeps the first error.
type renderer struct {
	plan    *defaults.Plan
	profile *defaults.Profile
	files   []defaults.Draft
	taken   map[string]bool
	err     error
	// lagging holds the version of each pool that has its own, by its folder and by its join file.
	lagging map[string]defaults.Version
	// converted holds the YAML of each document so far, by its JSON.
	converted sync.Map
}

// addDraft puts the header before a file's parts. Every format that is written has # comments.
func (r *renderer) addDraft(name string, parts ...part) {
	if r.taken[name] {
		r.err = errors.Join(r.err, fmt.Errorf("two files would be written to %s: give one of them another path", name))
	}
	r.taken[name] = true
	header := func() ([]byte, error) { return r.header(name), nil }
	r.files = append(r.files, defaults.Draft{Path: name, Parts: append([]part{header}, parts...)})
}

// A part makes some of a file's lines.
type part = func() ([]byte, error)

func (r *renderer) header(name string) []byte {
	header := "# Made by kubewiz for the cluster " + r.plan.Name + ". To change it, edit the profile and replay it.\n"
	top, _, _ := strings.Cut(name, "/")
	if version, lags := r.lagging[top]; lags {
		header += "# kubelet-version: " + version.String() + "\n" // No field says it, and check and import need it.
	}
	return []byte(header)
}

func (r *renderer) add(name string, content []byte) {
	r.addDraft(name, func() ([]byte, error) { return content, nil })
}

// addYAML adds a file of one or more documents, each a part of its own: a kOps manifest has one for every pool.
func (r *renderer) addYAML(name string, documents ...document) {
	parts := make([]part, len(documents))
	for i, doc := range documents {
		parts[i] = func() ([]byte, error) { return r.encode(doc, i == 0) }
	}
	r.addDraft(name, parts...)
}

// onNode is where a file of a pool's nodes lies in the output. No node path can lead out of the pool's folder.
func onNode(pool, nodePath string) string {
	nodePath = strings.ReplaceAll(nodePath, `\`, "/")
	if len(nodePath) > 1 && nodePath[1] == ':' {
		nodePath = nodePath[2:]
	}
	return pool + path.Clean("/"+nodePath)
}

// addConfig adds a component's config file, if it has one, where its --config flag points.
func (r *renderer) addConfig(pool string, c *defaults.Component) {
	if c.ConfigAPIVersion != "" {
		r.addYAML(onNode(pool, c.Setting("config").Value), configDocument(c, everySetting))
	}
}

// addCompanions adds the files that the control plane's flags name.
func (r *renderer) addCompanions() {
	for _, file := range r.plan.Files {
		r.add(onNode(defaults.ControlPlanePool, file.Path), file.Content)
	}
}

// kubelets returns the plan's kubelets, one for each pool that has one.
func kubelets(plan *defaults.Plan) []*defaults.Component {
	var found []*defaults.Component
	for i := range plan.Components {
		if c := &plan.Components[i]; c.Name == defaults.Kubelet {
			found = append(found, c)
		}
	}
	return found
}

// windowsPools returns the names of the pools that run Windows.
func windowsPools(plan *defaults.Plan) map[string]bool {
	names := map[string]bool{}
	for _, pool := range plan.Effective.Pools {
		if pool.OS == defaults.Windows && pool.Role != defaults.BastionRole {
			names[pool.Name] = true
		}
	}
	return names
}
