package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/profile"
	"github.com/kubewiz/kubewiz/internal/yamlfile"
)

const (
	// standardStream stands for standard input or output in place of a path.
	standardStream = "-"
	// stdinName is what diagnostics call standard input.
	stdinName = "<stdin>"
)

// readInput reads a path, standard input or a saved profile, and says what diagnostics should call it.
func readInput(s streams, arg string) (file string, data []byte, err error) {
	if arg == standardStream {
		data, err = yamlfile.ReadAll(s.in)
		return stdinName, data, err
	}
	file = profile.Find(arg)
	opened, err := os.Open(file)
	if errors.Is(err, fs.ErrNotExist) {
		return file, nil, noSuchInput(arg)
	}
	if err != nil {
		return file, nil, err
	}
	defer opened.Close()
	data, err = yamlfile.ReadAll(opened)
	return file, data, err
}

// missingInput is fs.ErrNotExist, with advice.
type missingInput string

func (e missingInput) Error() string { return string(e) }
func (e missingInput) Unwrap() error { return fs.ErrNotExist }

func noSuchInput(arg string) error {
	message := fmt.Sprintf("%s: no such file or saved profile", arg)
	names, _ := profile.Names() // They only serve a hint.
	if near := catalog.Nearest(arg, names); near != "" {
		message += "; did you mean " + near + "?"
	}
	return missingInput(message)
}

// loadProfile reads a profile and lays the environment and --set over it. Faults in the profile itself
// are not an error here: they come with the document's plan.
func loadProfile(s streams, arg string, sets []string) (*profile.Document, error) {
	file, data, err := readInput(s, arg)
	if err != nil {
		return nil, err
	}
	document := profile.Parse(file, data)
	return document, applyOverrides(s, document, sets)
}

// applyOverrides lays the environment and --set over a profile, and says what the environment changed.
func applyOverrides(s streams, document *profile.Document, sets []string) error {
	notes, err := document.Override(os.Environ(), sets)
	printDiagnostics(s.err, notes)
	return err
}

func addSetFlag(cmd *cobra.Command, sets *[]string) {
	cmd.Flags().StringArrayVar(sets, "set", nil, "override a field of the profile, as `PATH=VALUE`; may be repeated")
	completeFlag(cmd, "set", completeSet)
}

// oneProfile checks the arguments of a command that takes a profile.
func oneProfile(_ *cobra.Command, args []string) error {
	if len(args) != 1 {
		return fmt.Errorf("expected one profile (a path, a saved name or -), but got %d arguments", len(args))
	}
	return nil
}
