// Package cli holds the commands. Results go to standard output, diagnostics to standard error, and
// the error that a command returns decides the exit status.
package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/host"
	"github.com/kubewiz/kubewiz/internal/report"
	"github.com/kubewiz/kubewiz/internal/termguard"
	"github.com/kubewiz/kubewiz/internal/yaml/yamlfile"
)

// streams are all that a command reads from and prints to.
type streams struct {
	in       io.Reader
	out, err io.Writer
}

// The exit statuses besides 0.
const (
	exitFindings  = 1
	exitTrouble   = 2
	exitCancelled = 130
)

// errFindings ends a command that has printed errors in a configuration, or a difference.
var errFindings = errors.New("the configuration has errors")

// Main runs the command that the process's arguments name, and returns its exit status.
func Main() int {
	termguard.Restore()
	return run(os.Args[1:], streams{in: os.Stdin, out: os.Stdout, err: os.Stderr})
}

func run(args []string, s streams) int {
	root := newRootCommand(s)
	root.SetArgs(args)
	err := root.Execute()
	if fault, ok := errors.AsType[*yamlfile.Error](err); ok {
		report.Diagnostics(s.err, []defaults.Diagnostic{fault.Diagnostic})
		return exitFindings
	}
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFindings):
		return exitFindings
	case errors.Is(err, host.ErrCancelled):
		return exitCancelled
	default:
		fmt.Fprintln(s.err, "kubewiz:", report.SafeLines(err.Error()))
		return exitTrouble
	}
}

func newRootCommand(s streams) *cobra.Command {
	root := &cobra.Command{
		Use:           "kubewiz [PROFILE]",
		Short:         "Choose a cluster's settings, watch the flags change, and write YAML that boots",
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetIn(s.in)
	root.SetOut(s.out)
	root.SetErr(s.err)
	root.SetFlagErrorFunc(usageError)

	addWizard(root, s)
	root.AddCommand(newReplayCommand(s))
	root.AddCommand(newShowCommand(s))
	root.AddCommand(newCheckCommand(s))
	root.AddCommand(newExplainCommand(s))
	root.AddCommand(newDiffCommand(s))
	root.AddCommand(newUpgradeCommand(s))
	root.AddCommand(newImportCommand(s))
	root.AddCommand(newProfilesCommand(s))
	root.AddCommand(newSchemaCommand(s))
	root.AddCommand(newVersionCommand(s))
	addCompletionCommand(root)
	return root
}

// usageError adds the command's usage line to a complaint about its arguments or flags.
func usageError(cmd *cobra.Command, err error) error {
	return fmt.Errorf("%w\nusage: %s\nRun '%s --help' for more", err, cmd.UseLine(), cmd.CommandPath())
}

// withUsage makes a check of a command's arguments show its usage line when it fails.
func withUsage(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if err := check(cmd, args); err != nil {
			return usageError(cmd, err)
		}
		return nil
	}
}
