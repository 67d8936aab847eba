# One control-plane node and two workers on machines of your own.
apiVersion: kubewiz/v1
name: homelab
kubernetesVersion: 1.37.3
networking:
  plugin: flannel
cidrs:
  network: 192.168.1.0/24
  pods: 10.244.0.0/16
  services: 10.96.0.0/12
