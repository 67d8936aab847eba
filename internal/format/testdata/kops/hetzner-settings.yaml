apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
registry: mirror.example.com/kubernetes
cloud: {provider: hetzner, zones: [fsn1]}
networking: {plugin: calico, clusterDomain: corp.internal}
cidrs: {pods: 10.128.0.0/14, clusterDNS: 100.64.0.53, nodeMaskIPv4: 23}
controlPlane:
  kubelet: {flags: {max-pods: 30}}
pools:
  - name: web
    taints: [web=true:NoSchedule]
    kubelet: {featureGates: {MemoryQoS: true}, flags: {anonymous-auth: true}}
  - name: batch
    kubelet: {unset: [image-gc-high-threshold], flags: {kube-reserved: cpu=1}}
components:
  kube-apiserver:
    flags: {v: 4, event-ttl: 90m, enable-admission-plugins: AlwaysPullImages, service-account-issuer: ["https://new.example.com", "https://old.example.com"]}
  kube-scheduler:
    flags: {kube-api-qps: 500m, leader-elect-lease-duration: 20s}
    config: {percentageOfNodesToScore: 40}
  kubelet:
    flags: {image-gc-high-threshold: 90, kube-reserved: "cpu=500m,memory=1Gi"}
    featureGates: {KubeletCrashLoopBackOffMax: true}
    config: {shutdownGracePeriod: 1m}
  cloud-controller-manager:
    flags: {concurrent-node-syncs: 5}
