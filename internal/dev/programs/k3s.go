package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
)

const (
	k3sModule = "github.com/k3s-io/k3s"
	// k3sCommit is the one version of k3s that the Go module proxy serves.
	k3sCommit = "v1.35.1-0.20260211145931-c5b158798933"
	// K3sVersion is the Kubernetes version of that commit.
	K3sVersion = "1.35.1"
)

// K3sPath is where k3s lies after InstallK3s. It is the whole program: server, agent, containerd and kubectl.
func K3sPath() string { return filepath.Join(Root(), "k3s", "bin", "k3s") }

// InstallK3s builds k3s from its Go module, unless the cache has it. That needs a C compiler, and 13 CPU-minutes.
func InstallK3s(ctx context.Context) error {
	if exists(K3sPath()) {
		return nil
	}
	dir := filepath.Join(Root(), "k3s", "src")
	if err := writeK3sModule(ctx, dir); err != nil {
		return err
	}
	goVersion, err := output(exec.CommandContext(ctx, "go", "-C", dir, "env", "GOVERSION"))
	if err != nil {
		return err
	}
	const own, kubernetes = " -X " + k3sModule + "/pkg/version.", " -X k8s.io/component-base/version."
	version := "v" + K3sVersion + "+k3s1"
	cmd := exec.CommandContext(ctx, "go", "build", "-mod=mod", "-o", K3sPath(),
		"-gcflags=all=-N -l -dwarf=false", // without optimisation the build is much shorter
		"-tags=ctrd netcgo osusergo providerless urfave_cli_no_docs sqlite_omit_load_extension",
		"-ldflags=-s -w"+own+"UpstreamGolang="+strings.TrimSpace(string(goVersion))+own+"Version="+version+
			kubernetes+"gitVersion="+version+kubernetes+"gitMajor=1"+kubernetes+"gitMinor="+strings.Split(K3sVersion, ".")[1],
		k3sModule+"/cmd/server")
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=1", "CGO_CFLAGS=-O0") // SQLite is in C.
	_, err = output(cmd)
	return err
}

// writeK3sModule makes a module that requires k3s, and replaces all that k3s replaces.
func writeK3sModule(ctx context.Context, dir string) error {
	source, err := Download(ctx, k3sModule+"@"+k3sCommit)
	if err != nil {
		return err
	}
	upstream, err := os.ReadFile(filepath.Join(source, "go.mod"))
	if err != nil {
		return err
	}
	sums, err := os.ReadFile(filepath.Join(source, "go.sum"))
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, "go.sum"), sums, 0o644); err != nil {
		return err
	}
	module := regexp.MustCompile(`(?m)^module .*`).ReplaceAll(upstream, []byte("module programs"))
	return os.WriteFile(filepath.Join(dir, "go.mod"), fmt.Appendf(module, "require %s %s\n", k3sModule, k3sCommit), 0o644)
}
