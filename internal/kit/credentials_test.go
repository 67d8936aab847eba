package kit_test

import (
	"crypto/tls"
	"crypto/x509"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults/model"
	"github.com/kubewiz/kubewiz/internal/dev/scenario"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// The script works below ROOT, so it changes nothing but a temporary folder.
func TestPlainsCredentialsAreThoseThatTheFlagsName(t *testing.T) {
	if _, err := exec.LookPath("openssl"); err != nil || runtime.GOOS != "linux" {
		t.Skip("skipped: needs Linux and openssl")
	}
	plan := scenario.Plan(t, clusters["plain"])
	files := render(t, plan)
	files["control-plane/etc/kubernetes/kubewiz/address"], files["control-plane/members"] = "fd00::11\n", "one fd00::11\ntwo fd00::12\n"
	root := filepath.Join(writeAll(t, files), "control-plane")
	listed := bash(t, "set -e; export ROOT='"+root+`'; run() { bash "$ROOT/etc/kubernetes/kubewiz/credentials.sh" "$@"; }
		run authorities; run control-plane "$ROOT/members"; run authorities; run worker w | tar -tf -`)
	if !strings.Contains(listed, "var/lib/kubelet/kubeconfig") || strings.Contains(listed, ".key") {
		t.Errorf("a worker gets:\n%s", listed)
	}
	for _, c := range plan.Components {
		for _, s := range c.Settings {
			if s.Plumbing && c.Name != model.Kubelet {
				testkit.Read(t, root+s.Value)
			}
		}
	}

	certs := root + "/etc/kubernetes/certs/"
	for _, c := range []struct {
		file, authority, name string
		use                   x509.ExtKeyUsage
	}{
		{"apiserver", "ca", "k8s.example.com", x509.ExtKeyUsageServerAuth},
		{"apiserver", "ca", "fd00::9", x509.ExtKeyUsageServerAuth},
		{"apiserver", "ca", plan.Addresses.Services[0].Addr().Next().String(), x509.ExtKeyUsageServerAuth},
		{"etcd/member", "etcd/ca", "::1", x509.ExtKeyUsageServerAuth},
		{"etcd/member", "etcd/ca", "fd00::11", x509.ExtKeyUsageClientAuth},
		{"front-proxy-client", "front-proxy-ca", "", x509.ExtKeyUsageClientAuth},
	} {
		pair, err := tls.LoadX509KeyPair(certs+c.file+".crt", certs+c.file+".key")
		testkit.Must(t, err)
		roots := x509.NewCertPool()
		roots.AppendCertsFromPEM(testkit.Read(t, certs+c.authority+".crt"))
		if _, err := pair.Leaf.Verify(x509.VerifyOptions{Roots: roots, DNSName: c.name, KeyUsages: []x509.ExtKeyUsage{c.use}}); err != nil {
			t.Errorf("%s: %v", c.file, err)
		}
	}
	if pod := string(testkit.Read(t, root+"/etc/kubernetes/manifests/etcd.yaml")); !strings.Contains(pod, "--initial-cluster=one=https://[fd00::11]:2380,two=https://[fd00::12]:2380") {
		t.Errorf("etcd's pod is:\n%s", pod)
	}
}
