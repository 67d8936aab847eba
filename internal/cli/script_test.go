package cli

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/kubewiz/kubewiz/internal/dev/golden"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// TestMain puts this test binary on PATH as kubewiz.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"kubewiz": func() { os.Exit(Main()) }})
}

// TestScripts runs testdata/script. There, $EXAMPLES is the folder of example profiles, and the
// user's config folder lies under $WORK/home.
func TestScripts(t *testing.T) {
	examples, err := filepath.Abs("../../examples")
	testkit.Must(t, err)
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/script",
		UpdateScripts:       *golden.Update,
		RequireExplicitExec: true,
		Cmds:                map[string]func(*testscript.TestScript, bool, []string){"status": expectStatus},
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, "home")
			env.Setenv("HOME", home)
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(home, ".config"))
			env.Setenv("AppData", filepath.Join(home, ".config"))
			env.Setenv("EXAMPLES", examples)
			return nil
		},
	})
}

// expectStatus is the script command "status N PROGRAM ARG...": exec, with the exit status N.
func expectStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N PROGRAM ARG...")
	}
	status := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}
