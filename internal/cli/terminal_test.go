//go:build unix

package cli

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"testing"

	"github.com/creack/pty"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// A command that asks a silent terminal a question waits five seconds, so none may ask. Nor may a profile's text.
func TestNoCommandQueriesTheTerminal(t *testing.T) {
	const example = "../../examples/homelab.yaml"
	written := t.TempDir()
	for _, args := range [][]string{
		{"--help"}, {"version"}, {"profiles"}, {"schema"}, {"completion", "bash"}, {"__complete", "show", ""},
		{"show", example}, {"replay", example, "-o", written},
		{"replay", example, "-o", "-", "--set", "target=plain", "--set", "components.kubelet.flags[root-dir]=/\x1b[2J"},
		{"explain", "kubelet", "max-pods"}, {"import", written},
		{"check", example}, {"diff", example, example}, {"upgrade", example, "--to", "1.37"},
	} {
		cmd := exec.Command("kubewiz", args...)
		cmd.Env = []string{"TERM=xterm-256color", "HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH")}
		terminal, err := pty.Start(cmd)
		testkit.Must(t, err)
		screen, _ := io.ReadAll(terminal) // Linux ends it with an error.
		if err := cmd.Wait(); err != nil || len(screen) == 0 || bytes.ContainsRune(screen, '\x1b') {
			t.Errorf("%v: %v, printed %.200q", args, err, screen)
		}
		terminal.Close()
	}
}
