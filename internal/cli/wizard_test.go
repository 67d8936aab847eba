package cli

import (
	"bytes"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
	"github.com/charmbracelet/x/ansi"
	"github.com/google/go-cmp/cmp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/keypress"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/host"
	"github.com/kubewiz/kubewiz/internal/linemode"
	"github.com/kubewiz/kubewiz/internal/output"
	"github.com/kubewiz/kubewiz/themes"
	"github.com/kubewiz/kubewiz/tui"
)

// newHost opens a file, or starts afresh, in a home of its own.
func newHost(t *testing.T, opened string) (h *host.Host, answers *defaults.Profile, importText string) {
	t.Helper()
	testkit.Home(t)
	h, answers, importText, err := openHost(streams{out: io.Discard, err: io.Discard}, wizardOptions{dir: output.DefaultFolder, profile: opened})
	testkit.Must(t, err)
	return h, answers, importText
}

// destination gives the output folder and the profile's path of a wizard that has ended.
func destination(t *testing.T, h *host.Host, model *tui.Model) (dir, saved string) {
	t.Helper()
	_, state := model.Finish()
	dir, file, err := h.Destination(state.Profile())
	testkit.Must(t, err)
	return dir, file.Path
}

func TestExistingConfigurationIsNeverSavedOver(t *testing.T) {
	const existing = "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nclusterName: old\nkubernetesVersion: v1.34.1\nnetworking: {podSubnet: 10.200.0.0/16}\n"
	path := testkit.WriteTemporary(t, "kubeadm.yaml", existing)
	h, answers, importText := newHost(t, path)
	if !strings.Contains(importText, "do not name the network plugin") {
		t.Errorf("the import's guess is not told: %q", importText)
	}
	model := tui.New(h, themes.All()[0], answers)
	steerToWriting(model)
	dir, saved := destination(t, h, model)
	if now := testkit.Read(t, path); string(now) != existing || filepath.Base(saved) != "old.yaml" {
		t.Errorf("saved as %s, and the input is now:\n%s", saved, now)
	}
	if !strings.Contains(testkit.FilesUnder(t, dir)["kubeadm.yaml"], "10.200.0.0/16") {
		t.Error("the pod range was not carried over")
	}
}

func TestEachStartingPointReachesFilesWithoutTyping(t *testing.T) {
	for i, name := range startNames() {
		t.Run(name, func(t *testing.T) {
			h, _, _ := newHost(t, "")
			model := tui.New(h, themes.All()[0], nil)
			model.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
			pressKeys(model, strings.Repeat("down ", i)+strings.Repeat("enter ", 40))
			outcome, state := model.Finish()
			if outcome != tui.Written {
				t.Fatalf("nothing was written:\n%s", model.View())
			}
			dir, saved := destination(t, h, model)
			expectReplayGives(t, saved, dir)

			_, answers, _, err := openHost(streams{err: io.Discard}, wizardOptions{from: name})
			testkit.Must(t, err)
			answers.APIVersion = ""
			if changes := cmp.Diff(state.Answers(), *answers); changes != "" {
				t.Errorf("--from differs from the start screen:\n%s", changes)
			}
		})
	}
}

func TestTheStartScreenOpensExistingFiles(t *testing.T) {
	h, _, _ := newHost(t, "")
	path := testkit.WriteTemporary(t, "kubeadm.yaml", "apiVersion: kubeadm.k8s.io/v1beta4\nkind: ClusterConfiguration\nclusterName: old\nkubernetesVersion: v1.34.1\n")
	model := tui.New(importingHost{h}, themes.All()[0], nil)
	model.Update(tea.WindowSizeMsg{Width: 160, Height: 45})
	if pressKeys(model, "existing enter nowhere enter"); !strings.Contains(model.View(), "no such file") {
		t.Errorf("a wrong path is not explained:\n%s", model.View())
	}
	pressKeys(model, "ctrl+u "+path+" enter")
	if _, state := model.Finish(); state.Plan().Name != "old" || state.Plan().Effective.Kit.On() || !strings.Contains(model.View(), "Imported") {
		t.Errorf("the files were not opened as they are:\n%s", model.View())
	}
}

