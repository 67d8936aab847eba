extends: kubeadm.yaml
kubernetesVersion: 1.34.3
networking: {ipFamily: dual}
controlPlane: {endpoint: 192.0.2.100}
kit: {virtualIP: kube-vip}
features: {hardening: cis, encryption: true}
