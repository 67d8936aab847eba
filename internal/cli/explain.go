package cli

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/report"
	"github.com/kubewiz/kubewiz/preview"
)

type explainOptions struct {
	version, profile, pool string
	sets                   []string
}

func newExplainCommand(s streams) *cobra.Command {
	var options explainOptions
	cmd := &cobra.Command{
		Use:   "explain COMPONENT [FLAG] | CODE",
		Short: "Say what a flag is for and why it has its value, or what a finding's code means",
		Long: `Say what a flag is for, its type and default, which versions have it and, with a profile, why it has its value.
Write FLAG without its dashes. It may also be a config field, a feature gate, a controller or an admission plugin.
Without FLAG, list all of the component's flags by section, with upstream default and effective value.
With the CODE of a finding, say what that means. Write it in brackets if a component has the same name.`,
		Example: `  kubewiz explain kubelet max-pods --profile prod.yaml
  kubewiz explain kube-apiserver PodSecurityPolicy --kubernetes-version 1.25
  kubewiz explain kube-controller-manager --profile prod.yaml
  kubewiz explain lost-default`,
		Args:              withUsage(cobra.RangeArgs(1, 2)),
		ValidArgsFunction: options.complete,
		RunE:              func(_ *cobra.Command, args []string) error { return options.run(s, args) },
	}
	// Unlike the other commands, this one takes an empty version for none.
	cmd.Flags().StringVar(&options.version, "kubernetes-version", "", "the `VERSION` to describe (default: the profile's, else the newest)")
	cmd.Flags().StringVar(&options.profile, "profile", "", "give the values and reasons of this `PROFILE`")
	cmd.Flags().StringVar(&options.pool, "pool", "", "with a profile, the `POOL` whose kubelet is meant")
	addSetFlag(cmd, &options.sets)
	completeFlag(cmd, "kubernetes-version", completeVersions)
	completeFlag(cmd, "profile", completeInputs)
	cmd.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return usageError(cmd, fmt.Errorf("%w (write a component's flag without its dashes)", err))
	})
	return cmd
}

func (o *explainOptions) run(s streams, args []string) error {
	if len(args) == 1 && !slices.Contains(defaults.Kubelet.Choices(), args[0]) {
		if explained, err := explainCode(s, args[0]); explained || err != nil {
			return err
		}
	}
	topic := preview.Topic{Component: defaults.ComponentName(args[0]), Pool: o.pool}
	if len(args) > 1 {
		topic.Name = args[1]
	}
	if o.version != "" {
		version, err := defaults.ParseVersion(o.version)
		if err != nil {
			return err
		}
		topic.Minor = version.Minor
		if o.profile != "" {
			o.sets = append(o.sets, "kubernetesVersion="+version.String())
		}
	}
	switch {
	case o.profile != "":
		document, err := loadProfile(s, o.profile, o.sets)
		if err != nil {
			return err
		}
		topic.Plan, topic.Minor = new(document.Resolve()), 0
		if topic.Plan.HasErrors() {
			report.Diagnostics(s.err, topic.Plan.Diagnostics)
		}
		if len(topic.Plan.Components) == 0 {
			return errFindings
		}
	case o.pool != "" || len(o.sets) > 0:
		return errors.New("--pool and --set need --profile")
	}
	text, err := preview.Explain(topic)
	if err != nil {
		return err
	}
	if _, err = io.WriteString(s.out, text); err == nil && topic.Plan != nil && topic.Plan.HasErrors() {
		return errFindings
	}
	return err
}

// explainCode prints what a code means. It returns false for a word that is nearer to a component's name than to any code.
func explainCode(s streams, word string) (bool, error) {
	code := defaults.Code(strings.ToLower(strings.Trim(word, "[]")))
	if meaning := report.Meanings()[code]; meaning != "" {
		_, err := fmt.Fprintf(s.out, "%s: %s\n\n%s\n", code, meaning, report.HowToIgnore(code))
		return true, err
	}
	if near := catalog.Nearest(string(code), slices.Concat(defaults.Kubelet.Choices(), codeNames())); near != "" && !slices.Contains(defaults.Kubelet.Choices(), near) {
		return false, fmt.Errorf("%q is neither a component nor a code; did you mean %s?", word, near)
	}
	return false, nil
}

func codeNames() []string {
	var names []string
	for code := range report.Meanings() {
		names = append(names, string(code))
	}
	slices.Sort(names)
	return names
}

func (o *explainOptions) complete(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	switch len(args) {
	case 0:
		if words = defaults.Kubelet.Choices(); len(startingWith(typed, words)) == 0 {
			words = codeNames()
		}
	case 1:
		minor := catalog.Newest()
		if version, err := defaults.ParseVersion(o.version); err == nil {
			minor = version.Minor
		}
		words = preview.ExplainNames(defaults.ComponentName(args[0]), minor)
	}
	return startingWith(typed, words), cobra.ShellCompDirectiveNoFileComp
}
