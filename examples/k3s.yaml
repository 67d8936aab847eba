# Three k3s servers with etcd, and a pool of agents, without Traefik.
apiVersion: kubewiz/v1
name: home.example.com
kubernetesVersion: 1.35.1
target: k3s
networking:
  plugin: flannel
controlPlane:
  count: 3
  endpoint: 192.168.1.10
pools:
  - name: workers
    labels: {storage: ssd}
features:
  encryption: true
components:
  kubelet:
    flags: {max-pods: 200}
passthrough:
  k3s:
    servers:
      disable: [traefik]
