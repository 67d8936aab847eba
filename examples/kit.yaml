# Three control-plane machines behind one address, and two workers: all that it takes from empty Debian machines.
apiVersion: kubewiz/v1
name: home.example.com
kubernetesVersion: 1.36.2
networking:
  plugin: cilium
  kubeProxy: false
cidrs:
  network: [192.168.1.0/24]
  loadBalancers: [192.168.1.240-192.168.1.250]
controlPlane:
  count: 3
  endpoint: 192.168.1.10
  names: [k8s.home.example.com]
  schedulable: true
  machineType: 4cpu-8gb
pools:
  - name: workers
    machineType: 4cpu-16gb
features:
  encryption: true
  metrics: true
  reservations: true
kit:
  distribution: debian
  mirrors:
    docker.io: [https://mirror.example.com]
  virtualIP: kube-vip
  loadBalancer: metallb
