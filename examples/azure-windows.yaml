# Files for machine images on Azure, with a Linux and a Windows pool.
apiVersion: kubewiz/v1
name: mixed
kubernetesVersion: 1.36.8
target: plain
cloud:
  provider: azure
  region: westeurope
networking:
  plugin: azure-cni
pools:
  - name: linux
    machineType: Standard_D4s_v5
  - name: windows
    os: windows
    machineType: Standard_D4s_v5
    taints: [os=windows:NoSchedule]
    kubelet:
      flags: {max-pods: 20}
