package talos

import (
	"fmt"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/export"
)

func steps(s *export.Steps) {
	plane, talos := &s.Profile.ControlPlane, s.Profile.Talos
	first := model.FirstNode
	if address := (&model.ControlPlane{AdvertiseAddress: plane.AdvertiseAddress}).Address(); address != "" {
		first = address
	}
	patchOf := func(pool string) string { return export.ShellWord("@" + s.Path(patchFile(pool))) }

	s.Add(fmt.Sprintf("Boot every machine from the image of Talos %s, and install the talosctl of that release.", talos.Version))
	s.Check("talosctl version --client")
	s.AddEndpoint()
	s.Add("Make the cluster's keys, once. Back secrets.yaml up, and keep it and the files that follow out of version control:", "talosctl gen secrets --output-file secrets.yaml")
	s.Check("test -s secrets.yaml")

	// The contract of an older release keeps a newer talosctl to the v1alpha1 layout.
	contract := talos.Minor()
	if talos.Layout == model.TalosV1Alpha1 && talos.HasDocuments() {
		contract = 13
	}
	commands := []string{fmt.Sprintf("talosctl gen config %s %s --with-secrets secrets.yaml --talos-version v1.%d --kubernetes-version %s --install-disk DISK --config-patch %s --config-patch-control-plane %s",
		s.Plan.Name, export.ShellWord(endpointURL(s.Plan)), contract, s.Plan.KubernetesVersion, patchOf(allNodes), patchOf(model.ControlPlanePool))}
	applies := []string{"talosctl apply-config --insecure --nodes NODE --file controlplane.yaml"}
	for _, kubelet := range export.Kubelets(s.Plan)[1:] {
		file := "pool-" + kubelet.Pool + ".yaml"
		commands = append(commands, "talosctl machineconfig patch worker.yaml --patch "+patchOf(kubelet.Pool)+" --output "+file)
		applies = append(applies, "talosctl apply-config --insecure --nodes NODE --file "+file)
	}
	sentence := "Make a machine configuration for each pool. DISK is the one that Talos erases and installs on, such as /dev/sda"
	if plane.Address() == "" {
		sentence += ", and " + model.FirstNode + " is the first control-plane node's address"
	}
	s.Add(sentence+":", commands...)
	s.Check("talosctl validate --config controlplane.yaml --mode metal")
	if *plane.Count > 1 {
		applies[0] += fmt.Sprintf(" # on each of the %d control-plane nodes", *plane.Count)
	}
	s.Add("Give each machine its pool's file:", applies...)

	reach := "talosctl --talosconfig talosconfig --endpoints " + first + " --nodes " + first
	s.Check(reach + " version")
	s.Add("Start etcd on the first control-plane node and on no other, and fetch a kubeconfig:", reach+" bootstrap", reach+" kubeconfig")
	s.Check("kubectl get --raw /readyz")
	if s.Profile.Networking.Plugin == model.Flannel { // Talos installs that itself.
		s.AddCloudController()
		s.AddDevicePlugin()
	} else {
		s.AddAddOns()
	}
	s.AddApproval()
}
