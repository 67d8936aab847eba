# Nodes for a control plane that someone else runs.
name: prod.example.com
kubernetesVersion: $VERSION
cloud: {provider: azure}
networking: {plugin: kubenet}
controlPlane: {hosted: true, endpoint: api.prod.example.com:443}
