// Nodes is the part of make nodes that is not shell: docs/nodes.md describes the whole.
//
//	nodes programs VERSION               prints the folder of that version's programs
//	nodes etcd VERSION                   prints the folder of the etcd that it brings
//	nodes k3s                            prints the path of k3s
//	nodes serve FOLDER                   serves images and sites
//	nodes get KUBECONFIG URL             fails unless the kubeconfig's user may read the URL
//	nodes compare PROFILE COMPONENT POOL holds the JSON on standard input against the preview
package main

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
)

func main() {
	var err error
	switch args := os.Args[1:]; {
	case len(args) == 2 && (args[0] == "programs" || args[0] == "etcd"):
		err = printFolder(args[1], args[0] == "etcd")
	case len(args) == 1 && args[0] == "k3s":
		err = programs.InstallK3s(context.Background())
		fmt.Println(programs.K3sPath())
	case len(args) == 2 && args[0] == "serve":
		err = serve(args[1])
	case len(args) == 3 && args[0] == "get":
		err = get(args[1], args[2])
	case len(args) == 4 && args[0] == "compare":
		err = compare(args[1], model.ComponentName(args[2]), args[3])
	default:
		err = fmt.Errorf("no such command: %v", args)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func printFolder(version string, etcd bool) error {
	releases := programs.Releases()
	i := slices.IndexFunc(releases, func(r programs.Release) bool { return r.String() == version })
	if i < 0 {
		return fmt.Errorf("there are no programs of %s", version)
	}
	release, program := releases[i], programs.Kubeadm
	err := release.Install(context.Background())
	if etcd && err == nil {
		program, err = programs.Etcd, release.InstallEtcd(context.Background())
	}
	fmt.Println(filepath.Dir(release.Path(program)))
	return err
}
