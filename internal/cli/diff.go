package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/diag"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/preview"
)

func newDiffCommand(s streams) *cobra.Command {
	var sets []string
	var version string
	cmd := &cobra.Command{
		Use:   "diff A [B]",
		Short: "Show what changes for each component and pool",
		Long: `Show what changes for each component and pool from A to B, or from A to A with --set.
Each is a profile, or a file or folder of one cluster's existing configuration.
Between two targets it leaves out the installers' own file paths, and says what cannot come along.`,
		Example: `  kubewiz diff staging prod
  kubewiz diff kubeadm.yaml prod.yaml
  kubewiz diff prod --set kubernetesVersion=1.37
  kubewiz diff old/ --set target=talos`,
		Args: withUsage(func(_ *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 || len(args) > 2 || len(args) == 1 && len(sets) == 0:
				return errors.New("expected two inputs, or one and --set")
			case len(args) == 2 && args[0] == standardStream && args[1] == standardStream:
				return errors.New("only one side can be standard input")
			}
			return nil
		}),
		ValidArgsFunction: completeInputs,
		RunE:              func(_ *cobra.Command, args []string) error { return runDiff(s, args, sets, version) },
	}
	addSetFlag(cmd, &sets)
	addVersionFlag(cmd, &version, "read existing configuration as of this `VERSION`")
	return cmd
}

func runDiff(s streams, args, sets []string, version string) error {
	a, err := loadOne(s, args[:1])
	b := a
	if err == nil && len(args) == 2 {
		b, err = loadOne(s, args[1:])
	}
	if err != nil {
		return err
	}
	before, err := planOf(s, a, nil, version)
	if err != nil {
		return err
	}
	after, err := planOf(s, b, sets, version)
	if err != nil {
		return err
	}
	if len(before.Components) > 0 && len(after.Components) > 0 {
		text := preview.DiffText(&before, &after)
		if _, err := io.WriteString(s.out, text); err != nil {
			return err
		}
		if text == "" {
			if err := printReplayDiff(s, replayOf(a, before, false, version), replayOf(b, after, len(sets) > 0, version)); err != nil {
				return err
			}
		}
	}
	diagnostics := diag.Sorted(slices.Concat(ownDiagnostics(before, after), ownDiagnostics(after, before)))
	if printFindings(s.err, diagnostics, slices.Concat(a.Profiles, b.Profiles)); diag.HasErrors(diagnostics) {
		return errFindings
	}
	return nil
}

// ownDiagnostics returns a side's diagnostics without the advice on settings that the other side gets too.
func ownDiagnostics(side, other defaults.Plan) []defaults.Diagnostic {
	shared := map[string]bool{}
	for _, d := range other.Diagnostics {
		shared[d.Message] = d.Field != "" && d.Severity != defaults.Error
	}
	return slices.DeleteFunc(slices.Clone(side.Diagnostics), func(d defaults.Diagnostic) bool { return d.Severity != defaults.Error && shared[d.Message] })
}

// planOf resolves a set's one profile or cluster, with each diagnostic at its line.
func planOf(s streams, set importer.Set, sets []string, version string) (defaults.Plan, error) {
	if len(set.Profiles) > 0 {
		document := profile.Parse(set.Profiles[0].Path, set.Profiles[0].Data)
		err := applyOverrides(s, document, sets)
		return format.Resolve(document), err
	}
	reading := set.Clusters[0].Read(version)
	plan, diagnostics := reading.Plan, slices.Concat(set.Diagnostics, reading.Diagnostics)
	if len(sets) > 0 {
		text, err := profile.Encode(reading.Smallest())
		if err != nil {
			return plan, err
		}
		document := profile.Parse("--set", text)
		if _, err := document.Override(nil, sets); err != nil {
			return plan, err
		}
		if plan = format.Resolve(document); plan.Target != reading.Plan.Target {
			diagnostics = append(diagnostics, reading.Omissions...) // What a profile cannot hold does not come along either.
		}
		for _, d := range plan.Diagnostics {
			if !slices.ContainsFunc(reading.Plan.Diagnostics, func(old defaults.Diagnostic) bool { return old.Code == d.Code && old.Message == d.Message }) {
				d.File, d.Line = "--set", 0
				diagnostics = append(diagnostics, d)
			}
		}
	}
	plan.Diagnostics = diagnostics
	return plan, nil
}
