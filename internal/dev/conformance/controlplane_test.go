//go:build conformance

package conformance

import (
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
	"github.com/kubewiz/kubewiz/internal/format"
)

const (
	apiURL = "https://127.0.0.1:6443"
	// rawEtcdURL is a second door to etcd, for looking at what is stored.
	rawEtcdURL = "http://127.0.0.1:2381"
	pkiFolder  = "/etc/kubernetes/pki"
	// patience is for a machine that is busy with much else.
	patience = 5 * time.Minute
)

// controlPlane is a cluster's etcd, API server, controller manager and scheduler, running in a sandbox.
type controlPlane struct {
	*cluster
	box      *programs.Sandbox
	launches map[defaults.ComponentName]launch
	running  map[defaults.ComponentName]*programs.Process
	// admin has the administrator's certificate, and stranger none.
	admin, stranger *http.Client
	patience        time.Duration
}

// credentials has kubeadm make a node's certificates and kubeconfigs, for an API server on loopback.
func credentials(ctx context.Context, release programs.Release) (files, error) {
	version := "v1beta4"
	if release.Minor < 31 {
		version = "v1beta3"
	}
	config := fmt.Appendf(nil, `apiVersion: kubeadm.k8s.io/%[1]s
kind: InitConfiguration
localAPIEndpoint: {advertiseAddress: 192.0.2.1}
---
apiVersion: kubeadm.k8s.io/%[1]s
kind: ClusterConfiguration
kubernetesVersion: v%[2]s
controlPlaneEndpoint: 127.0.0.1:6443
`, version, release)
	certified, err := runKubeadm(ctx, release, config, nil, "init", "phase", "certs", "all")
	if err != nil {
		return nil, err
	}
	made, err := runKubeadm(ctx, release, config, certified.node, "init", "phase", "kubeconfig", "all")
	if err != nil {
		return nil, err
	}
	node := files{}
	for name, content := range made.node {
		node[name] = bytes.ReplaceAll(content, []byte("192.0.2.1:6443"), []byte("127.0.0.1:6443"))
	}
	return node, nil
}

// asPlain lays kubeadm's credentials out where the plain target's steps say to put them.
func asPlain(node files) files {
	plain := files{
		"/var/lib/kube-controller-manager/kubeconfig": node["/etc/kubernetes/controller-manager.conf"],
		"/var/lib/kube-scheduler/kubeconfig":          node["/etc/kubernetes/scheduler.conf"],
	}
	for name, content := range node {
		if rest, found := strings.CutPrefix(name, pkiFolder); found {
			plain["/etc/kubernetes/certs"+rest] = content
		}
	}
	return plain
}

// newControlPlane furnishes a sandbox as the steps have the user furnish a node, and starts etcd.
func newControlPlane(t *testing.T, c *cluster) *controlPlane {
	t.Helper()
	box := testkit.Sandbox(t)
	p := &controlPlane{
		cluster: c, box: box, patience: patience,
		launches: map[defaults.ComponentName]launch{}, running: map[defaults.ComponentName]*programs.Process{},
	}
	for _, name := range controlPlaneComponents {
		l, err := c.launch(t.Context(), c.plan.Component(name, ""))
		c.check(t, err)
		p.launches[name] = l
	}
	secrets, err := credentials(t.Context(), c.release)
	testkit.Must(t, err)
	node := maps.Clone(secrets)
	if place := c.harness().placeSecrets; place != nil {
		node = place(secrets)
	}
	for name, content := range c.onNode(defaults.ControlPlanePool) {
		node[name] = []byte(p.move(string(content)))
	}
	testkit.Must(t, writeAll(box, node))
	c.check(t, p.makeEncryptionKey(t.Context()))
	testkit.Must(t, p.startEtcd(t.Context(), secrets))
	testkit.Must(t, p.connect(secrets))
	return p
}

var controlPlaneComponents = []defaults.ComponentName{defaults.APIServer, defaults.ControllerManager, defaults.Scheduler}

var nodePath = regexp.MustCompile(`/(etc/kubernetes|var/lib|var/log)/`)

// move puts the node's paths under the sandbox's folder.
func (p *controlPlane) move(text string) string {
	return nodePath.ReplaceAllString(text, p.box.Dir+"$0")
}

// makeEncryptionKey runs the very command that the user is shown, if there is one.
func (p *controlPlane) makeEncryptionKey(ctx context.Context) error {
	for line := range strings.Lines(strings.Join(format.Steps(p.plan, ""), "\n")) {
		if command, found := strings.CutPrefix(strings.TrimSpace(line), "sudo "); found && strings.Contains(command, "@KEY@") {
			_, err := p.box.Run(ctx, "sh", "-c", p.move(command))
			return err
		}
	}
	return nil
}

