extends: base.yaml
x-slow: &slow
  nodeRegistration: {ignorePreflightErrors: [NumCPU]}
  timeouts: {controlPlaneComponentHealthCheck: 15m, kubernetesAPICall: 5m}
passthrough:
  kubeadm: {InitConfiguration: *slow, JoinConfiguration: *slow}
