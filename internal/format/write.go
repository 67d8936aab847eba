package format

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/export"
	"github.com/kubewiz/kubewiz/internal/kit"
)

// writerOf returns the writer of the plan's target, with the kit around it if the plan has one.
func writerOf(plan *defaults.Plan) (*export.Writer, error) {
	for _, f := range formats {
		switch {
		case f.Writer == nil || f.Target != plan.Target:
		case plan.Kit != nil:
			return kit.Around(f.Writer, f.Kit), nil
		default:
			return f.Writer, nil
		}
	}
	return nil, fmt.Errorf("no format writes the target %q", plan.Target)
}

// Files describes the files of a plan without errors, the main ones first.
func Files(plan *defaults.Plan) ([]export.File, error) {
	writer, err := writerOf(plan)
	if err != nil {
		return nil, err
	}
	return writer.Files(plan)
}

// Drafts lists the files of Render, and leaves their encoding, which is most of the work, until each is asked for.
func Drafts(plan *defaults.Plan) ([]defaults.Draft, error) {
	files, err := Files(plan)
	var drafts []defaults.Draft
	for _, file := range files {
		drafts = append(drafts, file.Draft)
	}
	return drafts, err
}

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

// Steps lists, in order, what takes the files in dir to a running cluster. The plan must be one that Render takes.
// A step is a sentence, followed by its commands on lines of their own, indented by two spaces.
func Steps(plan *defaults.Plan, dir string) []string {
	writer, err := writerOf(plan)
	if err != nil {
		return nil
	}
	return writer.StepsFor(plan, dir)
}
