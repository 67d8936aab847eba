package defaults

import "strings"

// strongCiphers pass the benchmark's controls for both the API server and the kubelet.
var strongCiphers = []string{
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

// harden sets what the CIS benchmark asks of flags, as far as the cluster still boots and nodes still join.
// The audit log and the limit on anonymous requests come from their own features.
func harden(f *facts, c *component) {
	if f.Features.Hardening != CIS {
		return
	}
	const noProfiling = "profiles reveal much about the system, and are costly to take"
	switch c.Name {
	case APIServer:
		c.harden("profiling", "false", "1.2.15", noProfiling)
		hardenAPIServer(f, c)
	case ControllerManager:
		c.harden("profiling", "false", "1.3.2", noProfiling)
		c.harden("terminated-pod-gc-threshold", "1000", "1.3.1", "finished pods are cleared away before they slow the cluster")
	case Scheduler:
		c.harden("profiling", "false", "1.4.1", noProfiling)
	case Kubelet:
		hardenKubelet(f, c)
	}
}

func (c *component) harden(flag, value, control, reason string) {
	c.set(flag, value, reason+" (CIS "+control+")", fieldHardening)
}

const reasonCiphers = "only ciphers with forward secrecy are offered"

func hardenAPIServer(f *facts, c *component) {
	c.harden("tls-cipher-suites", strings.Join(strongCiphers, ","), "1.2.29", reasonCiphers)
	c.merge(flagEnabledPlugins, []string{"AlwaysPullImages"}, "a pod cannot run another's cached image without the right to pull it (CIS 1.2.11)", fieldHardening)
	if f.version.Minor >= 21 {
		c.merge(flagEnabledPlugins, []string{"DenyServiceExternalIPs"}, "a Service cannot claim an outside address (CIS 1.2.3)", fieldHardening)
	}
	if flag := "admission-control-config-file"; !f.wantsOwn(flag) {
		c.merge(flagEnabledPlugins, []string{"EventRateLimit"}, "events cannot flood the API server (CIS 1.2.9)", fieldHardening)
		c.harden(flag, c.addFile(f, "admission/config.yaml", admissionFile), "1.2.9", "holds the limits on events")
	}
	if f.version.NeedsTokenIssuer() {
		c.harden("service-account-extend-token-expiration", "false", "1.2.30", "a pod's token lasts as long as was asked, not a year")
	}

	c.harden("kubelet-certificate-authority", f.cert("ca.crt"), "1.2.5", "the API server verifies a kubelet before it sends logs and exec there")
	if !f.provides(svcKubeletCertificates) {
		c.note(codeLeftToYou, fieldHardening, "kubectl logs and exec fail on a node until its serving certificate is approved",
			"approve each with kubectl certificate approve, or run an approver")
	}
}

func hardenKubelet(f *facts, c *component) {
	c.harden("tls-cipher-suites", strings.Join(strongCiphers, ","), "4.2.12", reasonCiphers)
	if !f.provides(svcKubeletCertificates) && !f.ControlPlane.Hosted {
		c.harden("rotate-server-certificates", "true", "1.2.5", "the kubelet gets its serving certificate from the cluster's authority")
	}
	if c.pool.OS == Windows {
		return
	}
	c.harden("pod-max-pids", "4096", "4.2.13", "one pod cannot use up the node's process ids")
	if c.Version.Minor >= 25 {
		c.harden("seccomp-default", "true", "4.2.14", "pods get the runtime's system-call filter unless they ask otherwise")
	}
}
