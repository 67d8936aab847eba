package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
)

// oneProfile checks the arguments of a command that takes a profile.
func oneProfile(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected one profile (a path, a saved name or -), but got %d arguments", len(args))
	}
	return nil
}

func someInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("expected files, folders or - for standard input")
	}
	return nil
}

func addSetFlag(cmd *cobra.Command, sets *[]string) {
	cmd.Flags().StringArrayVar(sets, "set", nil, "override a field of the profile, as `PATH=VALUE`; may be repeated")
	completeFlag(cmd, "set", completeSet)
}

func addVersionFlag(cmd *cobra.Command, version *string, usage string) {
	cmd.Flags().Var(versionFlag{version}, "kubernetes-version", usage)
	completeFlag(cmd, "kubernetes-version", completeVersions)
}

// versionFlag is a flag that takes only a Kubernetes version.
type versionFlag struct{ text *string }

func (f versionFlag) String() string { return *f.text }

func (f versionFlag) Type() string { return "version" }

func (f versionFlag) Set(text string) error {
	if _, err := defaults.ParseVersion(text); err != nil {
		return fmt.Errorf("%w, such as 1.34 or 1.34.3", err)
	}
	*f.text = strings.TrimSpace(text)
	return nil
}
