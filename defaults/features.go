package defaults

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kubewiz/kubewiz/defaults/cloud"
)

var featureRules = []rule{
	insecureKubelet,
	auditLog,
	encryptionAtRest,
	authentication,
	harden,
}

// applyFeatures sets the flags of the features that the profile turns on.
func applyFeatures(f *facts, c *component) { applyAll(f, c, featureRules...) }

// deriveFeatures fills in the features' defaults, and refuses those that this control plane cannot have.
func deriveFeatures(f *facts) {
	features := &f.Features
	features.SecureKubelet = cmp.Or(features.SecureKubelet, new(true))
	if !*features.SecureKubelet {
		f.warn(codeInsecureKubelet, fieldSecureKubelet, "the kubelet will take requests from anyone who reaches it", "turn secureKubelet back on")
	}
	hasGPU := slices.ContainsFunc(f.Pools, func(pool Pool) bool { return cloud.HasGPU(string(f.Cloud.Provider), pool.MachineType) })
	features.NvidiaDevicePlugin = cmp.Or(features.NvidiaDevicePlugin, new(hasGPU && f.version.Minor >= 10))
	deriveOIDC(f)

	for _, feature := range []struct {
		field string
		on    bool
	}{
		{fieldAudit, features.Audit},
		{fieldOIDC, features.OIDC != OIDC{}},
		{fieldEncryption, features.Encryption},
		{fieldHardening, features.Hardening == CIS && !f.ControlPlane.Hosted},
	} {
		switch {
		case !feature.on:
		case f.ControlPlane.Hosted:
			f.fail(codeCannotExpress, feature.field, "this is a setting of the API server, which someone else runs", "turn it on with whoever hosts the control plane")
		case f.version.FlagsOnly():
			f.fail(codeCannotExpress, feature.field, flagsOnlyAbsence, "use 1.17 or later")
		}
	}
}

// insecureKubelet has to say so outright where the config file's default is the safe one.
func insecureKubelet(f *facts, c *component) {
	switch {
	case c.Name != Kubelet || *f.Features.SecureKubelet:
	case c.Version.FlagsOnly():
		c.remove("anonymous-auth")
		c.remove("client-ca-file")
	default:
		c.set("anonymous-auth", "true", "you turned secureKubelet off", fieldSecureKubelet)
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

func auditLog(f *facts, c *component) {
	if c.Name != APIServer || !f.Features.Audit && f.Features.Hardening != CIS {
		return
	}
	input := fieldHardening
	if f.Features.Audit {
		input = fieldAudit
	}
	if !f.wantsOwn("audit-policy-file") {
		c.set("audit-policy-file", c.addFile(f, "audit/policy.yaml", auditPolicy), "says which requests are logged, and keeps their bodies out", input)
	}
	c.set("audit-log-path", "/var/log/kubernetes/audit/audit.log", "where each control-plane node keeps its audit log", input)
	c.set("audit-log-maxage", "30", "old audit logs are kept for 30 days", input)
	c.set("audit-log-maxbackup", "10", "at most ten old audit logs are kept, which bounds them to about 1 GB", input)
	c.set("audit-log-maxsize", "100", "a new audit log is started every 100 MB", input)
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
func encryptionAtRest(f *facts, c *component) {
	if c.Name != APIServer || !f.Features.Encryption || f.wantsOwn(flagEncryption) {
		return
	}
	file := strings.TrimSuffix(c.addFile(f, "encryption/config.yaml.template", encryptionTemplate), ".template")
	c.set(flagEncryption, cmp.Or(f.Traits.Paths.Encryption, file), "holds the key that encrypts Secrets in etcd, which you make yourself", fieldEncryption)
	c.note(codeLeftToYou, fieldEncryption, "kubewiz writes no key, and the API server does not start without one", "run the command that is printed after writing")
}
