//go:build unix

package cli

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// session is the real program on a terminal that answers no query.
type session struct {
	t             *testing.T
	cmd           *exec.Cmd
	keyboard, tty *os.File
	modes         *term.State
	printed       chan []byte
	// all is what was printed, of which the first seen bytes have been awaited.
	all  []byte
	seen int
}

func startSession(t *testing.T, home, terminal string, args ...string) *session {
	t.Helper()
	keyboard, tty, err := pty.Open()
	if err == nil {
		err = pty.Setsize(keyboard, &pty.Winsize{Rows: 24, Cols: 80})
	}
	testkit.Must(t, err)
	s := &session{t: t, cmd: exec.Command("kubewiz", args...), keyboard: keyboard, tty: tty, printed: make(chan []byte, 4096)}
	s.modes, _ = term.GetState(tty.Fd())
	s.cmd.Dir, s.cmd.Stdin, s.cmd.Stdout, s.cmd.Stderr = home, tty, tty, tty
	s.cmd.Env = []string{"TERM=" + terminal, "HOME=" + home, "PATH=" + os.Getenv("PATH")}
	s.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	testkit.Must(t, s.cmd.Start())
	t.Cleanup(func() {
		_ = s.cmd.Process.Kill()
		tty.Close()
		keyboard.Close()
	})
	go func() {
		for {
			chunk := make([]byte, 1<<15)
			n, err := keyboard.Read(chunk)
			if err != nil {
				return
			}
			s.printed <- chunk[:n]
		}
	}()
	return s
}

// send types keys, and waits for text to be printed after them.
func (s *session) send(keys, awaited string) {
	s.t.Helper()
	_, _ = s.keyboard.WriteString(keys)
	for !strings.Contains(ansi.Strip(string(s.all[s.seen:])), awaited) {
		select {
		case chunk := <-s.printed:
			s.all = append(s.all, chunk...)
		case <-time.After(time.Minute):
			s.t.Fatalf("%q never came after:\n%s", awaited, ansi.Strip(string(s.all[s.seen:])))
		}
	}
	s.seen = len(s.all)
}

// ends checks the exit status, and that the terminal is as it was found.
func (s *session) ends(status int) {
	s.t.Helper()
	if _ = s.cmd.Wait(); s.cmd.ProcessState.ExitCode() != status {
		s.t.Errorf("exit status %d, want %d", s.cmd.ProcessState.ExitCode(), status)
	}
	if modes, err := term.GetState(s.keyboard.Fd()); err != nil || !reflect.DeepEqual(modes, s.modes) {
		s.t.Errorf("the terminal's modes were not restored: %v", err)
	}
	if bytes.Count(s.all, []byte(ansi.SetModeAltScreenSaveCursor)) > bytes.Count(s.all, []byte(ansi.ResetModeAltScreenSaveCursor)) {
		s.t.Error("the alternate screen was not left")
	}
	if bytes.Contains(s.all, []byte("\x1b]11;?")) {
		s.t.Error("the terminal was asked for its background")
	}
}

