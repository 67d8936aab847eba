//go:build unix

package cli

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"regexp"
	"testing"

	"github.com/creack/pty"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

var colour = regexp.MustCompile(`\x1b\[[\d;]*m`)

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
		if err := cmd.Wait(); err != nil || len(screen) == 0 || bytes.ContainsRune(colour.ReplaceAll(screen, nil), '\x1b') {
			t.Errorf("%v: %v, printed %.200q", args, err, screen)
		}
		terminal.Close()
	}
}

func TestOnlyATerminalGetsTheLinesShown(t *testing.T) {
	for _, c := range []struct {
		flags []string
		want  string
	}{{nil, "^^^^^^^^\r\n"}, {[]string{"--format", "text"}, "[bad-cidr]\r\n"}} {
		file := t.TempDir() + "/p.yaml"
		testkit.Must(t, os.WriteFile(file, []byte("apiVersion: kubewiz/v1\ncidrs: {pods: nonsense}\n"), 0o600))
		terminal, err := pty.Start(exec.Command("kubewiz", append([]string{"check", file}, c.flags...)...))
		testkit.Must(t, err)
		screen, _ := io.ReadAll(terminal) // Linux ends it with an error.
		if terminal.Close(); !bytes.Contains(colour.ReplaceAll(screen, nil), []byte(c.want)) {
			t.Errorf("%v: printed %q", c.flags, screen)
		}
	}
}

func TestOnATerminalAnUpgradeLeadsWithWhatBreaks(t *testing.T) {
	file := t.TempDir() + "/p.yaml"
	testkit.Must(t, os.WriteFile(file, []byte("name: a\nkubernetesVersion: 1.33.4\nnetworking: {plugin: calico}\ncomponents: {kubelet: {flags: {cloud-config: /a}}}\n"), 0o600))
	for flag, want := range map[string]string{"--verbose=false": `(?s)^\S+\s+error\[removed-flag\].* and\s+\d+\s+more`, "--verbose": `(?s)\[removed-flag\].*PodLevelResources`} {
		terminal, err := pty.Start(exec.Command("kubewiz", "upgrade", file, "--to", "1.34", flag))
		testkit.Must(t, err)
		screen, _ := io.ReadAll(terminal) // Linux ends it with an error.
		if terminal.Close(); !regexp.MustCompile(want).Match(colour.ReplaceAll(screen, nil)) {
			t.Errorf("%s: printed %s", flag, screen)
		}
	}
}
