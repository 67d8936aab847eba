apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
cloud: {provider: digitalocean, zones: [fra1]}
networking: {plugin: calico, kubeProxy: false}
access: {api: dns}
