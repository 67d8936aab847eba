# All four features at once. The issuer is served on the sandbox's loopback.
name: prod.example.com
kubernetesVersion: $VERSION
cloud: {provider: aws}
networking: {plugin: cilium}
pools:
  - name: workers
  - name: gpu
    labels: {example.com/pool: gpu}
    taints: [nvidia.com/gpu=present:NoSchedule]
    kubelet: {flags: {max-pods: 50}}
features:
  audit: true
  encryption: true
  hardening: cis
  oidc: {issuerURL: "https://127.0.0.1:8443", clientID: kubernetes}
