// Kubewiz is a terminal wizard that writes Kubernetes configuration for kubeadm, kOps or a plain install.
package main

import (
	"os"

	"github.com/kubewiz/kubewiz/internal/cli"
)

func main() {
	os.Exit(cli.Main())
}
