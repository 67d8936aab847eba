//go:build conformance

package conformance

import (
	"context"
	"fmt"
	"os/exec"
	"regexp"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// plainKubelet reads a pool's flags file as its service manager would.
func plainKubelet(ctx context.Context, planned *defaults.Component, node files) (launch, error) {
	l := launch{planned: planned}
	if script, windows := node["/k/kubelet-flags.ps1"]; windows {
		for _, literal := range powerShellLiteral.FindAllStringSubmatch(string(script), -1) {
			l.args = append(l.args, strings.ReplaceAll(literal[1], "''", "'"))
		}
		l.config = node[strings.ReplaceAll(strings.TrimPrefix(l.flag("config"), "c:"), `\`, "/")]
		return l, nil
	}
	// The shell reads the file and xargs splits the words, as systemd does both.
	script := string(node["/var/lib/kubelet/flags.env"]) + `printf %s "$KUBELET_ARGS" | xargs printf '%s\n'`
	words, err := exec.CommandContext(ctx, "sh", "-euc", script).CombinedOutput()
	if err != nil {
		return launch{}, fmt.Errorf("read flags.env: %w: %s", err, words)
	}
	l.args = strings.Split(strings.TrimSpace(string(words)), "\n")
	l.config = node[l.flag("config")]
	return l, nil
}

var powerShellLiteral = regexp.MustCompile(`(?m)^ +'(.*)'$`)
