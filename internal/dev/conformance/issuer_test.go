//go:build conformance

package conformance

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

const (
	issuerAddress = "127.0.0.1:8443"
	issuerURL     = "https://" + issuerAddress
	// issuerCAFile stands in for the host's own list of authorities.
	issuerCAFile = "issuer.crt"
)

// serveIssuer runs an OpenID Connect provider inside the sandbox, and returns an ID token of its own.
func serveIssuer(t *testing.T, box *programs.Sandbox) string {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 2048)
	testkit.Must(t, err)
	encode := base64.RawURLEncoding.EncodeToString
	pages := map[string]string{
		"/.well-known/openid-configuration": fmt.Sprintf(`{"issuer": %q, "jwks_uri": %q}`, issuerURL, issuerURL+"/keys"),
		"/keys":                             fmt.Sprintf(`{"keys": [{"kty": "RSA", "alg": "RS256", "e": "AQAB", "n": %q}]}`, encode(key.N.Bytes())),
	}
	listener, err := box.Listen("tcp", issuerAddress)
	testkit.Must(t, err)
	server := &httptest.Server{Listener: listener, Config: &http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write([]byte(pages[r.URL.Path])) // a failure shows as a token that is refused
	})}}
	server.StartTLS()
	t.Cleanup(server.Close)
	testkit.Must(t, box.WriteFile(issuerCAFile, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))

	claims := fmt.Appendf(nil, `{"iss": %q, "aud": "kubernetes", "sub": "user", "groups": ["team"], "exp": %d}`, issuerURL, time.Now().Add(time.Hour).Unix())
	signed := encode([]byte(`{"alg": "RS256"}`)) + "." + encode(claims)
	digest := sha256.Sum256([]byte(signed))
	signature, err := rsa.SignPKCS1v15(rand.Reader, key, crypto.SHA256, digest[:])
	testkit.Must(t, err)
	return signed + "." + encode(signature)
}
