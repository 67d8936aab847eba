apiVersion: kubewiz/v1
name: oldest
kubernetesVersion: 1.24.3
cloud: {provider: aws}
networking: {plugin: aws-vpc}
pools: [{name: small, machineType: t3.medium, taints: ["small:PreferNoSchedule"]}]
