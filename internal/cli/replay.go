package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/output"
	"github.com/kubewiz/kubewiz/internal/report"
)

type replayOptions struct {
	profile, dir string
	sets         []string
	check, force bool
}

func newReplayCommand(s streams) *cobra.Command {
	var o replayOptions
	cmd := &cobra.Command{
		Use:   "replay PROFILE",
		Short: "Write a profile's files, asking nothing",
		Long: `Write a profile's files, asking nothing. One profile always gives the same bytes.

Only files that kubewiz wrote, and that nobody has edited since, are replaced or removed without --force.`,
		Example: `  kubewiz replay prod.yaml -o clusters/prod
  kubewiz replay prod.yaml -o clusters/prod --check
  kubewiz replay prod -o - --set 'pools[gpu].max=4'`,
		Args:              withUsage(oneProfile),
		ValidArgsFunction: completeProfile,
		RunE: func(cmd *cobra.Command, args []string) error {
			switch o.profile = args[0]; {
			case o.dir == "":
				return usageError(cmd, errors.New("-o is empty; name a folder, or - to print"))
			case o.check && (o.force || o.dir == standardStream):
				return usageError(cmd, errors.New("--check compares a folder and writes nothing, so it takes neither --force nor -o -"))
			}
			return runReplay(s, o)
		},
	}
	cmd.Flags().StringVarP(&o.dir, "output", "o", output.DefaultFolder, "write into the folder `DIR`; - prints the files")
	cmd.Flags().BoolVar(&o.check, "check", false, "write nothing, and show how the folder differs; exit with 1 if it does")
	cmd.Flags().BoolVar(&o.force, "force", false, "also replace or remove files that were edited, or that kubewiz did not write")
	addSetFlag(cmd, &o.sets)
	return cmd
}

func runReplay(s streams, o replayOptions) error {
	document, err := loadProfile(s, o.profile, o.sets)
	if err != nil {
		return err
	}
	plan := format.Resolve(document)
	report.Diagnostics(s.err, plan.Diagnostics)
	if plan.HasErrors() {
		return errFindings
	}
	files, err := format.Render(&plan)
	switch {
	case err != nil:
		return err
	case o.dir == standardStream:
		return printFiles(s.out, files)
	case o.check:
		return printDrift(s, o.dir, files)
	}
	changes, err := output.Write(o.dir, files, o.force)
	if _, refused := errors.AsType[*output.Refusal](err); refused {
		return fmt.Errorf("%w\nNothing was written. See what would be lost with --check, or replace them with --force", err)
	}
	if err != nil {
		return err
	}
	args := []string{o.profile}
	for _, set := range o.sets {
		args = append(args, "--set", set)
	}
	return report.Written(s.out, &plan, changes, o.dir, args...)
}

// printFiles prints one file as it is, and several as one stream, with each one's path in a comment.
func printFiles(w io.Writer, files []defaults.File) error {
	var stream strings.Builder
	for _, file := range files {
		if len(files) > 1 {
			stream.WriteString("---\n# File: " + file.Path + "\n")
		}
		stream.Write(file.Content)
	}
	text := stream.String()
	if isTerminal(w) {
		text = report.SafeLines(text) // A flags file has no escapes, so it holds a value's control codes as they are.
	}
	_, err := io.WriteString(w, text)
	return err
}

func printDrift(s streams, dir string, files []defaults.File) error {
	changes, err := output.Compare(dir, files)
	if err != nil {
		return err
	}
	var diffs strings.Builder
	drifted := 0
	for _, change := range changes {
		if change.Action != output.Keep {
			drifted++
			diffs.WriteString(textDiff(filepath.Join(dir, change.Path), change.Old, change.New))
		}
	}
	if drifted == 0 {
		_, err := fmt.Fprintln(s.out, report.SafeLines(dir+" is up to date."))
		return err
	}
	if _, err := io.WriteString(s.out, diffs.String()); err != nil {
		return err
	}
	fmt.Fprintln(s.err, report.SafeLines(fmt.Sprintf("A replay would change %d of the files in %s.", drifted, dir)))
	return errFindings
}
