# Three control-plane nodes on metal, with both address families and every security feature.
apiVersion: kubewiz/v1
name: secure.example.com
kubernetesVersion: 1.37.3
networking:
  plugin: calico
  ipFamily: dual
cidrs:
  network: 10.20.0.0/16
  pods: [10.244.0.0/16, "fd00:10:244::/56"]
  services: [10.96.0.0/12, "fd00:10:96::/112"]
  nodeMaskIPv6: 64
controlPlane:
  count: 3
  endpoint: api.secure.example.com:6443
pools:
  - name: workers
    min: 3
    max: 12
  - name: databases
    min: 3
    max: 3
    labels: {example.com/workload: database}
    taints: [example.com/workload=database:NoSchedule]
    kubelet:
      flags: {max-pods: 30}
      config:
        evictionHard: {memory.available: 2Gi}
features:
  audit: true
  encryption: true
  hardening: cis
  oidc: {issuerURL: "https://login.example.com", clientID: kubernetes}
