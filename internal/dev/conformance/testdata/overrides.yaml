# The user's own flags on every component: merged lists, durations, and zeros that a file would lose.
name: prod.example.com
kubernetesVersion: $VERSION
cloud: {provider: aws}
networking: {plugin: calico, clusterDomain: corp.internal}
cidrs: {pods: 10.200.0.0/14, services: 10.32.0.0/20, nodeMaskIPv4: 23}
components:
  kube-apiserver:
    flags:
      enable-admission-plugins: ExtendedResourceToleration
      event-ttl: 2h
      service-node-port-range: 20000-22767
      max-requests-inflight: 800
  kube-controller-manager:
    flags: {controllers: "*,-ttl", node-monitor-grace-period: 1m, kube-api-qps: 50, v: 4}
  kube-scheduler:
    flags: {kube-api-qps: 75.5, kube-api-burst: 150}
  kubelet:
    flags: {event-qps: 0, serialize-image-pulls: false, runtime-request-timeout: 5m, tls-min-version: VersionTLS12}
  kube-proxy:
    flags: {proxy-mode: ipvs, ipvs-scheduler: lc, conntrack-max-per-core: 0, metrics-bind-address: "0.0.0.0:10249"}
