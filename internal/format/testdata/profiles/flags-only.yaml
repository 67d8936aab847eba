apiVersion: kubewiz/v1
name: ancient
kubernetesVersion: 1.12.2
target: plain
cloud: {provider: azure, controller: in-tree}
networking: {plugin: kubenet}
