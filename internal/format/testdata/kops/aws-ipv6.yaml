apiVersion: kubewiz/v1
name: shop.example.com
kubernetesVersion: 1.36.2
target: kops
cloud: {provider: aws, zones: [eu-west-1a]}
networking: {plugin: cilium, ipFamily: ipv6, kubeProxy: false}
access: {dnsZone: example.com, bastion: true, bastionName: ssh.example.com, apiFrom: "2001:db8::/48"}
kops: {stateStore: s3://state/}
