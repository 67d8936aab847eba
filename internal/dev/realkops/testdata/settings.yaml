# Laid over each cloud's profile: a setting of every type, in every section, and every feature.
registry: mirror.example.com/kubernetes
networking: {plugin: calico, clusterDomain: corp.internal}
cidrs: {pods: 10.128.0.0/14, services: 10.96.0.0/16, clusterDNS: 10.96.0.53, nodeMaskIPv4: 23}
features:
  audit: true
  encryption: true
  hardening: cis
  oidc: {issuerURL: "https://login.example.com", clientID: kubernetes}
controlPlane:
  count: 3
  kubelet: {flags: {max-pods: 30}, featureGates: {MemoryQoS: true}}
pools:
  - {name: workers, labels: {tier: web}, taints: ["web=true:NoSchedule"], kubelet: {flags: {image-gc-high-threshold: 90}}}
components:
  kube-apiserver:
    flags:
      v: 4
      event-ttl: 90m
      goaway-chance: 0.001
      runtime-config: api/beta=true
      audit-webhook-batch-throttle-qps: 3.14
      service-account-issuer: https://issuer.example.com
      disable-admission-plugins: DefaultStorageClass
      requestheader-allowed-names: aggregator,front
  kube-controller-manager:
    flags: {cluster-name: other, leader-elect-lease-duration: 30s, controllers: "*,tokencleaner", kube-api-qps: 40, cluster-signing-duration: 720h, v: 0}
  kube-scheduler:
    flags: {leader-elect-lease-duration: 20s, kube-api-qps: 500m, kube-api-burst: 70}
    config: {percentageOfNodesToScore: 40}
  kubelet:
    flags: {v: 3, cgroup-driver: cgroupfs, kube-reserved: "memory=1Gi,cpu=500m", eviction-hard: "memory.available<1Gi", serialize-image-pulls: false}
    config: {shutdownGracePeriod: 1m, maxParallelImagePulls: 4}
  kube-proxy:
    flags: {metrics-bind-address: 0.0.0.0, conntrack-min: 200000}
