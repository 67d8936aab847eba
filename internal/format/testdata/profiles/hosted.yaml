apiVersion: kubewiz/v1
name: hosted
kubernetesVersion: 1.34.3
networking: {plugin: cilium}
controlPlane: {hosted: true}
components: {kubelet: {flags: {max-pods: 60}}}
