package rules

import (
	"cmp"
	"slices"

	"github.com/kubewiz/kubewiz/defaults/cloud"
	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

var featureRules = []engine.Rule{
	insecureKubelet,
	auditLog,
	encryptionAtRest,
	authentication,
	harden,
	serveMetrics,
	reserveResources,
	allowSwap,
	kitResolver,
}

// ApplyFeatures sets the flags of the features that the profile turns on.
func ApplyFeatures(f *engine.Facts, c *engine.Component) { engine.ApplyAll(f, c, featureRules...) }

// DeriveFeatures fills in the features' defaults, and refuses those that this control plane cannot have.
func DeriveFeatures(f *engine.Facts) {
	features := &f.Features
	features.SecureKubelet = cmp.Or(features.SecureKubelet, new(true))
	if !*features.SecureKubelet {
		f.Warn(model.CodeInsecureKubelet, model.FieldSecureKubelet, "the kubelet will take requests from anyone who reaches it", "turn secureKubelet back on")
	}
	hasGPU := slices.ContainsFunc(f.Pools, func(pool model.Pool) bool { return cloud.HasGPU(string(f.Cloud.Provider), pool.MachineType) })
	features.NvidiaDevicePlugin = cmp.Or(features.NvidiaDevicePlugin, new(hasGPU && f.Version.Minor >= 10))
	deriveOIDC(f)
	if features.Metrics && f.Version.FlagsOnly() {
		f.Fail(model.CodeCannotExpress, model.FieldMetrics, "kubewiz opens the components' metrics from 1.17", "use 1.17 or later")
	}

	for _, feature := range []struct {
		field string
		on    bool
	}{
		{model.FieldAudit, features.Audit},
		{model.FieldOIDC, features.OIDC != model.OIDC{}},
		{model.FieldEncryption, features.Encryption},
		{model.FieldHardening, features.Hardening == model.CIS && !f.ControlPlane.Hosted},
	} {
		switch {
		case !feature.on:
		case f.ControlPlane.Hosted:
			f.Fail(model.CodeCannotExpress, feature.field, "this is a setting of the API server, which someone else runs", "turn it on with whoever hosts the control plane")
		case f.Version.FlagsOnly():
			f.Fail(model.CodeCannotExpress, feature.field, engine.FlagsOnlyAbsence, "use 1.17 or later")
		}
	}
}

// insecureKubelet has to say so outright where the config file's default is the safe one.
func insecureKubelet(f *engine.Facts, c *engine.Component) {
	switch {
	case c.Name != model.Kubelet || *f.Features.SecureKubelet:
	case c.Version.FlagsOnly():
		c.Remove("anonymous-auth")
		c.Remove("client-ca-file")
	default:
		c.Set("anonymous-auth", "true", "you turned secureKubelet off", model.FieldSecureKubelet)
	}
}

const auditPolicy = `apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
# The first rule that matches a request decides.
rules:
# Probes and lease renewals would drown the rest.
- level: None
  nonResourceURLs: ["/healthz*", "/livez*", "/readyz*", "/version"]
- level: None
  verbs: [get, update]
  resources:
  - {group: coordination.k8s.io, resources: [leases]}
- level: None
  verbs: [create, patch]
  resources:
  - {group: "", resources: [events]}
  - {group: events.k8s.io, resources: [events]}
# Who changed whose rights, and to what.
- level: RequestResponse
  verbs: [create, update, patch, delete, deletecollection]
  resources:
  - {group: rbac.authorization.k8s.io}
# Who did what to everything else. Bodies are left out, as any of them may hold a secret.
- level: Metadata
`

func auditLog(f *engine.Facts, c *engine.Component) {
	if c.Name != model.APIServer || !f.Features.Audit && f.Features.Hardening != model.CIS {
		return
	}
	input := model.FieldHardening
	if f.Features.Audit {
		input = model.FieldAudit
	}
	if !f.BringsOwnFile("audit-policy-file") {
		c.Set("audit-policy-file", c.AddFile(f, "audit/policy.yaml", auditPolicy), "says which requests are logged, and keeps their bodies out", input)
	}
	c.Set("audit-log-path", cmp.Or(f.Traits.Paths.AuditLog, "/var/log/kubernetes/audit/audit.log"), "where each control-plane node keeps its audit log", input)
	c.Set("audit-log-maxage", "30", "old audit logs are kept for 30 days", input)
	c.Set("audit-log-maxbackup", "10", "at most ten old audit logs are kept, which bounds them to about 1 GB", input)
	c.Set("audit-log-maxsize", "100", "a new audit log is started every 100 MB", input)
}

const encryptionTemplate = `apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers:
  - secretbox:
      keys:
      - name: key1
        secret: "@KEY@"
  # Reads Secrets that were stored before encryption was turned on.
  - identity: {}
`

// encryptionAtRest writes a template beside the file that the flag names. The user fills in the key on the node.
func encryptionAtRest(f *engine.Facts, c *engine.Component) {
	if c.Name != model.APIServer || !f.Features.Encryption || f.Provides(engine.EncryptionKey) || f.BringsOwnFile(flags.Encryption) {
		return
	}
	file := c.AddTemplate(f, "encryption/config.yaml", encryptionTemplate)
	c.Set(flags.Encryption, cmp.Or(f.Traits.Paths.Encryption, file), "holds the key that encrypts Secrets in etcd, which you make yourself", model.FieldEncryption)
	c.Note(model.CodeLeftToYou, model.FieldEncryption, "kubewiz writes no key, and the API server does not start without one", "run the command that is printed after writing")
}
