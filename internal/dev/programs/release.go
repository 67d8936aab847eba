// Package programs gets the real Kubernetes programs and runs them where they can reach nothing.
// It serves the catalog's generator and the conformance tests, and is not linked into kubewiz.
package programs

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/catalog"
)

// The programs of a release.
const (
	APIServer         = "kube-apiserver"
	ControllerManager = "kube-controller-manager"
	Scheduler         = "kube-scheduler"
	Kubelet           = "kubelet"
	Proxy             = "kube-proxy"
	Kubeadm           = "kubeadm"
)

// Components lists the programs that run in a cluster.
func Components() []string {
	return []string{APIServer, ControllerManager, Scheduler, Kubelet, Proxy}
}

// Release is one version of the Kubernetes programs.
type Release struct{ Minor, Patch int }

// Releases lists the release that stands for each minor that has programs, oldest first.
func Releases() []Release {
	var releases []Release
	for minor := catalog.Oldest; minor <= catalog.Newest(); minor++ {
		if patch, ran := catalog.Basis(minor); ran {
			releases = append(releases, Release{minor, patch})
		}
	}
	return releases
}

// firstBuilt is the first minor that conda-forge lacks, and that is built from source.
const firstBuilt = 35

// Chosen returns the releases that K8S_MINORS names, as in "1.34,1.37", or all if it is empty.
func Chosen() ([]Release, error) {
	names := strings.Fields(strings.ReplaceAll(os.Getenv("K8S_MINORS"), ",", " "))
	all := Releases()
	if len(names) == 0 {
		return all, nil
	}
	var chosen []Release
	for _, name := range names {
		i := slices.IndexFunc(all, func(r Release) bool { return r.Name() == name })
		if i < 0 {
			return nil, fmt.Errorf("K8S_MINORS: there are no programs for %q", name)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}

// Name gives the minor, as in 1.34.
func (r Release) Name() string { return "1." + strconv.Itoa(r.Minor) }

// String gives the whole version, as in 1.34.3.
func (r Release) String() string { return r.Name() + "." + strconv.Itoa(r.Patch) }

// Path is where a program of the release lies after Install, or for etcd after InstallEtcd.
func (r Release) Path(program string) string {
	if program == Etcd {
		return etcdPath(r.EtcdVersion())
	}
	return filepath.Join(Root(), r.Name(), "bin", program)
}

// Install gets whatever the cache lacks of the release's programs, and of the etcd that StartEtcd runs.
func (r Release) Install(ctx context.Context) error {
	if err := installEtcd(ctx, packagedEtcd); err != nil {
		return err
	}
	names := append(Components(), Kubeadm)
	switch {
	case !slices.ContainsFunc(names, func(name string) bool { return !exists(r.Path(name)) }):
		return nil
	case r.Minor < firstBuilt:
		return fromConda(ctx, r.Name(), "kubernetes-server="+r.String())
	}
	return r.build(ctx, names)
}

// Root is the cache, which the unprivileged user must be able to read.
func Root() string { return cmp.Or(os.Getenv("K8S_ROOT"), "/var/tmp/kubewiz-programs") }

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func fromConda(ctx context.Context, folder, spec string) error {
	_, err := output(exec.CommandContext(ctx, "micromamba", "create", "--yes", "--quiet",
		"--prefix", filepath.Join(Root(), folder), "--channel", "conda-forge", spec))
	return err
}

// output runs a tool of the host. An error carries what the tool complained of.
func output(cmd *exec.Cmd) ([]byte, error) {
	var complaints strings.Builder
	cmd.Stderr = &complaints
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w\n%s%s", cmd, err, out, &complaints)
	}
	return out, nil
}
