package cli

import (
	"errors"
	"fmt"
	"io"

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
		Use:   "explain COMPONENT [FLAG]",
		Short: "Say what a flag is for, which versions have it, and why it has its value",
		Long: `Say what a flag is for, its type and default, which versions have it and, with a profile, why it has its value.
Write FLAG without its dashes. It may also be a config field, a feature gate, a controller or an admission plugin.
Without FLAG, list all of the component's flags by section, with upstream default and effective value.`,
		Example: `  kubewiz explain kubelet max-pods --profile prod.yaml
  kubewiz explain kube-apiserver PodSecurityPolicy --kubernetes-version 1.25
  kubewiz explain kube-controller-manager --profile prod.yaml`,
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

func (o *explainOptions) complete(_ *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
	var words []string
	switch len(args) {
	case 0:
		words = defaults.Kubelet.Choices()
	case 1:
		minor := catalog.Newest()
		if version, err := defaults.ParseVersion(o.version); err == nil {
			minor = version.Minor
		}
		words = preview.ExplainNames(defaults.ComponentName(args[0]), minor)
	}
	return startingWith(typed, words), cobra.ShellCompDirectiveNoFileComp
}
