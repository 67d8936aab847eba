package cli

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/preview"
)

// showWidth is that of the address map. It is fixed, so that the output is the same everywhere.
const showWidth = 80

func newShowCommand(s streams) *cobra.Command {
	var sets []string
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "show PROFILE",
		Short: "Print what each component will be started with, and why",
		Long:  "Print what each component will be started with, and why, even for a profile that has errors.",
		Example: `  kubewiz show prod.yaml
  kubewiz show prod --set networking.plugin=cilium --json`,
		Args:              withUsage(oneProfile),
		ValidArgsFunction: completeProfile,
		RunE: func(_ *cobra.Command, args []string) error {
			document, err := loadProfile(s, args[0], sets)
			if err != nil {
				return err
			}
			plan := document.Resolve()
			if asJSON {
				err = printJSON(s.out, &plan)
			} else {
				_, err = io.WriteString(s.out, planText(&plan))
				printDiagnostics(s.err, plan.Diagnostics)
			}
			if err == nil && plan.HasErrors() {
				return errFindings
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print the plan as JSON, with its diagnostics")
	addSetFlag(cmd, &sets)
	return cmd
}

func planText(plan *defaults.Plan) string {
	if len(plan.Components) == 0 {
		return ""
	}
	text := preview.Text(plan) + "\n" + preview.AddressText(plan.Addresses, showWidth)
	if len(plan.Controls) > 0 {
		text += "\n" + controlsText(plan.Controls)
	}
	return text
}

// controlsText gives a table of benchmark controls, under a count of each state.
func controlsText(controls []defaults.Control) string {
	count := map[defaults.ControlStatus]int{}
	for _, control := range controls {
		count[control.Status]++
	}
	var text strings.Builder
	fmt.Fprintf(&text, "CIS controls on flags: %d met, %d unmet, %d manual. This is no statement of compliance.\n",
		count[defaults.Met], count[defaults.Unmet], count[defaults.Manual])
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, control := range controls {
		where := strings.TrimSuffix(string(control.Component)+"@"+control.Pool, "@")
		fmt.Fprintf(table, "  %s\t%s\t%s\t%s\n", control.ID, control.Status, preview.Safe(where), preview.Safe(control.Detail))
	}
	_ = table.Flush() // A strings.Builder never fails.
	return text.String()
}
