// Package k3s puts the written files before the real k3s server, and before its parser. Its tests have the tag conformance.
// No agent runs, so what the kubelet and kube-proxy get is not seen here.
package k3s
