package cli

import (
	"bytes"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// TestReadmeCommands runs each kubewiz command of the README in order, in a copy of the examples.
func TestReadmeCommands(t *testing.T) {
	readme := testkit.Read(t, "../../README.md")
	dir := t.TempDir()
	testkit.Must(t, os.CopyFS(filepath.Join(dir, "examples"), os.DirFS("../../examples")))
	t.Chdir(dir)
	commands := regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllSubmatch(readme, -1)
	ran := 0
	for _, block := range commands {
		for line := range strings.Lines(string(block[1])) {
			line, _, _ = strings.Cut(line, "#")
			if args := strings.Fields(line); args[0] == "kubewiz" {
				var out bytes.Buffer
				if status := run(args[1:], streams{in: &bytes.Buffer{}, out: &out, err: &out}); status != 0 {
					t.Errorf("%s: exit status %d\n%s", line, status, &out)
				}
				ran++
			}
		}
	}
	if ran == 0 {
		t.Error("the README has no command")
	}
}
