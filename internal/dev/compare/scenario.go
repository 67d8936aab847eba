package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/charmbracelet/x/term"
	"github.com/creack/pty"
)

// transcriptFormat keeps old caches out of use. Raise it when play records something else.
const transcriptFormat = 1

// scenario is a folder of files, and the commands to run in it one after another.
type scenario struct {
	name     string
	files    map[string]string
	commands []command
}

type command struct {
	args []string
	// typed makes the command run in a terminal, where these lines are typed.
	typed []string
}

// commands splits each line into arguments at its spaces.
func commands(lines ...string) []command {
	var list []command
	for _, line := range lines {
		list = append(list, command{args: strings.Fields(line)})
	}
	return list
}

// sum leaves out the name, so that an input may move.
func (s scenario) sum() [sha256.Size]byte {
	return sha256.Sum256(fmt.Appendf(nil, "%q %q", s.files, s.commands))
}

// play returns what each command printed and its exit status, then every file that was written or removed.
func (s scenario) play(binary, scratch string) ([]byte, error) {
	dir, err := os.MkdirTemp(scratch, "")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	for name, content := range s.files {
		if err := writeFile(filepath.Join(dir, name), []byte(content)); err != nil {
			return nil, err
		}
	}
	var transcript bytes.Buffer
	for _, c := range s.commands {
		if err := c.run(binary, dir, &transcript); err != nil {
			return nil, fmt.Errorf("%s %q: %w", binary, c.args, err)
		}
	}
	err = s.recordFiles(os.DirFS(dir), &transcript)
	return bytes.ReplaceAll(transcript.Bytes(), []byte(dir), []byte("$WORK")), err
}

func writeFile(path string, content []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}

func (c command) run(binary, dir string, transcript io.Writer) error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, binary, c.args...)
	cmd.Dir, cmd.Stdout, cmd.Stderr = dir, &stdout, &stderr
	// The runs are many and short, so the runtime's own threads would take much of the time.
	cmd.Env = []string{"HOME=" + filepath.Join(dir, ".home"), "TERM=dumb", "GOMAXPROCS=1", "GOGC=800", "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	var err error
	if c.typed == nil {
		err = cmd.Run()
	} else {
		err = runInTerminal(cmd, c.typed, &stdout)
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited || ctx.Err() != nil {
		return errors.Join(err, ctx.Err())
	}
	fmt.Fprintf(transcript, "$ kubewiz %s\n%s-- standard error --\n%s-- %s --\n", strings.Join(c.args, " "), &stdout, &stderr, cmd.ProcessState)
	return nil
}

// runInTerminal uses raw mode, since an echo would fall at a different place in each run.
func runInTerminal(cmd *exec.Cmd, typed []string, screen io.Writer) error {
	keyboard, terminal, err := pty.Open()
	if err != nil {
		return err
	}
	defer keyboard.Close()
	cmd.Stdin, cmd.Stdout = terminal, terminal
	if _, err = term.MakeRaw(terminal.Fd()); err == nil {
		err = cmd.Start()
	}
	terminal.Close()
	if err != nil {
		return err
	}
	go fmt.Fprint(keyboard, strings.Join(typed, "\n")+"\nquit\nquit\n")
	_, _ = io.Copy(screen, keyboard) // The end of the program shows as an error.
	return cmd.Wait()
}

func (s scenario) recordFiles(dir fs.FS, transcript io.Writer) error {
	return fs.WalkDir(dir, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(dir, name)
		if err != nil {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		if given, ok := s.files[name]; ok && given == string(content) {
			content = []byte("unchanged\n")
		}
		fmt.Fprintf(transcript, "-- %s %s --\n%s", name, info.Mode(), content)
		return nil
	})
}