func (p *controlPlane) startEtcd(ctx context.Context, secrets files) error {
	own := files{}
	for _, name := range []string{"ca.crt", "server.crt", "server.key"} {
		own["etcd/"+name] = secrets[pkiFolder+"/etcd/"+name]
	}
	if err := writeAll(p.box, own); err != nil {
		return err
	}
	_, err := p.box.StartEtcd(ctx, "--listen-client-urls=https://127.0.0.1:2379,https://[::1]:2379,"+rawEtcdURL,
		"--cert-file=etcd/server.crt", "--key-file=etcd/server.key", "--trusted-ca-file=etcd/ca.crt")
	return err
}

func (p *controlPlane) connect(secrets files) error {
	config, err := parseDocuments(secrets["/etc/kubernetes/super-admin.conf"])
	if err != nil {
		return err
	}
	var kubeconfig struct {
		Users []struct {
			User struct {
				Certificate []byte `json:"client-certificate-data"`
				Key         []byte `json:"client-key-data"`
			}
		}
	}
	if err := convert(config["Config"], &kubeconfig); err != nil {
		return err
	}
	identity, err := tls.X509KeyPair(kubeconfig.Users[0].User.Certificate, kubeconfig.Users[0].User.Key)
	if err != nil {
		return err
	}
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(secrets[pkiFolder+"/ca.crt"])
	client := func(config *tls.Config) *http.Client {
		return &http.Client{Timeout: time.Minute, Transport: &http.Transport{DialContext: p.box.Dial, TLSClientConfig: config}}
	}
	p.admin = client(&tls.Config{RootCAs: roots, Certificates: []tls.Certificate{identity}})
	// Like the kubelet's probes, it does not check the certificates that programs sign for themselves.
	p.stranger = client(&tls.Config{InsecureSkipVerify: true})
	return nil
}

// start runs a component as its pod would, with nothing changed but paths and addresses.
func (p *controlPlane) start(name defaults.ComponentName) (err error) {
	l := p.launches[name]
	line := []string{"SSL_CERT_FILE=" + p.box.Path(issuerCAFile), p.release.Path(string(name))}
	for _, arg := range l.args {
		if strings.HasPrefix(arg, "--etcd-servers=") && len(p.profile.Etcd.Servers) > 0 {
			arg = "--etcd-servers=https://127.0.0.1:2379"
		}
		line = append(line, p.move(arg))
	}
	if name == defaults.APIServer && l.flag("advertise-address") == "" {
		line = append(line, "--advertise-address="+p.nodeAddress())
	}
	if name == defaults.ControllerManager {
		line = append(line, "--flex-volume-plugin-dir="+p.box.Path("flex")) // it makes this folder, by default under /usr
	}
	p.running[name], err = p.box.Start("env", line...)
	return err
}

// boot starts all three, and waits until the API server has made its own Service.
func (p *controlPlane) boot(ctx context.Context) error {
	if err := p.start(defaults.APIServer); err != nil {
		return err
	}
	for _, path := range []string{"/readyz", "/api/v1/namespaces/default/services/kubernetes"} {
		if err := p.await(ctx, func() error { return p.call(ctx, http.MethodGet, path, "", nil) }); err != nil {
			return err
		}
	}
	return errors.Join(p.start(defaults.ControllerManager), p.start(defaults.Scheduler))
}

// await tries until it works, a component ends, or patience runs out.
func (p *controlPlane) await(ctx context.Context, try func() error) error {
	deadline := time.After(p.patience)
	for {
		for name, process := range p.running {
			select {
			case <-process.Done():
				return fmt.Errorf("%s ended:\n%s", name, tail(process.Log()))
			default:
			}
		}
		err := try()
		if err == nil {
			return nil
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-deadline:
			return fmt.Errorf("after %s: %w", p.patience, err)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func tail(log string) string { return log[max(0, len(log)-3000):] }

// call makes a request of the API server as its administrator, and reads the answer into result.
func (p *controlPlane) call(ctx context.Context, method, path, body string, result any) error {
	return request{client: p.admin, method: method, url: apiURL + path, body: body}.send(ctx, result)
}

type request struct {
	client                   *http.Client
	method, url, body, token string
}

// refusal is an answer that is no success.
type refusal struct {
	status int
	text   string
}

func (r *refusal) Error() string { return fmt.Sprintf("status %d: %s", r.status, r.text) }

func (r request) send(ctx context.Context, result any) error {
	outgoing, err := http.NewRequestWithContext(ctx, r.method, r.url, strings.NewReader(r.body))
	if err != nil {
		return err
	}
	outgoing.Header.Set("Content-Type", "application/json")
	if r.token != "" {
		outgoing.Header.Set("Authorization", "Bearer "+r.token)
	}
	response, err := r.client.Do(outgoing)
	if err != nil {
		return err
	}
	answer, err := io.ReadAll(response.Body)
	switch err = errors.Join(err, response.Body.Close()); {
	case err != nil:
		return err
	case response.StatusCode >= http.StatusMultipleChoices:
		return fmt.Errorf("%s: %w", r.url, &refusal{response.StatusCode, string(answer)})
	case result == nil:
		return nil
	}
	return json.Unmarshal(answer, result)
}

func convert(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, to)
}
