package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/report"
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
			plan := format.Resolve(document)
			if asJSON {
				err = printJSON(s.out, &plan)
			} else {
				_, err = io.WriteString(s.out, planText(&plan))
				report.Diagnostics(s.err, plan.Diagnostics)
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
		text += "\n" + report.ControlsText(plan.Controls)
	}
	return text
}
