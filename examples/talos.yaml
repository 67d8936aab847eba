# Three Talos control-plane nodes behind one address, with Cilium in place of Flannel and kube-proxy.
apiVersion: kubewiz/v1
name: lab.example.com
kubernetesVersion: 1.34.3
target: talos
talos:
  version: "1.12"
networking:
  plugin: cilium
  kubeProxy: false
controlPlane:
  count: 3
  endpoint: 192.168.1.10:6443
  names: [k8s.lab.example.com]
pools:
  - name: workers
    max: 5
  - name: gpu
    labels: {example.com/gpu: "true"}
    taints: ["nvidia.com/gpu=present:NoSchedule"]
    kubelet:
      config: {maxPods: 60}
features:
  audit: true
  metrics: true
components:
  kube-apiserver:
    flags: {event-ttl: 2h}
