# Several control-plane nodes, and pools that differ from the cluster and from each other.
name: prod.example.com
kubernetesVersion: $VERSION
cloud: {provider: aws, region: eu-west-1, zones: [eu-west-1a, eu-west-1b, eu-west-1c]}
networking: {plugin: cilium}
controlPlane:
  count: 3
  endpoint: api.prod.example.com
  kubelet: {flags: {max-pods: 20}}
pools:
  - name: workers
  - name: gpu
    machineType: g5.xlarge
    labels: {example.com/pool: gpu}
    taints: [nvidia.com/gpu=present:NoSchedule, dedicated:NoExecute]
    kubelet:
      flags: {max-pods: 50, eviction-hard: memory.available<1Gi, cpu-cfs-quota: false}
      featureGates: {RotateKubeletServerCertificate: false}
      unset: [image-gc-high-threshold]
  - name: lagging
    kubernetesVersion: $OLDER
components:
  kubelet:
    flags: {image-gc-high-threshold: 90, kube-reserved: "cpu=200m,memory=512Mi"}
    featureGates: {AllAlpha: false}
