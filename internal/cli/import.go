package cli

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/importer"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// codeReplayRefuses: The imported cluster works, but replay will not write it until this is mended in the profile.
const codeReplayRefuses defaults.Code = "replay-refuses"

func newImportCommand(s streams) *cobra.Command {
	var version string
	cmd := &cobra.Command{
		Use:   "import FILE...",
		Short: "Print the profile for a cluster's existing configuration",
		Long: `Print the smallest profile that gives one cluster's components the settings that they have now.
What it cannot carry, secrets included, is listed on standard error.`,
		Example: `  kubewiz import kubeadm.yaml join-*.yaml > prod.yaml
  kops get --name prod.example.com -o yaml | kubewiz import -`,
		Args: withUsage(someInputs),
		RunE: func(_ *cobra.Command, args []string) error {
			set, err := loadOne(s, args)
			if err != nil {
				return err
			}
			if len(set.Profiles) > 0 {
				return fmt.Errorf("%s is a profile already", set.Profiles[0].Path)
			}
			text, diagnostics, err := importCluster(set, version)
			if err != nil {
				return err
			}
			_, err = s.out.Write(text)
			printFindings(s.err, diagnostics, nil)
			if err == nil && importer.HasErrors(diagnostics) {
				return errFindings
			}
			return err
		},
	}
	addVersionFlag(cmd, &version, "the cluster's `VERSION`, where the files state none or another")
	return cmd
}

// importCluster gives the text of the profile for a set's one cluster, and all that there is to say about it.
func importCluster(set importer.Set, version string) ([]byte, []defaults.Diagnostic, error) {
	reading := set.Clusters[0].Read(version)
	text, err := profile.Encode(reading.Smallest())
	type fault struct {
		code    defaults.Code
		message string
	}
	said := map[fault][]int{}
	diagnostics := slices.Concat(set.Diagnostics, reading.Diagnostics)
	for i, d := range diagnostics {
		said[fault{d.Code, d.Message}] = append(said[fault{d.Code, d.Message}], i)
	}
	refuse := func(d defaults.Diagnostic) defaults.Diagnostic {
		d.Severity, d.Code, d.Message = defaults.Warning, codeReplayRefuses, "replay will refuse the profile: "+d.Message
		return d
	}
	for _, d := range reading.Plan.Diagnostics {
		if d.Severity != defaults.Error {
			continue
		}
		places := said[fault{d.Code, d.Message}]
		if places == nil {
			diagnostics = append(diagnostics, refuse(d))
		}
		for _, i := range places {
			if diagnostics[i].Severity != defaults.Error && diagnostics[i].Code == d.Code {
				diagnostics[i] = refuse(diagnostics[i])
			}
		}
	}
	// What the profile lacks comes last, since no later command will tell of it.
	return text, append(importer.Sorted(diagnostics), reading.Omissions...), err
}

// openProfile is loadProfile for a profile or for one cluster's existing files, which it imports. The
// document of an import has no File, so that saving it cannot overwrite them; the notes tell of the import.
func openProfile(s streams, arg string, sets []string) (document *profile.Document, notes []defaults.Diagnostic, err error) {
	set, err := loadOne(s, []string{arg})
	if err != nil {
		return nil, nil, err
	}
	if len(set.Profiles) > 0 {
		document = profile.Parse(set.Profiles[0].Path, set.Profiles[0].Data)
		return document, nil, applyOverrides(s, document, sets)
	}
	text, notes, err := importCluster(set, "")
	if err != nil {
		return nil, nil, err
	}
	document = profile.Parse("", text)
	return document, notes, applyOverrides(s, document, sets)
}

// loadOne reads files that must hold exactly one profile or cluster, and nothing unreadable.
func loadOne(s streams, args []string) (importer.Set, error) {
	inputs, err := collect(s, args)
	if err != nil {
		return importer.Set{}, err
	}
	set := importer.Load(inputs)
	if importer.HasErrors(set.Diagnostics) {
		printDiagnostics(s.err, set.Diagnostics)
		return set, errFindings
	}
	var heads []string
	for _, in := range set.Profiles {
		heads = append(heads, in.Path)
	}
	for _, cluster := range set.Clusters {
		heads = append(heads, cluster.Files()[0].Path)
	}
	if len(heads) > 1 {
		return set, fmt.Errorf("these files hold %d clusters or profiles, such as %s; give one at a time", len(heads), strings.Join(heads[:2], " and "))
	}
	return set, nil
}

// collect reads files, folders, saved profiles and standard input. The error names those that it could not.
func collect(s streams, args []string) ([]importer.Input, error) {
	var paths []string
	var missing []error
	for _, arg := range args {
		if _, err := os.Stat(arg); arg == standardStream || !errors.Is(err, os.ErrNotExist) {
			paths = append(paths, arg)
		} else if saved := profile.SavedPath(arg); saved != "" {
			paths = append(paths, saved)
		} else {
			missing = append(missing, noSuchInput(arg))
		}
	}
	inputs, err := importer.Collect(paths, s.in)
	return inputs, errors.Join(append(missing, err)...)
}

func someInputs(_ *cobra.Command, args []string) error {
	if len(args) == 0 {
		return errors.New("expected files, folders or - for standard input")
	}
	return nil
}

// versionFlag is a flag that takes only a Kubernetes version.
type versionFlag struct{ text *string }

func (f versionFlag) String() string { return *f.text }
func (f versionFlag) Type() string   { return "version" }

func (f versionFlag) Set(text string) error {
	if _, err := defaults.ParseVersion(text); err != nil {
		return fmt.Errorf("%w, such as 1.34 or 1.34.3", err)
	}
	*f.text = strings.TrimSpace(text)
	return nil
}

func addVersionFlag(cmd *cobra.Command, version *string, usage string) {
	cmd.Flags().Var(versionFlag{version}, "kubernetes-version", usage)
	completeFlag(cmd, "kubernetes-version", completeVersions)
}
