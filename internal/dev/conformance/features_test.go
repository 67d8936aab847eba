//go:build conformance

package conformance

import (
	"bytes"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/kubewiz/kubewiz/defaults"
	"github.com/kubewiz/kubewiz/internal/dev/programs"
	"github.com/kubewiz/kubewiz/internal/dev/testkit"
)

// firstAnonymousLimits is the first minor on which hardening refuses anonymous requests outright.
const firstAnonymousLimits = 32

// TestFeaturesBoot boots audit, OIDC, encryption and hardening together. The targets
// take turns, and on kubeadm's a node of each pool joins.
func TestFeaturesBoot(t *testing.T) {
	testkit.EachRelease(t, oldestBooted, func(t *testing.T, release programs.Release) {
		t.Parallel()
		c := loadVariant(t, "features", release, selfRun[release.Minor%len(selfRun)])
		ctx := t.Context()
		p := newControlPlane(t, c)
		token := serveIssuer(t, p.box)
		c.check(t, p.boot(ctx))
		c.check(t, p.works(ctx))
		c.check(t, p.addSecret(ctx))
		c.check(t, errors.Join(p.auditsSecret(ctx), p.encryptsSecret(ctx), p.refusesStrangers(ctx), p.signsIn(ctx, token)))
		if join := c.harness().join; join != nil {
			c.check(t, join(p, ctx))
		}
	})
}

const (
	secretName = "canary"
	secretText = "this-must-not-be-readable"
)

func (p *controlPlane) addSecret(ctx context.Context) error {
	secret := fmt.Sprintf(`{"metadata": {"name": %q}, "stringData": {"text": %q}}`, secretName, secretText)
	return p.call(ctx, http.MethodPost, "/api/v1/namespaces/default/secrets", secret, nil)
}

// auditsSecret wants the Secret's making in the audit log, and not its content.
func (p *controlPlane) auditsSecret(ctx context.Context) error {
	path := p.launches[defaults.APIServer].flag("audit-log-path")
	return p.await(ctx, func() error {
		log, err := os.ReadFile(p.move(path))
		switch {
		case !bytes.Contains(log, []byte(`"name":"`+secretName+`"`)):
			return errors.Join(errors.New("the audit log has no event for the Secret"), err)
		case bytes.Contains(log, []byte(secretText)) || bytes.Contains(log, base64.StdEncoding.AppendEncode(nil, []byte(secretText))):
			return errors.New("the audit log holds the Secret's content")
		}
		return nil
	})
}

func (p *controlPlane) encryptsSecret(ctx context.Context) error {
	key := base64.StdEncoding.EncodeToString([]byte("/registry/secrets/default/" + secretName))
	var stored struct{ KVs []struct{ Value []byte } }
	err := request{client: p.stranger, method: http.MethodPost, url: rawEtcdURL + "/v3/kv/range", body: `{"key": "` + key + `"}`}.send(ctx, &stored)
	switch {
	case err != nil:
		return err
	case len(stored.KVs) != 1:
		return errors.New("the Secret is not in etcd")
	case bytes.Contains(stored.KVs[0].Value, []byte(secretText)):
		return errors.New("the Secret is plain text in etcd")
	}
	return nil
}

// refusesStrangers asks for /version, which RBAC gives to anyone. Before 1.32, as the plan warns,
// that stays open, and only what RBAC guards can be refused.
func (p *controlPlane) refusesStrangers(ctx context.Context) error {
	path, status := "/version", http.StatusUnauthorized
	if p.release.Minor < firstAnonymousLimits {
		path, status = "/api/v1/secrets", http.StatusForbidden
	}
	err := request{client: p.stranger, method: http.MethodGet, url: apiURL + path}.send(ctx, nil)
	if refused, ok := errors.AsType[*refusal](err); !ok || refused.status != status {
		return errors.Join(fmt.Errorf("an anonymous request for %s does not get status %d", path, status), err)
	}
	return nil
}

// signsIn wants the issuer's token to give the user and group, each with its prefix.
func (p *controlPlane) signsIn(ctx context.Context, token string) error {
	var review struct {
		Status struct {
			UserInfo struct {
				Username string
				Groups   []string
			}
		}
	}
	whoAmI := request{client: p.stranger, method: http.MethodPost, url: apiURL + "/apis/authentication.k8s.io/v1/selfsubjectreviews", body: "{}", token: token}
	if err := p.await(ctx, func() error { return whoAmI.send(ctx, &review) }); err != nil {
		return fmt.Errorf("the issuer's token does not sign in: %w", err)
	}
	user := review.Status.UserInfo
	if got, want := user.Username+" "+strings.Join(user.Groups, " "), "oidc:user oidc:team system:authenticated"; got != want {
		return fmt.Errorf("the issuer's token signs in as %q, not %q", got, want)
	}
	return nil
}
