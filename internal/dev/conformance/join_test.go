//go:build conformance

package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// bootstrapToken lives only as long as the sandbox.
const bootstrapToken = "abcdef.0123456789abcdef"

// admitJoins does the parts of kubeadm init that a joining node relies on.
func (p *controlPlane) admitJoins(ctx context.Context) error {
	config, err := p.kubeadmFile("kubeadm.yaml")
	if err != nil {
		return err
	}
	config["InitConfiguration"]["bootstrapTokens"] = []defaults.Tree{{"token": bootstrapToken}}
	testkit.Put(config["InitConfiguration"], "nodeRegistration.name", nodeNames[0])
	text, err := config.encode()
	if err != nil {
		return err
	}
	if err := p.box.WriteFile("kubeadm.yaml", text); err != nil {
		return err
	}
	for _, phase := range [][]string{{"upload-config", "all"}, {"bootstrap-token"}} {
		if _, err := p.box.Run(ctx, "unshare", rootedKubeadm(p.release, p.box.Dir, append([]string{"init", "phase"}, phase...)...)...); err != nil {
			return err
		}
	}
	// Other ways to join read this before they have credentials.
	return request{client: p.stranger, method: http.MethodGet, url: apiURL + "/api/v1/namespaces/kube-public/configmaps/cluster-info"}.send(ctx, nil)
}

// routeTable is a plain file in the node's root, by which kubeadm looks for the node's address on the loopback.
const routeTable = "Iface\tDestination\tGateway\nlo\t00000000\t0100007F\n"

var kubeletWritten = regexp.MustCompile(`Starting the kubelet`)

// joins has real kubeadm find the cluster by a pool's join file, download the shared
// kubelet configuration and patch it. What it writes must equal the preview.
func (p *controlPlane) joins(ctx context.Context, kubelet *defaults.Component) error {
	file := p.written["join-"+kubelet.Pool+".yaml"]
	config, err := parseDocuments(file)
	if err != nil {
		return err
	}
	discovery, _ := testkit.Get(config["JoinConfiguration"], "discovery.file.kubeConfigPath").(string)
	secrets, err := credentials(ctx, p.release)
	if err != nil {
		return err
	}
	node := files{"/kubeadm.yaml": file, "/ca.crt": secrets[pkiFolder+"/ca.crt"], discovery: fmt.Appendf(nil, `{
		"apiVersion": "v1", "kind": "Config", "current-context": "join",
		"clusters": [{"name": "join", "cluster": {"server": %q, "certificate-authority": "/ca.crt"}}],
		"users": [{"name": "join", "user": {"token": %q}}],
		"contexts": [{"name": "join", "context": {"cluster": "join", "user": "join"}}]}`, apiURL, bootstrapToken)}
	node["/proc/net/route"] = []byte(routeTable)
	maps.Copy(node, p.onNode(kubelet.Pool))
	root := "nodes/" + kubelet.Pool
	for name, content := range node {
		if err := p.box.WriteFile(root+name, content); err != nil {
			return err
		}
	}
	if err := untilKubeletStarts(ctx, p.box, rootedKubeadm(p.release, p.box.Path(root), "join", "phase", "kubelet-start")); err != nil {
		return fmt.Errorf("pool %s cannot join: %w", kubelet.Pool, err)
	}
	joined, err := readAll(p.box.Path(root))
	return errors.Join(err, installedKubelet(kubelet, joined).equalsPreview())
}

// untilKubeletStarts stops kubeadm there, as it would go on to wait for a kubelet that no one starts.
func untilKubeletStarts(ctx context.Context, box *programs.Sandbox, args []string) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	process, err := box.Start("unshare", args...)
	if err != nil {
		return err
	}
	defer process.Stop()
	reached, err := process.Await(ctx, kubeletWritten)
	if err == nil && !reached {
		return errors.New(process.Log())
	}
	return err
}

// poolsJoin joins a node of each pool.
func (p *controlPlane) poolsJoin(ctx context.Context) error {
	faults := []error{errors.Join(p.box.AddAddress([4]byte{192, 0, 2, 1}), p.admitJoins(ctx))}
	for i := range p.plan.Components {
		if c := &p.plan.Components[i]; faults[0] == nil && c.Pool != "" && c.Pool != defaults.ControlPlanePool {
			faults = append(faults, p.joins(ctx, c))
		}
	}
	return errors.Join(faults...)
}
