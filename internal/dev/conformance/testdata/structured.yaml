# Config fields that have no flag, an own registry, a fixed node address, and IPv6 first in dual stack.
name: prod.example.com
kubernetesVersion: $VERSION
registry: registry.example.com/k8s
networking: {plugin: calico, ipFamily: dual}
cidrs:
  pods: ["fd00:1::/56", 10.244.0.0/16]
  services: ["fd00:2::/112", 10.96.0.0/16]
controlPlane: {advertiseAddress: "2001:db8::10"}
pools:
  - name: workers
    kubelet:
      config: {shutdownGracePeriod: 1m, evictionSoft: {memory.available: 1Gi}, evictionSoftGracePeriod: {memory.available: 90s}}
components:
  kube-scheduler:
    config:
      percentageOfNodesToScore: 50
      profiles:
        - schedulerName: default-scheduler
          pluginConfig:
            - name: NodeResourcesFit
              args: {scoringStrategy: {type: MostAllocated}}
  kubelet:
    config: {shutdownGracePeriod: 30s, shutdownGracePeriodCriticalPods: 10s, evictionHard: {memory.available: 500Mi}}
  kube-proxy:
    config: {nodePortAddresses: [10.0.0.0/8], iptables: {masqueradeAll: true}}
