package rules

import (
	"strings"

	"github.com/kubewiz/kubewiz/defaults/internal/engine"
	"github.com/kubewiz/kubewiz/defaults/internal/flags"
	"github.com/kubewiz/kubewiz/defaults/model"
)

// StrongCiphers pass the benchmark's controls for both the API server and the kubelet.
var StrongCiphers = []string{
	"TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256", "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
	"TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384", "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
	"TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305", "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305",
}

const admissionFile = `apiVersion: apiserver.config.k8s.io/v1
kind: AdmissionConfiguration
plugins:
- name: EventRateLimit
  configuration:
    apiVersion: eventratelimit.admission.k8s.io/v1alpha1
    kind: Configuration
    limits:
    - {type: Namespace, qps: 50, burst: 100}
    - {type: Server, qps: 500, burst: 1000}
`

const admissionName = "admission/config.yaml"

// AddEventLimits asks for the file that EventRateLimit needs, and returns its path on the node.
func AddEventLimits(f *engine.Facts, c *engine.Component) string {
	return c.AddFile(f, admissionName, admissionFile)
}

// harden sets what the CIS benchmark asks of flags, as far as the cluster still boots and nodes still join.
// The audit log and the limit on anonymous requests come from their own features.
func harden(f *engine.Facts, c *engine.Component) {
	if f.Features.Hardening != model.CIS {
		return
	}
	const noProfiling = "profiles reveal much about the system, and are costly to take"
	switch c.Name {
	case model.APIServer:
		setForControl(c, "profiling", "false", "1.2.15", noProfiling)
		hardenAPIServer(f, c)
	case model.ControllerManager:
		setForControl(c, "profiling", "false", "1.3.2", noProfiling)
		setForControl(c, "terminated-pod-gc-threshold", "1000", "1.3.1", "finished pods are cleared away before they slow the cluster")
	case model.Scheduler:
		setForControl(c, "profiling", "false", "1.4.1", noProfiling)
	case model.Kubelet:
		hardenKubelet(f, c)
	}
}

func setForControl(c *engine.Component, flag, value, control, reason string) {
	c.Set(flag, value, reason+" (CIS "+control+")", model.FieldHardening)
}

const reasonCiphers = "only ciphers with forward secrecy are offered"

func hardenAPIServer(f *engine.Facts, c *engine.Component) {
	// An installer that chooses ciphers, an admission file or the kubelets' authority keeps its own.
	if c.InstalledSetting("tls-cipher-suites") == nil {
		setForControl(c, "tls-cipher-suites", strings.Join(StrongCiphers, ","), "1.2.29", reasonCiphers)
	}
	c.Merge(flags.EnabledPlugins, []string{"AlwaysPullImages"}, "a pod cannot run another's cached image without the right to pull it (CIS 1.2.11)", model.FieldHardening)
	if f.Version.Minor >= 21 {
		c.Merge(flags.EnabledPlugins, []string{"DenyServiceExternalIPs"}, "a Service cannot claim an outside address (CIS 1.2.3)", model.FieldHardening)
	}
	const flag = "admission-control-config-file"
	if own := c.InstalledSetting(flag); !f.BringsOwnFile(flag) && (own == nil || own.Value == f.Traits.Paths.Companion(admissionName)) {
		c.Merge(flags.EnabledPlugins, []string{"EventRateLimit"}, "events cannot flood the API server (CIS 1.2.9)", model.FieldHardening)
		setForControl(c, flag, AddEventLimits(f, c), "1.2.9", "holds the limits on events")
	}
	if f.Version.NeedsTokenIssuer() {
		setForControl(c, "service-account-extend-token-expiration", "false", "1.2.30", "a pod's token lasts as long as was asked, not a year")
	}

	if flag := "kubelet-certificate-authority"; c.InstalledSetting(flag) == nil {
		setForControl(c, flag, f.Cert("ca.crt"), "1.2.5", "the API server verifies a kubelet before it sends logs and exec there")
	}
	if !f.Provides(engine.KubeletCertificates) {
		c.Note(model.CodeLeftToYou, model.FieldHardening, "kubectl logs and exec fail on a node until its serving certificate is approved",
			"approve each with kubectl certificate approve, or run an approver")
	}
}

func hardenKubelet(f *engine.Facts, c *engine.Component) {
	setForControl(c, "tls-cipher-suites", strings.Join(StrongCiphers, ","), "4.2.12", reasonCiphers)
	if !f.Provides(engine.KubeletCertificates) && !f.ControlPlane.Hosted {
		setForControl(c, "rotate-server-certificates", "true", "1.2.5", "the kubelet gets its serving certificate from the cluster's authority")
	}
	if c.NodePool.OS == model.Windows {
		return
	}
	setForControl(c, "pod-max-pids", "4096", "4.2.13", "one pod cannot use up the node's process ids")
	if c.Version.Minor >= 25 {
		setForControl(c, "seccomp-default", "true", "4.2.14", "pods get the runtime's system-call filter unless they ask otherwise")
	}
}
