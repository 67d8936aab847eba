package cli

import (
	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/internal/profile"
)

func newSchemaCommand(s streams) *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the JSON Schema of a profile, for completion in editors",
		Long: `Print the JSON Schema of a profile. Editors with a YAML language server use it once a profile begins with:

  # yaml-language-server: $schema=kubewiz.schema.json`,
		Example: "  kubewiz schema > kubewiz.schema.json",
		Args:    withUsage(cobra.NoArgs),
		RunE:    func(*cobra.Command, []string) error { return printJSON(s.out, profile.JSONSchema()) },
	}
}
