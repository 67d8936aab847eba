package cli

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
)

// release is stamped into release builds by the linker.
var release string

// version is the release's, or else the one that the go command took from the module or the checkout.
func version() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

func newVersionCommand(s streams) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version of kubewiz, and the Kubernetes versions that it knows",
		Args:  withUsage(cobra.NoArgs),
		RunE: func(*cobra.Command, []string) error {
			oldest, newest := defaults.Plain.Minors()
			_, err := fmt.Fprintf(s.out, "kubewiz %s (%s/%s, %s)\nKubernetes 1.%d to 1.%d, profiles %s\n",
				version(), runtime.GOOS, runtime.GOARCH, runtime.Version(), oldest, newest, defaults.APIVersion)
			return err
		},
	}
}
