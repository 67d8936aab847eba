package programs

import (
	"context"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Trial is a command line and a config file to put before a component.
// Credentials are replaced by stand-ins, and servers by ports of the sandbox.
type Trial struct {
	Component string
	// Args are written as --name=value.
	Args []string
	// Config is the file for --config, which need not be among Args.
	Config []byte
	// Files are further files by their absolute path on the node. Flags and fields that name one get a copy.
	Files map[string][]byte
	// Complete says that Args hold all that the program requires, so that nothing is supplied.
	Complete bool
}

// Verdict is what a program made of a trial.
type Verdict struct {
	// Accepted means that the program got past its validation, and read its config file strictly.
	Accepted bool
	// Reason is the line in which it refused.
	Reason string
	Log    string
	// Written is the effective configuration of a scheduler or proxy.
	Written []byte
}

const (
	trialTimeout = 3 * time.Minute
	configFile   = "config.yaml"
	writtenFile  = "written.yaml"
)

// Try runs a component as far as it gets without a cluster. An error means that there is no verdict.
func (r Release) Try(ctx context.Context, trial Trial) (Verdict, error) {
	ctx, cancel := context.WithTimeout(ctx, trialTimeout)
	defer cancel()
	box, err := NewSandbox()
	if err != nil {
		return Verdict{}, err
	}
	defer box.Close()
	if err := box.furnish(trial); err != nil {
		return Verdict{}, err
	}
	line, err := r.commandLine(box, trial)
	if err != nil {
		return Verdict{}, err
	}
	if line.needsEtcd {
		if _, err := box.StartEtcd(ctx); err != nil {
			return Verdict{}, err
		}
	}
	p, err := box.Start(r.Path(trial.Component), line.args...)
	if err != nil {
		return Verdict{}, err
	}
	reached, err := p.Await(ctx, regexp.MustCompile(line.goal))
	if err != nil {
		return Verdict{}, err
	}
	if !reached && !p.cmd.ProcessState.Exited() {
		return Verdict{}, fmt.Errorf("%s: %s", trial.Component, p.cmd.ProcessState)
	}
	written, _ := os.ReadFile(box.Path(writtenFile)) // absent unless a scheduler or proxy accepted
	verdict := Verdict{Log: p.Log(), Written: written}
	if !reached && (len(written) == 0 || !p.cmd.ProcessState.Success()) {
		verdict.Reason = complaint(verdict.Log)
		return verdict, nil
	}
	verdict.Reason = leniency.FindString(verdict.Log)
	verdict.Accepted = verdict.Reason == ""
	return verdict, nil
}

func (s *Sandbox) furnish(trial Trial) error {
	stubs, err := stubFiles()
	if err != nil {
		return err
	}
	files := maps.Clone(stubs)
	maps.Copy(files, trial.Files)
	files[configFile] = s.redirectFields(trial.Config, trial.Files)
	for name, content := range files {
		if err := s.WriteFile(name, content); err != nil {
			return err
		}
	}
	return nil
}

var (
	// leniency is how a program says that it skipped part of its config file.
	leniency = regexp.MustCompile(`(?m)^.*(lenient decoding|strict decoding error).*$`)
	trouble  = regexp.MustCompile(`^(F\d{4} |panic|[Ee]rror)|"level":"(fatal|panic)"|failed to verify flags|^invalid |^flag provided|command failed|invalid argument|unknown flag`)
	chatter  = regexp.MustCompile(`^([IW]\d{4} |Flag --|\s|$)`)
)

// complaint picks the line of a log that best says why the program ended.
func complaint(log string) string {
	lines := slices.DeleteFunc(strings.Split(log, "\n"), chatter.MatchString)
	if i := slices.IndexFunc(lines, trouble.MatchString); i >= 0 {
		return lines[i]
	}
	if len(lines) == 0 {
		return "ended without a message"
	}
	return lines[len(lines)-1]
}
