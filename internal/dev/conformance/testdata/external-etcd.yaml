# An etcd that the user runs, and a plugin that replaces kube-proxy.
name: prod.example.com
kubernetesVersion: $VERSION
networking: {plugin: cilium, kubeProxy: false}
controlPlane: {count: 3, endpoint: "api.prod.example.com:8443"}
etcd: {servers: ["https://192.0.2.5:2379", "https://192.0.2.6:2379", "https://192.0.2.7:2379"]}
features: {secureKubelet: false}
