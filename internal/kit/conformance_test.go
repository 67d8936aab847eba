//go:build conformance

package kit_test

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
)

// judge skips the test unless the program is installed. Debian's package has the same name.
func judge(t *testing.T, program string) func(t *testing.T, dir string, args ...string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil {
		t.Skipf("skipped: needs %s (apt-get install %[1]s)", program)
	}
	return func(t *testing.T, dir string, args ...string) {
		t.Helper()
		cmd := exec.CommandContext(t.Context(), program, args...)
		cmd.Dir = dir
		if out, err := cmd.CombinedOutput(); err != nil {
			t.Errorf("%s %q: %v\n%s", program, args, err, out)
		}
	}
}

func TestShellcheckAcceptsEveryScript(t *testing.T) {
	shellcheck := judge(t, "shellcheck")
	eachCluster(t, func(t *testing.T, _ *model.Plan, files map[string]string) {
		files["runbook"] = strings.Join(blocks(files["RUNBOOK.md"]), "\n")
		dir := writeAll(t, files)
		// The runbook means to redirect as the user (SC2024), and to name a user's own machines (SC2034).
		shellcheck(t, dir, "--shell=bash", "--severity=warning", "--exclude=SC2024,SC2034", "runbook")
		for name := range files {
			if strings.HasSuffix(name, ".sh") {
				shellcheck(t, dir, name)
			}
		}
	})
}

func TestCloudInitAcceptsTheUserData(t *testing.T) {
	cloudInit := judge(t, "cloud-init")
	eachCluster(t, func(t *testing.T, plan *model.Plan, files map[string]string) {
		dir := writeAll(t, files)
		for _, machines := range plan.Kit.Machines {
			cloudInit(t, dir, "schema", "--config-file", "cloud-init-"+machines.Pool+".yaml")
		}
	})
}
