extends: base.yaml
target: plain
kubernetesVersion: 1.34.3
