package export

import (
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults"
)

// Steps gathers what takes the written files to a running cluster.
type Steps struct {
	Plan *defaults.Plan
	// Profile is the plan's effective one.
	Profile *defaults.Profile

	dir  string
	list []string
}

// Add appends a step: a sentence, and the commands that carry it out.
func (s *Steps) Add(sentence string, commands ...string) {
	s.list = append(s.list, strings.Join(append([]string{sentence}, commands...), "\n  "))
}

// Path names a written file for a sentence.
func (s *Steps) Path(name string) string {
	if s.dir == "" || s.dir == "." {
		return name
	}
	return strings.TrimSuffix(s.dir, "/") + "/" + name
}

// AddNodeIP has a dual-stack node told its two addresses, in the place that is named.
func (s *Steps) AddNodeIP(where string) {
	if s.Profile.Networking.IPFamily == defaults.DualStack {
		s.Add("Give each node's kubelet --node-ip=FIRST,SECOND in " + where + ": its two addresses, in the order of the Service ranges.")
	}
}

// AddEndpoint has the API's endpoint, if there is one, lead to the control plane.
func (s *Steps) AddEndpoint() {
	if endpoint := s.Profile.ControlPlane.Endpoint; endpoint != "" {
		s.Add("Point " + endpoint + " at the control-plane nodes.")
	}
}

// AddEncryptionKey has the key for Secrets made on a node, if the plan needs one.
func (s *Steps) AddEncryptionKey() {
	for _, file := range s.Plan.Files {
		if file.Makes != "" {
			s.Add("On the first control-plane node, make the key that encrypts Secrets. Back that file up, and copy it to any other:",
				`sudo sh -c 'umask 077; set -C; sed "s|@KEY@|$(head -c 32 /dev/urandom | base64)|" `+file.Path+" > "+file.Makes+"'")
		}
	}
}

// AddAddOns has the network plugin and the cloud controller installed.
func (s *Steps) AddAddOns() {
	network := "Install the network plugin, " + string(s.Profile.Networking.Plugin)
	if s.Profile.Networking.Plugin == defaults.OwnCNI {
		network = "Install your network plugin"
	}
	if pods := s.Profile.CIDRs.Pods; len(pods) > 0 {
		network += ", with the pod range " + strings.Join(pods, ",")
	}
	if !*s.Profile.Networking.KubeProxy {
		network += ", in place of kube-proxy"
	}
	s.Add(network + ".")
	s.AddCloudController()
}

// AddCloudController is AddAddOns for an installer that brings the network plugin.
func (s *Steps) AddCloudController() {
	if controller := s.Plan.Component(defaults.CloudControllerManager, ""); controller != nil {
		s.Add("Install the "+string(s.Profile.Cloud.Provider)+" cloud controller, without which nodes stay tainted, with these flags:", CommandLine(controller)...)
	}
}

// AddApproval has the kubelets' serving certificates approved, if they ask for any.
func (s *Steps) AddApproval() {
	if slices.ContainsFunc(Kubelets(s.Plan), func(c *defaults.Component) bool { return c.Effective("rotate-server-certificates") == "true" }) {
		s.Add("Approve each node's serving certificate, once you have checked that the request is that node's:",
			"kubectl get csr --field-selector spec.signerName=kubernetes.io/kubelet-serving", "kubectl certificate approve NAME")
	}
}
