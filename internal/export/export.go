// Package export holds what all formats share in writing a plan: the list of files, the YAML
// encoder, and the steps to a running cluster. The formats themselves are in internal/format.
package export

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

var errPlanHasErrors = errors.New("export: the plan has errors")

// Writer is the half of a format that writes.
type Writer struct {
	// Write adds a plan's files. One plan must always give the same bytes.
	Write func(*Files)
	// Steps adds what takes those files to a running cluster.
	Steps func(*Steps)
}

// Files lists a plan's files, those at the top of the output folder first.
func (w *Writer) Files(plan *defaults.Plan) ([]File, error) {
	if plan.HasErrors() {
		return nil, errPlanHasErrors
	}
	plan = cmp.Or(plan.BeforePassthrough, plan)
	files := &Files{Plan: plan, Profile: &plan.Effective, taken: map[string]bool{}, lagging: map[string]defaults.Version{}}
	for _, kubelet := range Kubelets(plan) {
		if kubelet.Version != plan.Version {
			files.lagging[kubelet.Pool] = kubelet.Version
		}
	}
	w.Write(files)
	depth := func(file File) int { return min(1, strings.Count(file.Draft.Path, "/")) }
	slices.SortStableFunc(files.list, func(a, b File) int { return depth(a) - depth(b) })
	return files.list, files.err
}

// StepsFor lists the steps for a plan without errors, whose files are in dir.
// A step is a sentence, followed by its commands on lines of their own, indented by two spaces.
func (w *Writer) StepsFor(plan *defaults.Plan, dir string) []string {
	var list []string
	for _, step := range slices.Concat(StepsOf(plan, dir, (*Steps).addMachines), StepsOf(plan, dir, w.Steps)) {
		list = append(list, strings.Join(append([]string{step.Sentence}, step.Commands...), "\n  "))
	}
	return list
}
