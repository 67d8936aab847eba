// Package realkops builds kOps from its Go module and runs it without a cloud. Its tests, under
// the build tag realkops, compare what kOps makes of a written manifest with the preview.
package realkops

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

// Version is the kOps release that the field table and the check are made from.
const Version = "v1.37.0"

const toolchain = "go1.27.3"

// goMod repeats kOps's own replace line, because of which go install refuses it. It asks for a
// later Linode client than kOps does, as not every module proxy serves that one; no check uses Linode.
const goMod = `module realkops

go 1.27.3

require (
	github.com/linode/linodego/v2 v2.11.0
	k8s.io/kops ` + Version + `
)

replace github.com/scaleway/scaleway-sdk-go => github.com/scaleway/scaleway-sdk-go v1.0.0-beta.36
`

// goCommand runs the go release that kOps needs, in a small module that requires kOps.
func goCommand(args ...string) ([]byte, error) {
	dir, err := os.MkdirTemp("", "realkops")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), []byte(goMod), 0o644); err != nil {
		return nil, err
	}
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	cmd.Env = append(os.Environ(), "GOTOOLCHAIN="+toolchain, "CGO_ENABLED=0", "GOWORK=off")
	output, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("go %s of kOps %s: %w\n%s", args[0], Version, err, &stderr)
	}
	return output, nil
}

// Source returns the folder that holds kOps's source, downloading it first if need be.
func Source() (string, error) {
	output, err := goCommand("mod", "download", "-json", "k8s.io/kops@"+Version)
	if err != nil {
		return "", err
	}
	var module struct{ Dir string }
	err = json.Unmarshal(output, &module)
	return module.Dir, err
}

// Program returns the path of kops, building it first if the cache under K8S_ROOT lacks it.
func Program() (string, error) {
	program, err := filepath.Abs(filepath.Join(programs.Root(), "kops", "bin", "kops"))
	if err != nil {
		return "", err
	}
	if _, err := os.Stat(program); err == nil {
		return program, nil
	}
	// Inlining and debug data cost build time and change nothing that is checked.
	_, err = goCommand("build", "-mod=mod", "-gcflags=all=-l -dwarf=false", "-ldflags=-s -w", "-o", program, "k8s.io/kops/cmd/kops")
	return program, err
}
