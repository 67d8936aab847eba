apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
cloud: {provider: openstack, zones: [nova], externalNetwork: public}
networking: {plugin: kube-router, topology: private}
kops: {image: ubuntu-24.04}
