apiVersion: kubewiz/v1
name: carried
kubernetesVersion: 1.30.3
cloud: {provider: openstack}
networking: {plugin: calico}
controlPlane: {count: 3, endpoint: "api.example.com:443", advertiseAddress: 192.0.2.10, kubelet: {flags: {max-pods: 20}}}
etcd: {servers: ["https://192.0.2.5:2379"]}
features: {audit: true}
pools:
  - name: workers
    kubelet:
      flags: {container-runtime-endpoint: "unix:///run/crio/crio.sock"}
      config: {kubeReserved: {cpu: 1}}
      unset: [event-qps]
  - {name: windows, os: windows}
components:
  kube-apiserver: {flags: {secure-port: 8443}}
  kube-proxy: {flags: {proxy-mode: ipvs}}
  kubelet: {flags: {event-qps: 0, kube-reserved: "cpu=500m,memory=1Gi"}}
passthrough:
  kubeadm:
    ClusterConfiguration:
      apiServer:
        certSANs: [api.internal.example.com]
        extraVolumes: [{name: logs, hostPath: /mnt/logs, mountPath: /var/log/kubernetes}]
    JoinConfiguration: {nodeRegistration: {imagePullPolicy: Never}}
    pools: {workers: {nodeRegistration: {name: worker-1}}}
