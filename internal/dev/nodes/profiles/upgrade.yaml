extends: kubeadm.yaml
kubernetesVersion: 1.33.4
