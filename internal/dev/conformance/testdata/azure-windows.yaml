# Azure's enforced kubelet settings, with a GPU pool and a Windows pool that has overrides.
name: prod.example.com
kubernetesVersion: $VERSION
cloud: {provider: azure}
networking: {plugin: azure-cni}
pools:
  - name: linux
  - name: gpu
    machineType: Standard_NC6s_v3
    taints: [sku=gpu:NoSchedule]
  - name: windows
    os: windows
    kubelet: {flags: {max-pods: 25, system-reserved: memory=3Gi}}
