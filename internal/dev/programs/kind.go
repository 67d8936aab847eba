package programs

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
)

// KindVersion is the release of kind that the preview follows.
const KindVersion = "v0.33.0"

// InstallKind builds kind if the cache lacks it, and returns its path.
func InstallKind(ctx context.Context) (string, error) {
	path := filepath.Join(Root(), "kind-"+KindVersion, "bin", "kind")
	if exists(path) {
		return path, nil
	}
	install := exec.CommandContext(ctx, "go", "install", "sigs.k8s.io/kind@"+KindVersion)
	install.Env = append(os.Environ(), "GOBIN="+filepath.Dir(path), "CGO_ENABLED=0")
	_, err := output(install)
	return path, err
}
