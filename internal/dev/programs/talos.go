package programs

import (
	"context"
	"path/filepath"
)

// TalosVersion is that of the talosctl that the tests run.
const TalosVersion = "1.12.6"

// InstallTalosctl gets talosctl, unless the cache has it, and returns its path.
func InstallTalosctl(ctx context.Context) (string, error) {
	const folder = "talos-" + TalosVersion
	path := filepath.Join(Root(), folder, "bin", "talosctl")
	if exists(path) {
		return path, nil
	}
	return path, fromConda(ctx, folder, "talosctl="+TalosVersion)
}
