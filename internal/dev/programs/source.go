package programs

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
)

// mainModule holds the programs. Its staging modules, such as k8s.io/kubelet, are versioned v0.MINOR.PATCH.
const mainModule = "k8s.io/kubernetes"

// Source downloads one of the release's Go modules and returns its folder.
func (r Release) Source(ctx context.Context, module string) (string, error) {
	version := r.stagingVersion()
	if module == mainModule {
		version = "v" + r.String()
	}
	return Download(ctx, module+"@"+version)
}

// Download gets a Go module, given as PATH@VERSION, and returns its folder.
func Download(ctx context.Context, module string) (string, error) {
	cmd := exec.CommandContext(ctx, "go", "mod", "download", "-json", module)
	cmd.Dir = os.TempDir() // away from our own go.sum
	out, err := output(cmd)
	if err != nil {
		return "", err
	}
	var found struct{ Dir string }
	err = json.Unmarshal(out, &found)
	return found.Dir, err
}

func (r Release) stagingVersion() string { return fmt.Sprintf("v0.%d.%d", r.Minor, r.Patch) }

var stagingReplacement = regexp.MustCompile(`(\S+) => \./staging`)

// build compiles each program on its own, since linked together they would share global flags.
func (r Release) build(ctx context.Context, names []string) error {
	dir := filepath.Join(Root(), r.Name(), "src")
	if err := r.writeModule(ctx, dir); err != nil {
		return err
	}
	const stamp = "-X k8s.io/component-base/version."
	var packages []string
	for _, name := range names {
		packages = append(packages, mainModule+"/cmd/"+name)
	}
	return goBuild(ctx, dir, r.Path("")+"/", fmt.Sprintf("%[1]sgitVersion=v%[2]s %[1]sgitMajor=1 %[1]sgitMinor=%[3]d", stamp, r, r.Minor), packages...)
}

// writeModule makes a module that requires Kubernetes, with each staging folder replaced by its release.
func (r Release) writeModule(ctx context.Context, dir string) error {
	source, err := r.Source(ctx, mainModule)
	if err != nil {
		return err
	}
	upstream, err := os.ReadFile(filepath.Join(source, "go.mod"))
	if err != nil {
		return err
	}
	module := fmt.Appendf(nil, "module programs\n\ngo 1.26.0\n\nrequire %s v%s\n", mainModule, r)
	for _, match := range stagingReplacement.FindAllSubmatch(upstream, -1) {
		module = fmt.Appendf(module, "replace %[1]s => %[1]s %[2]s\n", match[1], r.stagingVersion())
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "go.mod"), module, 0o644)
}
