package format_test

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"go.yaml.in/yaml/v3"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/golden"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
	"github.com/kubewiz/kubewiz/internal/profile"
)

// TestPinnedOutput holds what saved profiles yield: a change to it must be made on purpose.
func TestPinnedOutput(t *testing.T) {
	for _, file := range slices.Concat(testkit.Glob(t, "../../examples/*.yaml"), testkit.Glob(t, "testdata/profiles/*.yaml")) {
		name := strings.TrimSuffix(filepath.Base(file), ".yaml")
		t.Run(name, func(t *testing.T) {
			plan := profile.Parse(file, testkit.Read(t, file)).Resolve()
			files := mustRender(t, &plan)
			archive := &txtar.Archive{}
			for i, step := range format.Steps(&plan, "out") {
				archive.Comment = fmt.Appendf(archive.Comment, "%d. %s\n", i+1, step)
			}
			for _, file := range files {
				if strings.HasPrefix(file.Path, "cloud-init-") {
					file.Content = nil // It repeats the pool's other files, as the kit's own tests show.
				}
				archive.Files = append(archive.Files, txtar.File{Name: file.Path, Data: file.Content})
			}
			golden.File(t, "testdata/pinned/"+name+".txtar", txtar.Format(archive))
		})
	}
}

func mustRender(t *testing.T, plan *defaults.Plan) []defaults.File {
	t.Helper()
	files, err := format.Render(plan)
	if err != nil {
		t.Fatalf("%v: %+v", err, plan.Diagnostics)
	}
	return files
}

func plainProfile() defaults.Profile {
	return defaults.Profile{Name: "test", KubernetesVersion: "1.34.3", Target: defaults.Plain, Networking: defaults.Networking{Plugin: defaults.Calico}}
}

func contentOf(t *testing.T, given defaults.Profile, path string) []byte {
	t.Helper()
	plan := defaults.Resolve(given)
	files := mustRender(t, &plan)
	i := slices.IndexFunc(files, func(file defaults.File) bool { return file.Path == path })
	if i < 0 {
		t.Fatalf("%s is not among %q", path, files)
	}
	return files[i].Content
}

var awkwardTexts = []string{
	`a "b" 'c'`, "$(touch pwned) `id` $HOME", "one\ntwo\n", `back\slash\`, "\x1b[31mred\x7f\u0085\u009b\u2028\ufeff",
	"0755", "yes", "1.30", "~", "a: b # c", " padded ", strings.Repeat("long words ", 30), "名前",
}

func TestTextStaysTextInYAML(t *testing.T) {
	for _, text := range awkwardTexts {
		given := plainProfile()
		given.Components.Kubelet.Flags = map[string]defaults.FlagValue{"provider-id": {text}}
		var config map[string]any
		if err := yaml.Unmarshal(contentOf(t, given, "workers/var/lib/kubelet/config.yaml"), &config); err != nil || config["providerID"] != text {
			t.Errorf("%q came back as %q (%v)", text, config["providerID"], err)
		}
	}
}

// A real shell reads the file, as systemd does, and splits its variable by systemd's rules for quotes.
func TestTextStaysTextInTheFlagsFile(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("skipped: there is no sh")
	}
	for _, text := range awkwardTexts {
		given := plainProfile()
		given.Components.Kubelet.Flags = map[string]defaults.FlagValue{"root-dir": {text}}
		shell := exec.Command("sh", "-c", string(contentOf(t, given, "workers/var/lib/kubelet/flags.env"))+`printf %s "$KUBELET_ARGS"`)
		shell.Dir = t.TempDir()
		value, err := shell.Output()
		if words := splitLikeSystemd(string(value)); err != nil || !slices.Contains(words, "--root-dir="+text) {
			t.Errorf("%q came back as %q (%v)", text, words, err)
		}
	}
}

func splitLikeSystemd(value string) (words []string) {
	var word []rune
	quoted, escaped := false, false
	for _, char := range value + " " {
		switch {
		case escaped:
			word, escaped = append(word, char), false
		case char == '\\':
			escaped = true
		case char == '"':
			quoted = !quoted
		case quoted || !strings.ContainsRune(" \t\r\n", char):
			word = append(word, char)
		case len(word) > 0:
			words, word = append(words, string(word)), nil
		}
	}
	return words
}

func TestTextStaysTextInPowerShell(t *testing.T) {
	given := plainProfile()
	given.Pools = []defaults.Pool{{Name: "w", OS: defaults.Windows, Kubelet: defaults.Overrides{Flags: map[string]defaults.FlagValue{"root-dir": {"it's ’$(x)"}}}}}
	if got := string(contentOf(t, given, "w/k/kubelet-flags.ps1")); !strings.Contains(got, "  '--root-dir=it''s ’’$(x)'\n") {
		t.Errorf("got %s", got)
	}
}

func TestNoPathLeadsOutOfThePoolsFolder(t *testing.T) {
	given := plainProfile()
	given.Components.Kubelet.Flags = map[string]defaults.FlagValue{"config": {`/../..\../etc/kubelet.yaml`}}
	if got := contentOf(t, given, "workers/etc/kubelet.yaml"); !strings.Contains(string(got), "kind: KubeletConfiguration") {
		t.Errorf("got %s", got)
	}
}

func TestNoStepJoinsNothing(t *testing.T) {
	given := plainProfile()
	given.Target, given.Pools = defaults.Kubeadm, []defaults.Pool{{Name: "jump", Role: defaults.BastionRole}}
	plan := defaults.Resolve(given)
	if steps := format.Steps(&plan, "out"); strings.HasSuffix(steps[len(steps)-1], ":") {
		t.Errorf("the last step has no command: %q", steps)
	}
}

func TestRenderRefuses(t *testing.T) {
	clash := plainProfile()
	clash.Components.Kubelet.Flags = map[string]defaults.FlagValue{"config": {"/var/lib/kube-proxy/config.yaml"}}
	for name, given := range map[string]defaults.Profile{"a plan with errors": {}, "two files at one path": clash} {
		plan := defaults.Resolve(given)
		if _, err := format.Render(&plan); err == nil {
			t.Errorf("%s was rendered", name)
		}
	}
}

func TestRenderLeavesThePlanAlone(t *testing.T) {
	document := profile.Parse("passthrough.yaml", testkit.Read(t, "testdata/profiles/passthrough.yaml"))
	plan := document.Resolve()
	mustRender(t, &plan)
	if !reflect.DeepEqual(plan, document.Resolve()) {
		t.Error("the plan changed")
	}
}
