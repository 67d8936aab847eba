package cli

import (
	"cmp"
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/preview"
)

func newProfilesCommand(s streams) *cobra.Command {
	return &cobra.Command{
		Use:   "profiles",
		Short: "List the saved profiles",
		Long:  "List the profiles in kubewiz/profiles under your config folder. Commands take them by name.",
		Args:  withUsage(cobra.NoArgs),
		RunE:  func(*cobra.Command, []string) error { return runProfiles(s) },
	}
}

func runProfiles(s streams) error {
	folder, err := profile.Folder()
	if err != nil {
		return err
	}
	names, err := profile.Names()
	if err != nil {
		return err
	}
	if len(names) == 0 {
		fmt.Fprintf(s.err, "There are no profiles in %s yet. Run kubewiz to make one.\n", preview.Safe(folder))
		return nil
	}
	table := tabwriter.NewWriter(s.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "PROFILE\tCLUSTER\tKUBERNETES\tTARGET\tCLOUD\tPLUGIN\tSTATE\tFILE")
	for _, name := range names {
		path := profile.SavedPath(name)
		document, err := readProfile(s, path)
		plan, state := format.Resolve(document), "ok"
		p := &plan.Effective
		cells := []string{document.Profile.Name, document.Profile.KubernetesVersion, string(p.Target), string(p.Cloud.Provider), string(document.Profile.Networking.Plugin)}
		if err != nil || !document.Readable() {
			clear(cells)
			state = "unreadable"
		} else if plan.HasErrors() {
			state = "errors"
		}
		fmt.Fprint(table, preview.Safe(name), "\t")
		for _, cell := range cells {
			fmt.Fprint(table, preview.Safe(cmp.Or(cell, "-")), "\t")
		}
		fmt.Fprint(table, state, "\t", preview.Safe(path), "\n")
	}
	return table.Flush()
}