func savedIn(t *testing.T, home, pattern string) string {
	t.Helper()
	t.Setenv("HOME", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	config, err := os.UserConfigDir()
	testkit.Must(t, err)
	return filepath.Join(config, "kubewiz", pattern)
}

func TestEnterAloneWritesWhatReplayWrites(t *testing.T) {
	home := t.TempDir()
	s := startSession(t, home, "xterm-256color")
	s.send("", "What do you want")
	s.send(strings.Repeat("\r", 30), "kubewiz replay my-cluster -o out")
	s.ends(0)
	expectReplayGives(t, savedIn(t, home, "profiles/my-cluster.yaml"), filepath.Join(home, "out"))
}

func TestAnswersOutliveAnInterruption(t *testing.T) {
	for name, interrupt := range map[string]func(*session){
		"ctrl+c":    func(s *session) { _, _ = s.keyboard.WriteString("\x03") },
		"hang-up":   func(s *session) { _ = s.cmd.Process.Signal(syscall.SIGHUP) },
		"terminate": func(s *session) { _ = s.cmd.Process.Signal(syscall.SIGTERM) },
	} {
		t.Run(name, func(t *testing.T) {
			home := t.TempDir()
			s := startSession(t, home, "xterm-256color", "--from", "defaults")
			s.send("", "▸ Name")
			s.send("half-typed", "half-typed")
			interrupt(s)
			s.send("", "Your answers are kept")
			s.ends(exitCancelled)

			s = startSession(t, home, "xterm-256color")
			s.send("", "half-typed (unfinished)")
			s.send("unfinished\r\x1b8", "enter writes")
			s.send("\r", "kubewiz replay half-typed")
			s.ends(0)
			if _, err := os.Stat(savedIn(t, home, "unfinished/half-typed.yaml")); err == nil {
				t.Error("the unfinished answers are still offered")
			}
		})
	}
}

func TestAnswersOutliveTheirTerminal(t *testing.T) {
	home := t.TempDir()
	s := startSession(t, home, "xterm-256color", "--from", "defaults")
	s.send("", "▸ Name")
	s.send("dropped", "dropped")
	// Closing waits for the read in progress, which a byte of output ends.
	go s.keyboard.Close()
	time.AfterFunc(100*time.Millisecond, func() { _, _ = s.tty.WriteString(" ") })
	_ = s.cmd.Wait()
	if _, err := os.Stat(savedIn(t, home, "unfinished/dropped.yaml")); err != nil {
		t.Error(err)
	}
}

func TestAFailedSaveLosesNothing(t *testing.T) {
	home := t.TempDir()
	testkit.Must(t, os.WriteFile(filepath.Join(home, "file"), nil, 0o644))
	s := startSession(t, home, "xterm-256color", "--save", "file/profile.yaml", "--set", "name=kept")
	s.send("", "▸ Name")
	s.send("\x1b8\r", "Not written")
	s.send("\x1b1-too\x03", "--save file/profile.yaml")
	s.ends(exitCancelled)
	if draft := testkit.Read(t, savedIn(t, home, "unfinished/kept-too.yaml")); !bytes.Contains(draft, []byte("name: kept-too")) {
		t.Errorf("the draft is %q", draft)
	}
}

func TestTheThemeIsRemembered(t *testing.T) {
	home := t.TempDir()
	s := startSession(t, home, "xterm-256color", "--from", "defaults")
	s.send("", "▸ Name")
	s.send("\x14mono\r\x03", "Nothing was written")
	s.ends(exitCancelled)

	s = startSession(t, home, "xterm-256color")
	if s.send("", "? keys"); bytes.Contains(s.all, []byte("38;5;")) || !bytes.Contains(s.all, []byte("\x1b[7m")) {
		t.Errorf("the second run is not in monochrome: %q", s.all)
	}
}

func TestTheWizardComesBackAfterAStop(t *testing.T) {
	s := startSession(t, t.TempDir(), "xterm-256color", "--from", "homelab")
	s.send("", "▸ Name")
	testkit.Must(t, s.cmd.Process.Signal(syscall.SIGTSTP))
	var status syscall.WaitStatus
	if _, err := syscall.Wait4(s.cmd.Process.Pid, &status, syscall.WUNTRACED, nil); err != nil || status.Exited() {
		t.Fatalf("it did not stop: %v", err)
	}
	if modes, _ := term.GetState(s.keyboard.Fd()); !reflect.DeepEqual(modes, s.modes) {
		t.Error("the shell did not get its terminal back")
	}
	testkit.Must(t, s.cmd.Process.Signal(syscall.SIGCONT))
	s.send("", "▸ Name")
	s.send("\t", "▸ Installer")
	s.send("\x03", "Nothing was written")
	s.ends(exitCancelled)
}

func TestADumbTerminalGetsLineMode(t *testing.T) {
	s := startSession(t, t.TempDir(), "dumb")
	s.send("", "Start [1]: ")
	s.send("\n", "Name [default: my-cluster]: ")
	s.send("lab\n", "Installer [default: kubeadm]: ")
	s.send("\x03", "Your answers are kept")
	if s.ends(exitCancelled); bytes.ContainsRune(s.all, '\x1b') {
		t.Errorf("line mode printed a control code: %q", s.all)
	}
}
