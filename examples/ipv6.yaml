# An IPv6-only cluster in which Cilium stands in for kube-proxy.
apiVersion: kubewiz/v1
name: v6.example.com
kubernetesVersion: 1.34.3
networking:
  plugin: cilium
  ipFamily: ipv6
  kubeProxy: false
cidrs:
  pods: fd00:10:244::/56
  services: fd00:10:96::/112
components:
  kube-scheduler:
    config:
      percentageOfNodesToScore: 50
