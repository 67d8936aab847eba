apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
networking: {plugin: flannel}
controlPlane: {endpoint: 192.0.2.10}