func expectReplayGives(t *testing.T, saved, dir string) {
	t.Helper()
	var said bytes.Buffer
	again := t.TempDir()
	if status := run([]string{"replay", saved, "-o", again}, streams{out: &said, err: &said}); status != 0 {
		t.Fatalf("replay ended with %d:\n%s", status, &said)
	}
	if changes := cmp.Diff(testkit.FilesUnder(t, dir), testkit.FilesUnder(t, again)); changes != "" {
		t.Errorf("replay differs from what the wizard wrote:\n%s", changes)
	}
}

// pressKeys reports whether the wizard is still running.
func pressKeys(model *tui.Model, keys string) bool {
	for name := range strings.FieldsSeq(keys) {
		if _, quit := model.Update(keypress.Named(name)); quit != nil {
			return false
		}
		model.View()
	}
	return true
}

var (
	randomKeys = strings.Fields(`enter enter enter enter enter enter down down down down down up tab tab shift+tab esc space space
		backspace left right home end pgup pgdown ctrl+u ctrl+d ctrl+w ctrl+f ctrl+o ctrl+r ctrl+p ctrl+p ctrl+k ctrl+k ctrl+x ctrl+e ctrl+right ctrl+g ctrl+t ctrl+z ctrl+y f1
		alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+6 alt+7 alt+8 a e max zoom yaml every 3 0`)
	randomPastes = []string{
		"10.0.0.0/16", "10.96.0.0/12\r\nfd00::/56\n", "1.30", "gpu", "a=b", "k=v:NoSchedule", "max-pods", "true", "https://id.example.com",
		"東京クラスタ", "👩‍💻 e\u0301", "\x1b[2J\x1b]0;x\a", `"$(date)' #: [`, "0755", strings.Repeat("長 long,", 90),
	}
)

func TestRandomKeysAndSizes(t *testing.T) {
	examples := testkit.Glob(t, "../../examples/*.yaml")
	written := 0
	const runs = 20
	for seed := range uint64(runs) {
		random := rand.New(rand.NewPCG(seed, 0))
		example := testkit.Read(t, examples[random.IntN(len(examples))])
		t.Run("", func(t *testing.T) {
			h, answers, _ := newHost(t, []string{"", testkit.WriteTemporary(t, "opened.yaml", string(example))}[seed%2])
			if answers == nil {
				answers = &defaults.Profile{APIVersion: defaults.APIVersion}
			}
			model := tui.New(h, themes.All()[seed%5], answers)
			if wander(t, model, random) {
				steerToWriting(model)
			}
			if outcome, _ := model.Finish(); outcome == tui.Written {
				written++
				dir, saved := destination(t, h, model)
				expectReplayGives(t, saved, dir)
			}
		})
	}
	if written < runs*3/4 {
		t.Errorf("only %d of %d runs wrote files", written, runs)
	}
}

// wander sends random keys, pastes and sizes, and reports whether the wizard is still running.
func wander(t *testing.T, model *tui.Model, random *rand.Rand) bool {
	size := tea.WindowSizeMsg{Width: 80, Height: 24}
	model.Update(size)
	for range 300 {
		var msg tea.Msg
		switch dice := random.IntN(100); {
		case dice < 2:
			size = tea.WindowSizeMsg{Width: 1 + random.IntN(300), Height: 1 + random.IntN(100)}
			msg = size
		case dice < 8:
			size = tea.WindowSizeMsg{Width: 60 + random.IntN(80), Height: 16 + random.IntN(20)}
			msg = size
		case dice < 14:
			msg = tea.KeyMsg{Type: tea.KeyRunes, Runes: []rune(randomPastes[random.IntN(len(randomPastes))]), Paste: true}
		default:
			msg = keypress.Named(randomKeys[random.IntN(len(randomKeys))])
		}
		if _, quit := model.Update(msg); quit != nil {
			return false
		}
		screen := model.View()
		lines := strings.Split(screen, "\n")
		if len(lines) > size.Height || strings.ContainsAny(screen, "\a\r") || strings.Contains(screen, "\x1b[2J") {
			t.Fatalf("after %v, %d lines at %v, or a control code:\n%q", msg, len(lines), size, screen)
		}
		for _, line := range lines {
			if ansi.StringWidth(line) > size.Width {
				t.Fatalf("after %v, a line is wider than %d:\n%s", msg, size.Width, screen)
			}
		}
	}
	return true
}

