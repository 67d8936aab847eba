package programs

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// Etcd is the store. It is not part of a Kubernetes release, so each release borrows the one that its kubeadm brings.
const Etcd = "etcd"

// etcdReleases has one release for each minor of etcd, by the first Kubernetes minor whose kubeadm brings that minor.
var etcdReleases = []struct {
	from    int
	version string
}{{17, packagedEtcd}, {22, "3.5.21"}, {34, "3.6.5"}, {37, "3.7.0"}}

// packagedEtcd is the newest that conda-forge has. Every API server can use it. Later ones are built from source.
const packagedEtcd = "3.4.16"

// EtcdVersion is the release of etcd that stands for the one that kubeadm brings, as in 3.6.5.
func (r Release) EtcdVersion() string {
	version := packagedEtcd
	for _, etcd := range etcdReleases {
		if etcd.from <= r.Minor {
			version = etcd.version
		}
	}
	return version
}

func etcdFolder(version string) string {
	if version == packagedEtcd {
		return Etcd
	}
	return Etcd + "-" + version
}

func etcdPath(version string) string { return filepath.Join(Root(), etcdFolder(version), "bin", Etcd) }

// InstallEtcd gets the release's own etcd, unless the cache has it.
func (r Release) InstallEtcd(ctx context.Context) error { return installEtcd(ctx, r.EtcdVersion()) }

func installEtcd(ctx context.Context, version string) error {
	switch {
	case exists(etcdPath(version)):
		return nil
	case version == packagedEtcd:
		return fromConda(ctx, etcdFolder(version), "etcd="+version)
	}
	const server = "go.etcd.io/etcd/server/v3"
	dir := filepath.Join(Root(), etcdFolder(version), "src")
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	module := fmt.Appendf(nil, "module programs\n\ngo 1.26.0\n\nrequire %s v%s\n", server, version)
	if err := os.WriteFile(filepath.Join(dir, "go.mod"), module, 0o644); err != nil {
		return err
	}
	return goBuild(ctx, dir, etcdPath(version), "", server)
}

// goBuild compiles packages of the module in dir.
func goBuild(ctx context.Context, dir, target, linkFlags string, packages ...string) error {
	cmd := exec.CommandContext(ctx, "go", append([]string{
		"build", "-mod=mod", "-o", target,
		"-gcflags=all=-l -dwarf=false", // without inlining or debug data the build is much shorter
		strings.TrimSpace("-ldflags=-s -w " + linkFlags),
	}, packages...)...)
	cmd.Dir = dir
	cmd.Env = append(os.Environ(), "CGO_ENABLED=0")
	_, err := output(cmd)
	return err
}
