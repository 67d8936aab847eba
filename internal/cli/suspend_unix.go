//go:build unix

package cli

import (
	"io"
	"os"
	"os/signal"
	"syscall"

	tea "github.com/charmbracelet/bubbletea"
)

// handleSuspend gives the terminal back to the shell on SIGTSTP, and takes it again after fg. Call stop when the program has ended.
func handleSuspend(program *tea.Program) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTSTP)
	go func() {
		for range signals {
			program.Send(tea.Exec(suspension{}, nil)())
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}

// suspension is run by bubbletea as a command, with the terminal released.
type suspension struct{}

func (suspension) Run() error {
	resumed := make(chan os.Signal, 1)
	signal.Notify(resumed, syscall.SIGCONT)
	defer signal.Stop(resumed)
	if err := syscall.Kill(os.Getpid(), syscall.SIGSTOP); err != nil {
		return err
	}
	<-resumed
	return nil
}

func (suspension) SetStdin(io.Reader)  {}
func (suspension) SetStdout(io.Writer) {}
func (suspension) SetStderr(io.Writer) {}
