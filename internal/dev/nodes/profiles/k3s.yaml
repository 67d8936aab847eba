extends: base.yaml
target: k3s
kubernetesVersion: 1.35.0