// steerToWriting closes what is open, undoes changes until no error is left, and writes.
func steerToWriting(model *tui.Model) {
	model.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
	pressKeys(model, "esc esc esc esc esc alt+8")
	for range 300 {
		if _, state := model.Finish(); !state.Plan().HasErrors() {
			break
		}
		pressKeys(model, "ctrl+z")
	}
	pressKeys(model, "alt+8 enter")
}

func TestLineModeWritesWhatTheWizardWrites(t *testing.T) {
	for _, c := range []struct{ name, keys, lines, holds string }{
		{"defaults", strings.Repeat("enter ", 30), strings.Repeat("\n", 30), "name: my-cluster"},
		{
			"private kops with a GPU pool",
			`enter prod.example.com enter kops enter s3://state enter down enter eu-west-1 enter down space down space enter down enter enter enter down enter
			alt+7 esc up enter gpu enter g5.xlarge enter 0 enter 10 enter team=ml enter enter alt+8 enter`,
			"\nprod.example.com\nkops\ns3://state\naws\neu-west-1\n1,2,3\ncilium\n\n\nprivate\nstep 7\nback\nadd\ngpu\ng5.xlarge\n0\n10\nteam=ml\n\nstep 8\n\n",
			"machineType: g5.xlarge",
		},
		{
			"hardened dual stack with an override",
			`enter alt+3 enter end enter alt+5 1.35 enter alt+7 space enter space enter enter down enter
			ctrl+k event-ttl enter 2h enter enter enter`,
			"\nstep 3\n\ndual\nstep 5\n1.35\nstep 7\nyes\ny\n\ncis\nfind event-ttl\n1\n2h\n\n\n",
			"event-ttl: 2h",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			h, _, _ := newHost(t, "")
			model := tui.New(h, themes.All()[0], nil)
			model.Update(tea.WindowSizeMsg{Width: 80, Height: 24})
			if pressKeys(model, c.keys) {
				t.Fatalf("the wizard did not end:\n%s", model.View())
			}
			byWizard := testkit.FilesUnder(t, ".")
			_, path := destination(t, h, model)
			if saved := testkit.Read(t, path); !strings.Contains(string(saved), c.holds) {
				t.Errorf("the profile lacks %q:\n%s", c.holds, saved)
			}

			var said bytes.Buffer
			h, _, _ = newHost(t, "")
			if outcome, _ := linemode.Run(t.Context(), strings.NewReader(c.lines), &said, h, nil); outcome != tui.Written {
				t.Fatalf("line mode wrote nothing:\n%s", &said)
			}
			if changes := cmp.Diff(byWizard, testkit.FilesUnder(t, ".")); changes != "" {
				t.Errorf("line mode differs from the wizard:\n%s", changes)
			}
		})
	}
}

func TestAnOverlayShowsWhatItInheritsAndTakesAFreeRange(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"base.yaml": "fleet: shop\nkubernetesVersion: 1.35.1\nnetworking: {plugin: cilium}\n",
		"east.yaml": "extends: base.yaml\nname: east\ncidrs: {pods: 10.10.0.0/16, services: 10.11.0.0/16}\n",
		"west.yaml": "extends: base.yaml\nname: west\ncidrs: {pods: 10.10.0.0/16, services: 10.21.0.0/16}\n",
	} {
		testkit.Must(t, os.WriteFile(filepath.Join(dir, name), []byte("apiVersion: kubewiz/v1\n"+text), 0o644))
	}
	h, answers, _ := newHost(t, filepath.Join(dir, "west.yaml"))
	model := tui.New(importingHost{h}, themes.All()[0], answers)
	model.Update(tea.WindowSizeMsg{Width: 160, Height: 45})
	for _, c := range [][2]string{{"alt+3", "inherited from base.yaml:4"}, {"tab", "^ Network plugin"}, {"alt+4 tab", "ctrl+f uses"}} {
		if pressKeys(model, c[0]); !strings.Contains(ansi.Strip(model.View()), c[1]) {
			t.Errorf("after %s, no %q in\n%s", c[0], c[1], model.View())
		}
	}
	pressKeys(model, "ctrl+f alt+8 enter")
	if saved := string(testkit.Read(t, filepath.Join(dir, "west.yaml"))); strings.Contains(saved, "10.10.0.0") || strings.Contains(saved, "cilium") {
		t.Errorf("saved:\n%s", saved)
	}
}
