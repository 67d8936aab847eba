//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/defaults/catalog"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// TestAccepted installs each cluster of the matrix, compares what each program
// would be started with to the preview, and has the real program read it.
func TestAccepted(t *testing.T) {
	testkit.EachRelease(t, catalog.Oldest, func(t *testing.T, release programs.Release) {
		for _, c := range matrix(t, release) {
			t.Run(c.name, func(t *testing.T) {
				t.Parallel()
				c.check(t, c.accepted(t))
			})
		}
	})
}

func (c *cluster) accepted(t *testing.T) error {
	launches, err := c.launches(t)
	faults := []error{err}
	if validate := c.harness().validate; validate != nil {
		faults = append(faults, validate(c, t.Context()))
	}
	for _, l := range launches {
		if !l.previewed {
			faults = append(faults, l.equalsPreview())
		}
		faults = append(faults, c.try(t.Context(), l))
	}
	return errors.Join(faults...)
}

var trials memo[programs.Verdict]

// try gives a launch to the real program of its own version.
func (c *cluster) try(ctx context.Context, l launch) error {
	all := programs.Releases()
	release := all[slices.IndexFunc(all, func(r programs.Release) bool { return r.Minor == l.planned.Version.Minor })]
	if err := install(ctx, release); err != nil {
		return err
	}
	trial := programs.Trial{Component: string(l.planned.Name), Config: l.config, Complete: true}
	if c.harness().rendersConfigs && release != c.release {
		var err error
		if trial.Config, err = l.withoutPlaceholders(); err != nil {
			return err
		}
	}
	for _, arg := range l.args {
		// The Linux program lacks these.
		if !strings.HasPrefix(arg, "--windows-") {
			trial.Args = append(trial.Args, strings.ReplaceAll(arg, "$(NODE_NAME)", "node"))
		}
	}
	if l.planned.Name == defaults.APIServer {
		trial.Files = c.companions()
		trial.Args = append(trial.Args, "--secure-port=6443") // kOps's 443 takes root; the flag before is still parsed
	}
	verdict, err := trials.do(func() (programs.Verdict, error) { return release.Try(context.WithoutCancel(ctx), trial) }, release, trial)
	if err == nil && !verdict.Accepted {
		err = fmt.Errorf("refused by %s: %s", release, verdict.Reason)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", l, err)
	}
	return nil
}

// withoutPlaceholders drops the empty fields that kubeadm adds for its own version, whatever it is given.
// A kubelet that lags warns about those that it does not know yet, and no file of kubewiz's can prevent that.
func (l launch) withoutPlaceholders() ([]byte, error) {
	var config defaults.Tree
	if err := yaml.Unmarshal(l.config, &config); err != nil {
		return nil, err
	}
	var prune func(tree defaults.Tree, prefix string)
	prune = func(tree defaults.Tree, prefix string) {
		for key, value := range tree {
			below, nested := value.(defaults.Tree)
			if l.planned.Setting(prefix+key) != nil {
				continue
			}
			prune(below, prefix+key+".")
			if nested && len(below) == 0 || !nested && value != false && isZero(value) {
				delete(tree, key)
			}
		}
	}
	prune(config, "")
	return yaml.Marshal(config)
}

var installs memo[struct{}]

func install(ctx context.Context, release programs.Release) error {
	_, err := installs.do(func() (struct{}, error) { return struct{}{}, release.Install(context.WithoutCancel(ctx)) }, release)
	return err
}

// companions are the files that features write for the API server, with a key of zeros in a template.
func (c *cluster) companions() files {
	written := c.onNode(defaults.ControlPlanePool)
	found := files{}
	for _, file := range c.plan.Files {
		path, content := file.Path, written[file.Path]
		if c.harness().inCloud {
			content = file.Content // kOps delivers them itself
		}
		if file.Makes != "" {
			path = c.plan.Component(defaults.APIServer, "").Effective("encryption-provider-config")
		}
		found[path] = []byte(strings.ReplaceAll(string(content), "@KEY@", strings.Repeat("A", 43)+"="))
	}
	return found
}
