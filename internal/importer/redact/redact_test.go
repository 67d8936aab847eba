package redact

import (
	"strings"
	"testing"
)

func TestRedactHidesSecretsAndNothingElse(t *testing.T) {
	for text, want := range map[string]string{
		` - token: "abcdef.0123456789abcdef" # joins`:           ` - token: "***" # joins`,
		`kubeadm join --token abcdef.0123456789abcdef`:          `kubeadm join --token ***`,
		`+certificateKey: ` + strings.Repeat("e6", 32):          `+certificateKey: ***`,
		`    ` + strings.Repeat("MIIE", 16):                     `    ***`,
		`{name: HTTPS_PROXY, value: "http://bob:hunter22@p:1"}`: `{name: HTTPS_PROXY, value: "http://bob:***@p:1"}`,
		" - name: VAULT_KEY\n   value: hunter22":                " - name: VAULT_KEY\n   value: ***",
		`users: [{name: a, passwd: hunter22}]`:                  `users: [{name: a, passwd: ***}]`,
		`Authorization:Bearer hunter22`:                         `Authorization:Bearer ***`,
		`- --use-service-account-credentials=false`:             ``,
		`- --tls-private-key-file=/etc/kubernetes/pki/a.key`:    ``,
		"  bootstrapToken:\n    apiServerEndpoint: a:6443":      ``,
		`KubeletServiceAccountTokenForCredentialProviders=true`: ``,
	} {
		if want == "" {
			want = text
		}
		if got := Text(text); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
